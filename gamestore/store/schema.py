"""The tables as queries see them. Alembic creates them, and a test holds the two together."""

from typing import Any

from sqlalchemy import (
    Boolean,
    Column,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)

from gamestore.errors import StoreError

DAMAGED_RESULTS = "The cached results are damaged; run 'gamestore reindex'."

metadata = MetaData()


class _CachedText(TypeDecorator[str]):
    """SQLite lets any value into any column, so what is sorted or computed with is checked on its way out."""

    impl = Text
    cache_ok = True

    def process_result_value(self, value: object, dialect: Dialect) -> str:
        if isinstance(value, str):
            return value
        raise StoreError(DAMAGED_RESULTS)


def _game_number() -> Column[int]:
    return Column("game_number", Integer, ForeignKey("games.number"), primary_key=True, autoincrement=False)


# `imported` is the one column that a trigger lets change, and only to what the journal says.
games = Table(
    "games",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("name", Text, nullable=False, unique=True),
    Column("imported", Boolean, nullable=False),
    # An unlisted game's `name` is its id. Its real one is here, and need not be unique: a clash would give it away.
    Column("unlisted_name", Text),
    Index("games_by_unlisted_name", "unlisted_name"),
)

IS_LISTED = games.c.unlisted_name.is_(None)


def _log(name: str, stream_key: Column[Any]) -> Table:
    return Table(
        name,
        metadata,
        stream_key,
        Column("seq", Integer, primary_key=True, autoincrement=False),
        Column("at", Text, nullable=False),
        Column("type", Text, nullable=False),
        Column("data", Text, nullable=False),
        Column("hash", LargeBinary, nullable=False),
        sqlite_with_rowid=False,
    )


events = _log("events", _game_number())
# The view `deals` asks of every score whether it was taken back.
# The migration makes it partial on PostgreSQL too. Saying so here would load that dialect at every start.
Index("take_backs", events.c.game_number, events.c.seq, sqlite_where=events.c.type == "move_taken_back")
stream_events = _log("stream_events", Column("stream", Text, primary_key=True))  # all but the games, by KIND-ID

# The SHA-256 of each seat's token on a server. Seat 0 is the host's.
tokens = Table(
    "tokens",
    metadata,
    _game_number(),
    Column("seat", Integer, primary_key=True, autoincrement=False),
    Column("digest", LargeBinary, nullable=False),
)

# When each server last saw a secret that is at a table, as a Unix time.
presence = Table(
    "presence",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("server", Text, primary_key=True),
    Column("seen_at", Double, nullable=False),
    Index("presence_by_time", "seen_at"),
)

# What opens each entry of the journal. `subject` is the id of the stream that it tells of.
journal_facts = Table(
    "journal_facts",
    metadata,
    Column("seq", Integer, primary_key=True, autoincrement=False),
    Column("subject", Text, nullable=False),
    Column("salt", Text, nullable=False),
    Column("facts", Text, nullable=False),
    Index("journal_facts_by_subject", "subject"),
)

# The key that tags each league's entries, by the league's `name_key`.
league_keys = Table(
    "league_keys", metadata, Column("league", Text, primary_key=True), Column("secret", Text, nullable=False)
)

# The seed of the Ed25519 key that signs receipts, by the name that it signs under.
signing_keys = Table(
    "signing_keys", metadata, Column("name", Text, primary_key=True), Column("secret", Text, nullable=False)
)

# The rest are projections, which `gamestore reindex` makes again from the logs.

# Each ended game that was not simulated: its position in the journal, and the day on which it counts.
endings = Table(
    "endings",
    metadata,
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("game_number", Integer, ForeignKey("games.number"), nullable=False, unique=True),
    Column("day", Text, nullable=False),
    Column("place", Integer, nullable=False),  # in the order of ratings: its position, or the replaced game's place
    Index("endings_by_place", "place", "position"),
)

# What `list` shows.
summaries = Table(
    "summaries",
    metadata,
    _game_number(),
    Column("game", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("simulated", Boolean, nullable=False),
    Column("summary", Text, nullable=False),
    Column("league", Text),  # its `name_key`
    Index("summaries_by_league", "league", "game_number"),
    Index("summaries_by_status", "status", "game_number"),
    Index("summaries_by_origin", "simulated", "game_number"),
)

# Each seat of each finished game.
results = Table(
    "results",
    metadata,
    _game_number(),
    Column("seat", Integer, primary_key=True, autoincrement=False),
    Column("player", _CachedText, nullable=False),
    Column("game", _CachedText, nullable=False),
    Column("variant", _CachedText, nullable=False),
    Column("ended_at", _CachedText, nullable=False),
    Column("simulated", Boolean, nullable=False),
    Column("points", Integer, nullable=False),
    Column("rank", Integer, nullable=False),
    Column("win", Double, nullable=False),
    sqlite_with_rowid=False,
)

# Filled as reviews are asked for, so `reindex` only empties it.
reviews = Table(
    "reviews",
    metadata,
    _game_number(),
    Column("seat", Integer, primary_key=True, autoincrement=False),
    Column("seq", Integer, nullable=False),
    Column("seal", LargeBinary, nullable=False),
    Column("rankings", Text, nullable=False),
)

# When a served game's bots or timer are next due, as a Unix time.
wakeups = Table(
    "wakeups",
    metadata,
    _game_number(),
    Column("due_at", Double, nullable=False),
    Index("wakeups_by_time", "due_at"),
)

voids = Table("voids", metadata, _game_number(), Column("reason", Text, nullable=False))

# What each renamed player now counts as.
renames = Table("renames", metadata, Column("player_key", Text, primary_key=True), Column("name", Text, nullable=False))

# Everybody's totals and ratings, so that `stats` folds only the latest games.
snapshots = Table("snapshots", metadata, Column("basis", Text, primary_key=True), Column("state", Text, nullable=False))

# The game that each gathering is waiting for.
in_play = Table("in_play", metadata, Column("gathering", Text, primary_key=True), Column("game", Text, nullable=False))
