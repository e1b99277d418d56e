"""The cache of each game's summary, written in the same transaction as its events."""

from collections.abc import Callable
from itertools import islice, starmap

from msgspec import DecodeError, json
from msgspec.structs import replace
from sqlalchemy import ColumnElement, Connection, bindparam, delete, false, insert, or_, select, true, update

from gamestore.core.stream import StreamRef
from gamestore.gameplay.game_stream import GameDraft
from gamestore.gameplay.names import name_key
from gamestore.gameplay.support import is_supported
from gamestore.projections.summary import Filter, Summary, blank_summary, summarise
from gamestore.store import club as clubs
from gamestore.store.caches import results, snapshots, wakeups
from gamestore.store.database import Database
from gamestore.store.schema import IS_LISTED, games, summaries, voids
from gamestore.text import printable

MOST_SEARCHED = 50_000  # the newest games, since no index can serve a search

OF_GAME = summaries.c.game_number == bindparam("number")
ADD = insert(summaries)
REMOVE = delete(summaries).where(OF_GAME)
REFRESH = update(summaries).values(summary=bindparam("summary")).where(OF_GAME)
LISTING = (
    select(games.c.id, games.c.name, summaries.c.game, summaries.c.summary, voids.c.game_number.is_not(None))
    .join_from(summaries, games)
    .outerjoin(voids)
)


def project(database: Database, connection: Connection, draft: GameDraft) -> None:
    game = draft.change.after
    number, latest = game.ref.number, summarise(game)
    wakeups.record(database, connection, game)
    if draft.records[0].seq == 1:
        add(database, connection, number, latest)
    elif game.state.ended:
        record(database, connection, number, latest)
    else:  # nothing that is indexed has changed
        refresh(database, connection, number, latest)


def refresh(database: Database, connection: Connection, number: int, summary: Summary) -> None:
    database.run(connection, database.sql(REFRESH), (json.encode(summary).decode(), number))


def put(database: Database, connection: Connection, number: int, summary: Summary) -> None:
    """The summary alone, without the results that follow from it."""
    game, status, simulated, league = _indexed(summary)
    database.insert(connection, ADD, ((number, game, status, simulated, json.encode(summary).decode(), league),))


def add(database: Database, connection: Connection, number: int, summary: Summary) -> None:
    put(database, connection, number, summary)
    if summary.status == "finished":
        results.put(database, connection, results.derived(number, summary))
        position = results.take_position(database, connection, number)
        if position:
            snapshots.keep_up(database, connection, position)


def record(database: Database, connection: Connection, number: int, summary: Summary) -> None:
    """In place of any that the game had."""
    connection.execute(REMOVE, {"number": number})
    results.remove(connection, number)
    add(database, connection, number, summary)


def stored(connection: Connection, number: int) -> Summary | None:
    """None if it is missing, cannot be read, or disagrees with its own indexed columns."""
    row = connection.execute(select(summaries).where(OF_GAME), {"number": number}).first()
    summary = _decoded(row.summary) if row else None
    if row is None or summary is None:
        return None
    return summary if (row.game, row.status, row.simulated, row.league) == _indexed(summary) else None


def newest(database: Database, connection: Connection, wanted: Filter, public: bool = False) -> tuple[Summary, ...]:
    is_wanted, narrowed = _having_player(database, connection, wanted.player) if wanted.player else (None, true())
    query = (
        LISTING.where(*_conditions(wanted), narrowed, IS_LISTED if public else true())
        .order_by(summaries.c.game_number.desc())
        .limit(MOST_SEARCHED if wanted.search else None if wanted.player else wanted.limit)
    )
    with connection.execute(query) as rows:
        found = filter(lambda game: not wanted.search or game.mentions(wanted.search), starmap(_listed, rows))
        return tuple(islice(filter(is_wanted, found), wanted.limit))


def oldest(connection: Connection, wanted: Filter, after: int, public: bool) -> dict[int, Summary]:
    """By number, from the game after that one. It leaves `wanted.player` to the caller."""
    number = summaries.c.game_number
    query = LISTING.add_columns(number).where(*_conditions(wanted), number > after, IS_LISTED if public else true())
    rows = connection.execute(query.order_by(number).limit(wanted.limit))
    return dict(map(lambda row: (row.game_number, _listed(*row[:-1])), rows))


def unsupported(connection: Connection) -> tuple[int, ...]:
    """The numbers of the cached games whose rules are not here."""
    with connection.execute(select(summaries.c.game_number, summaries.c.summary)) as rows:
        found = filter(lambda row: _lacks_rules(_decoded(row.summary)), rows)
        return tuple(map(lambda row: row.game_number, found))


def _indexed(summary: Summary) -> tuple[str, str, bool, str | None]:
    return summary.game, summary.status, "simulated" in summary.labels, summary.league and name_key(summary.league)


def _having_player(
    database: Database, connection: Connection, player: str
) -> tuple[Callable[[Summary], bool], ColumnElement[bool]]:
    """A test for any of the player's names, and SQL that narrows the search. The databases fold case differently."""
    club = clubs.audited(database, connection).valid.state
    key = club.key(player)
    spellings = filter(lambda name: club.key(name) == key, results.players(connection))
    texts = map(lambda name: summaries.c.summary.contains(json.encode(name).decode(), autoescape=True), spellings)
    return lambda game: key in map(club.key, game.seats), or_(summaries.c.status != "finished", *texts)


def _conditions(wanted: Filter) -> list[ColumnElement[bool]]:
    conditions = [] if wanted.simulated else [summaries.c.simulated == false()]
    if wanted.game:
        conditions.append(summaries.c.game == wanted.game)
    if wanted.status:
        conditions.append(summaries.c.status == wanted.status)
    if wanted.league:
        conditions.append(summaries.c.league == name_key(wanted.league))
    return conditions


def _listed(game_id: str, name: str, game: str, text: str, is_void: bool) -> Summary:
    """Whether a game is void, or its rules are installed, is not in its log, and so not in its summary."""
    cached = _decoded(text)
    if cached is None:
        return blank_summary(
            StreamRef(0, printable(str(game_id)), printable(str(name))), printable(str(game)), "damaged"
        )
    labelled = replace(cached, labels=(*cached.labels, "void")) if is_void else cached
    return replace(labelled, status="unsupported") if _lacks_rules(cached) else labelled


def _lacks_rules(game: Summary | None) -> bool:
    return (
        game is not None and game.status != "damaged" and not is_supported(game.game, game.rules_version, game.options)
    )


def _decoded(text: str) -> Summary | None:
    try:
        return json.decode(text, type=Summary)
    except (DecodeError, RecursionError, TypeError, UnicodeError):
        return None
