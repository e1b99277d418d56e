"""The cache of each game's summary, written in the same transaction as its events."""

from functools import partial
from itertools import islice, starmap

from msgspec import DecodeError, json
from msgspec.structs import replace
from sqlalchemy import ColumnElement, Connection, bindparam, delete, false, insert, select, true, update

from gamestore.core.stream import StreamRef
from gamestore.gameplay.game_stream import GameDraft
from gamestore.gameplay.names import name_key
from gamestore.gameplay.support import is_supported
from gamestore.projections.summary import Filter, Summary, blank_summary, summarise
from gamestore.store import results, wakeups
from gamestore.store.database import Database
from gamestore.store.schema import IS_LISTED, games, summaries
from gamestore.text import printable

OF_GAME = summaries.c.game_number == bindparam("number")
ADD = insert(summaries)
REMOVE = delete(summaries).where(OF_GAME)
REFRESH = update(summaries).values(summary=bindparam("summary")).where(OF_GAME)


def project(database: Database, connection: Connection, draft: GameDraft) -> None:
    game = draft.change.after
    number, latest = game.ref.number, summarise(game)
    wakeups.record(database, connection, game)
    if draft.records[0].seq == 1:
        add(database, connection, number, latest)
    elif game.state.ended:
        record(database, connection, number, latest)
    else:  # nothing that is indexed has changed
        database.run(connection, database.sql(REFRESH), (json.encode(latest).decode(), number))


def put(database: Database, connection: Connection, number: int, summary: Summary) -> None:
    """The summary alone, without the results that follow from it."""
    row = (number, summary.game, summary.status, "simulated" in summary.labels, json.encode(summary).decode())
    database.insert(connection, ADD, (row,))


def add(database: Database, connection: Connection, number: int, summary: Summary) -> None:
    put(database, connection, number, summary)
    if summary.rated:
        database.advisory_lock(connection, "ratings")
    if summary.status == "finished":
        results.record(database, connection, number, summary)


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
    indexed = (summary.game, summary.status, "simulated" in summary.labels)
    return summary if (row.game, row.status, row.simulated) == indexed else None


def newest(connection: Connection, wanted: Filter, public: bool = False) -> tuple[Summary, ...]:
    query = (
        select(games.c.id, games.c.name, summaries.c.game, summaries.c.summary)
        .join_from(summaries, games)
        .where(*_conditions(wanted), IS_LISTED if public else true())
        .order_by(summaries.c.game_number.desc())
        .limit(None if wanted.player or wanted.league else wanted.limit)
    )
    with connection.execute(query) as rows:
        return tuple(islice(filter(partial(_is_wanted, wanted), starmap(_listed, rows)), wanted.limit))


def unsupported(connection: Connection) -> tuple[int, ...]:
    """The numbers of the cached games whose rules are not here."""
    with connection.execute(select(summaries.c.game_number, summaries.c.summary)) as rows:
        found = filter(lambda row: _lacks_rules(_decoded(row.summary)), rows)
        return tuple(map(lambda row: row.game_number, found))


def _is_wanted(wanted: Filter, game: Summary) -> bool:
    is_in_league = not wanted.league or name_key(wanted.league) == name_key(game.league or "")
    return is_in_league and (not wanted.player or wanted.player in game.seats)


def _conditions(wanted: Filter) -> list[ColumnElement[bool]]:
    conditions = [] if wanted.simulated else [summaries.c.simulated == false()]
    if wanted.game:
        conditions.append(summaries.c.game == wanted.game)
    if wanted.status:
        conditions.append(summaries.c.status == wanted.status)
    if wanted.player:
        # Only narrows the search: the two databases share no JSON functions.
        conditions.append(summaries.c.summary.contains(json.encode(wanted.player).decode(), autoescape=True))
    return conditions


def _listed(game_id: str, name: str, game: str, text: str) -> Summary:
    """Whether a game's rules are installed can change at any time, so that is not cached."""
    cached = _decoded(text)
    if cached is None:
        return blank_summary(
            StreamRef(0, printable(str(game_id)), printable(str(name))), printable(str(game)), "damaged"
        )
    return replace(cached, status="unsupported") if _lacks_rules(cached) else cached


def _lacks_rules(game: Summary | None) -> bool:
    return (
        game is not None and game.status != "damaged" and not is_supported(game.game, game.rules_version, game.options)
    )


def _decoded(text: str) -> Summary | None:
    try:
        return json.decode(text, type=Summary)
    except (DecodeError, RecursionError, TypeError, UnicodeError):
        return None
