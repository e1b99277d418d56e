"""What a database's errors mean to a player."""

from more_itertools import first

from gamestore.errors import ConflictError, StoreError, UnavailableError, UnwritableError
from gamestore.sequences import among
from gamestore.text import shortened

FULL = "The disk that holds {} is full, or failed to write, so nothing was written; free some space and try again."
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
    "IOERR": FULL,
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
# The driver has only words for a failure to connect.
REMEDIES = {
    "no answer in": "check the server and the network, then see whether your last change was stored",
    "timeout expired": "it does not answer, so check the server and the network",
    "password": "give the right password in PGPASSWORD, ~/.pgpass or the URL",
    "connection": "check the server and the URL, and try again",
    **dict.fromkeys(
        ("summaries", "results", "voids", "renames", "snapshots", "wakeups", "endings", "in_play"),
        "run 'gamestore reindex'",
    ),
}


def explained(error: BaseException | None, database: str) -> StoreError:
    """`error` is the driver's own."""
    sqlite_code = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_").partition("_")[0]
    postgresql_code = getattr(error, "sqlstate", None) or ""
    if sqlite_code == "CONSTRAINT" or postgresql_code.startswith(CONFLICTS):
        return ConflictError(f"Another program changed {database} at the same moment; try again.")
    known = SQLITE.get(sqlite_code) or POSTGRESQL.get(postgresql_code)
    if known:
        return KINDS.get(known, StoreError)(known.format(database))
    cause = shortened(" ".join(str(error).partition("\n")[0].split()), 200)
    remedy = first(map(REMEDIES.get, filter(among(cause), REMEDIES)), "check it and try again")
    is_lost = not sqlite_code and (not postgresql_code or postgresql_code.startswith(LOST))
    return (UnavailableError if is_lost else StoreError)(f"The database {database} cannot be used ({cause}); {remedy}.")
