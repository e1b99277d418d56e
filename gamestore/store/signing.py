"""The database's key, and the receipts that it signs. It is kept in the database, so all its servers share it."""

from sqlalchemy import Connection, insert, select

from gamestore.core.journal import JOURNAL
from gamestore.core.receipts import Receipt, receipt
from gamestore.errors import DamagedError, DeniedError, NotFoundError, StoreError
from gamestore.files.notes import PrivateKey, Signer
from gamestore.files.signed_receipts import SignedReceipt
from gamestore.play import effects
from gamestore.play.creation import DIGEST
from gamestore.play.game_stream import GameStream
from gamestore.store import journal
from gamestore.store.facts import Ending
from gamestore.store.journal import NEW_JOURNAL, Note
from gamestore.store.schema import signing_keys, stream_events
from gamestore.store.sql import statements
from gamestore.store.sql.database import Database

NAME = "gamestore"
SEED = select(signing_keys.c.secret).where(signing_keys.c.name == NAME)


def ensure_key(database: Database) -> None:
    """It writes only the first time."""
    with database.connection() as connection:
        if connection.scalar(SEED) is not None:
            return
    with database.writing() as connection:
        statements.lock(connection, "signing key")
        if connection.scalar(SEED) is None:
            connection.execute(insert(signing_keys).values(name=NAME, secret=effects.fresh_secret()))


def signer(connection: Connection) -> Signer | None:
    return None if connection.scalar(SEED) is None else _key(connection).signer


def signed_head(connection: Connection) -> SignedReceipt:
    head = receipt(journal.head(connection))
    if not head.events:
        raise NotFoundError("The journal is empty, so there is nothing to sign until a game has ended.")
    return SignedReceipt(head).signed_with(_key(connection))


def signed_game(connection: Connection, game: GameStream) -> SignedReceipt:
    """Only once it has ended, since until then its hash would give away a hidden card."""
    if not game.state.ended:
        raise DeniedError(f"{game.ref.name} has not ended, so it has no signed receipt yet.")
    notes = journal.notes_on(connection, game.ref.id)
    ending = journal.ending_in(notes)
    entry = _entry(connection, game, ending) if ending else None
    return SignedReceipt(receipt(game), entry, journal.came_from_elsewhere(notes)).signed_with(_key(connection))


def _entry(connection: Connection, game: GameStream, ending: Note) -> Receipt:
    wanted = stream_events.c.stream == NEW_JOURNAL.ref.name, stream_events.c.seq == ending.seq
    head = connection.scalar(select(stream_events.c.hash).where(*wanted))
    if not (head and isinstance(ending.facts, Ending) and ending.facts.head == game.last.hash.hex()):
        raise DamagedError(f"{game.ref.name} differs from its entry in the journal; 'gamestore audit' says more.")
    return Receipt(JOURNAL, ending.seq, bytes(head).hex())


def _key(connection: Connection) -> PrivateKey:
    seed = connection.scalar(SEED)
    if seed is None:
        raise NotFoundError("This database has no signing key yet; 'gamestore receipts --signer' makes it there.")
    if not DIGEST.fullmatch(str(seed)):
        raise StoreError("The database's signing key is damaged; restore it from a backup.")
    return PrivateKey(NAME, bytes.fromhex(seed))
