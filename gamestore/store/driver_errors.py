"""What a database's errors mean to a player."""

from gamestore.errors import ConflictError, StoreError, UnavailableError
from gamestore.text import shortened

FULL = "The disk that holds {} is full, or failed to write, so nothing was written; free some space and try again."
READ_ONLY = "The database {} is read-only, so nothing was written; make it and its folder writable, or use a copy."
LOCKED = "The database {} is locked by another program, so nothing was written; close that program and try again."
CORRUPT = "The database {} is corrupt, so nothing was written; restore it from a backup."

SQLITE = {
    "FULL": FULL,
    "IOERR": FULL,
    "READONLY": READ_ONLY,
    "PERM": READ_ONLY,
    "BUSY": LOCKED,
    "LOCKED": LOCKED,
    "CORRUPT": CORRUPT,
    "NOTADB": "The file {} is corrupt or not a database, so it was left alone; restore it, or name another with --db.",
    "CANTOPEN": "The database {} cannot be opened; check that it and its folder exist and are writable.",
}
POSTGRESQL = {"53100": FULL, "25006": READ_ONLY, "42501": READ_ONLY, "55P03": LOCKED, "XX001": CORRUPT}
CONFLICTS = ("23", "40P01")  # any broken constraint, and a deadlock


def explained(error: BaseException | None, database: str) -> StoreError:
    """`error` is the driver's own."""
    sqlite_code = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_").partition("_")[0]
    postgresql_code = getattr(error, "sqlstate", None) or ""
    if sqlite_code == "CONSTRAINT" or postgresql_code.startswith(CONFLICTS):
        return ConflictError(f"Another program changed {database} at the same moment; try again.")
    known = SQLITE.get(sqlite_code) or POSTGRESQL.get(postgresql_code)
    if known:
        return (UnavailableError if known == LOCKED else StoreError)(known.format(database))
    cause = shortened(str(error).partition("\n")[0], 200)
    is_cache = "summaries" in cause or "results" in cause
    remedy = "run 'gamestore reindex'" if is_cache else "check it and try again"
    kind = StoreError if sqlite_code or postgresql_code else UnavailableError  # a lost connection has no code
    return kind(f"The database {database} cannot be used ({cause}); {remedy}.")
