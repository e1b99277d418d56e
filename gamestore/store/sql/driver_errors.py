"""What a database's errors mean to a player."""

from gamestore.errors import ConflictError, StoreError, UnavailableError, UnwritableError
from gamestore.text import shortened

FULL = "The disk that holds {} is full, or failed to write, so nothing was written; free some space and try again."
UNREADABLE = "The disk that holds {} failed to read it; check the disk, and restore a backup if it fails again."
READ_ONLY = "The database {} is read-only, so nothing was written; make it and its folder writable, or use a copy."
LOCKED = "The database {} is locked by another program, so nothing was written; close that program and try again."
CORRUPT = "The database {} is corrupt, so nothing was written; restore it from a backup."
NOT_PERMITTED = (
    "This role lacks a permission in the database {}, so nothing was written; "
    "make it the OWNER of the database and its tables, or GRANT it CREATE ON SCHEMA public and the use of the tables."
)
STANDBY = "The database {} is read-only, so nothing was written; connect to the primary, as a role that may write."
NARROW_ENCODING = (
    "The database {} has an encoding that cannot hold every name, so nothing was written; "
    "use one that was created with ENCODING 'UTF8' TEMPLATE template0."
)

SQLITE = {
    "FULL": FULL,
    # A quota, or a full disk under the -shm file, shows as one of these.
    **dict.fromkeys(("IOERR_WRITE", "IOERR_FSYNC", "IOERR_TRUNCATE", "IOERR_SHMOPEN", "IOERR_SHMSIZE"), FULL),
    **dict.fromkeys(("IOERR_READ", "IOERR_SHORT_READ"), UNREADABLE),
    "READONLY": READ_ONLY,
    "PERM": READ_ONLY,
    "BUSY": LOCKED,
    "LOCKED": LOCKED,
    "CORRUPT": CORRUPT,
    "NOTADB": "The file {} is corrupt or not a database, so it was left alone; restore it, or name another file.",
    "CANTOPEN": "The database {} cannot be opened; check that it and its folder exist and are writable.",
}
POSTGRESQL = {
    "22P05": NARROW_ENCODING,
    "25006": STANDBY,
    "3F000": NOT_PERMITTED,  # no schema to make tables in
    "42501": NOT_PERMITTED,
    "53100": FULL,
    "55P03": LOCKED,
    "57014": "The database {} cancelled a statement, so nothing was written; raise its statement_timeout.",
    "XX001": CORRUPT,
}
KINDS = {LOCKED: UnavailableError, FULL: UnwritableError, READ_ONLY: UnwritableError, STANDBY: UnwritableError}
CONFLICTS = ("23", "40001", "40P01")  # any broken constraint, a failure to serialise, and a deadlock
LOST = ("08", "25P03", "57P")  # a failed connection, and one that the server has ended
REINDEX = "if a cached table is missing or damaged, run 'gamestore reindex'"
REMEDIES = {
    "08006": "check the server and the network, then see whether your last change was stored",
    "42P01": REINDEX,  # no such table
    "42703": REINDEX,  # no such column
    "ERROR": REINDEX,  # SQLite's code for both
    "IOERR": "check its disk, which must be a local one",
    # A failure to connect has no code, so the driver's class stands in.
    "ConnectionTimeout": "it does not answer, so check the server and the network",
    "OperationalError": "check the server and the URL, and any password in PGPASSWORD or ~/.pgpass",
}


def explained(error: BaseException | None, database: str) -> StoreError:
    """`error` is the driver's own."""
    extended_code, sqlite_code = _sqlite_codes(error)
    postgresql_code = getattr(error, "sqlstate", None) or ""
    if sqlite_code == "CONSTRAINT" or postgresql_code.startswith(CONFLICTS):
        return ConflictError(f"Another program changed {database} at the same moment; try again.")
    known = SQLITE.get(extended_code) or SQLITE.get(sqlite_code) or POSTGRESQL.get(postgresql_code)
    if known:
        return KINDS.get(known, StoreError)(known.format(database))
    cause = shortened(" ".join(str(error).partition("\n")[0].split()), 200)
    if extended_code != sqlite_code:  # SQLite has the same words for every kind of I/O error
        cause += f": SQLITE_{extended_code}"
    remedy = REMEDIES.get(sqlite_code or postgresql_code or type(error).__name__, "check it and try again")
    is_lost = not sqlite_code and (not postgresql_code or postgresql_code.startswith(LOST))
    return (UnavailableError if is_lost else StoreError)(f"The database {database} cannot be used ({cause}); {remedy}.")


def is_busy(error: BaseException | None) -> bool:
    return _sqlite_codes(error)[1] in ("BUSY", "LOCKED")


def _sqlite_codes(error: BaseException | None) -> tuple[str, str]:
    """The extended code and the primary one, such as IOERR_READ and IOERR."""
    extended = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
    return extended, extended.partition("_")[0]
