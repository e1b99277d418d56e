"""Each game's summary, for lists."""

from msgspec import DecodeError, json
from msgspec.structs import asdict, replace
from sqlalchemy import ColumnElement, Connection, bindparam, delete, false, insert, select, true, update

from gamestore.core.audit import Fault
from gamestore.core.projection import Projection
from gamestore.play.game_stream import GAME, GameStream, game_ref
from gamestore.play.names import name_key
from gamestore.play.support import is_supported
from gamestore.play.views.summary import Filter, Summary, blank_summary, summarise
from gamestore.sequences import find
from gamestore.store.projections import REMEDY, SqlProjection
from gamestore.store.schema import IS_LISTED, games, summaries, voids
from gamestore.store.sql import statements
from gamestore.text import printable

OF_GAME = summaries.c.game_number == bindparam("number")
ADD = insert(summaries)
REMOVE = delete(summaries).where(OF_GAME)
REFRESH = update(summaries).values(summary=bindparam("summary")).where(OF_GAME)
LISTING = (
    select(games.c.id, games.c.name, summaries.c.game, summaries.c.summary, voids.c.game_number.is_not(None))
    .join_from(summaries, games)
    .outerjoin(voids)
)


def _update(connection: Connection, game: GameStream, since: int) -> None:
    number, latest = game.ref.key, summarise(game)
    if since and not game.state.ended:  # nothing that is indexed has changed
        statements.run(connection, REFRESH, json.encode(latest).decode(), number)
        return
    if since:
        statements.run(connection, REMOVE, number)
    add(connection, number, latest)


def _check(connection: Connection, game: GameStream) -> Fault | None:
    cached = stored(connection, game.ref.key)
    if cached is None:
        return Fault(None, "a cached summary", f"none that is usable; {REMEDY}")
    ours, theirs = asdict(summarise(game)), asdict(cached)
    field = find(lambda name: ours[name] != theirs[name], ("events", *ours))
    if field is None:
        return None
    return Fault(None, f"{field} {ours[field]}, as in the log", printable(f"{theirs[field]} in the cache; {REMEDY}"))


SUMMARIES: SqlProjection = Projection(version=2, category=GAME, tables=(summaries.name,), update=_update, check=_check)


def add(connection: Connection, number: int, summary: Summary) -> None:
    game, status, simulated, league = _indexed(summary)
    statements.insert(connection, ADD, ((number, game, status, simulated, json.encode(summary).decode(), league),))


def stored(connection: Connection, number: int) -> Summary | None:
    """None if it is missing, cannot be read, or disagrees with its own indexed columns."""
    row = connection.execute(select(summaries).where(OF_GAME), {"number": number}).first()
    summary = _decoded(row.summary) if row else None
    if row is None or summary is None:
        return None
    return summary if (row.game, row.status, row.simulated, row.league) == _indexed(summary) else None


def oldest(connection: Connection, wanted: Filter, after: int, public: bool) -> dict[int, Summary]:
    """By number, from the game after that one. It leaves `wanted.player` to the caller."""
    number = summaries.c.game_number
    query = LISTING.add_columns(number).where(*conditions(wanted), number > after, IS_LISTED if public else true())
    rows = connection.execute(query.order_by(number).limit(wanted.limit))
    return dict(map(lambda row: (row.game_number, listed(*row[:-1])), rows))


def unsupported(connection: Connection) -> tuple[int, ...]:
    """The numbers of the cached games whose rules are not here."""
    with connection.execute(select(summaries.c.game_number, summaries.c.summary)) as rows:
        found = filter(lambda row: _lacks_rules(_decoded(row.summary)), rows)
        return tuple(map(lambda row: row.game_number, found))


def _indexed(summary: Summary) -> tuple[str, str, bool, str | None]:
    return summary.game, summary.status, "simulated" in summary.labels, summary.league and name_key(summary.league)


def conditions(wanted: Filter) -> list[ColumnElement[bool]]:
    tests = [] if wanted.simulated else [summaries.c.simulated == false()]
    if wanted.game:
        tests.append(summaries.c.game == wanted.game)
    if wanted.status:
        tests.append(summaries.c.status == wanted.status)
    if wanted.league:
        tests.append(summaries.c.league == name_key(wanted.league))
    return tests


def listed(game_id: str, name: str, game: str, text: str, is_void: bool) -> Summary:
    """Whether a game is void, or its rules are installed, is not in its log, and so not in its summary."""
    cached = _decoded(text)
    if cached is None:
        return blank_summary(game_ref(printable(str(game_id)), printable(str(name))), printable(str(game)), "damaged")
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
