"""From files to the games in them: find each file's grid, and read it by the layout that was asked for."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from more_itertools import unique_everseen
from msgspec import Struct

from gamestore.errors import InputError
from gamestore.files.grids import Grid, find_grid
from gamestore.files.reading import MEGABYTE, MOST_TYPED_LINES, lines_of, read_bytes
from gamestore.game import AnyGame, Options
from gamestore.league.sheets.across import as_deals, as_deals_unless_doubtful, as_games, as_running
from gamestore.league.sheets.doubts import ending
from gamestore.league.sheets.down import as_players, as_seats, with_headings_of_players
from gamestore.league.sheets.spelling import check_spelling, doubts_of_spelling
from gamestore.league.sheets.table import Reading, Result, without_columns
from gamestore.play.creation import EARLIEST_DATE, Plan
from gamestore.play.effects import fresh_opening
from gamestore.play.names import name_key
from gamestore.sequences import each, find, keyed
from gamestore.text import listed, printable, quoted

LAYOUTS: Mapping[str, Callable[[Grid, AnyGame], Reading]] = {
    "deals": as_deals,
    "running": as_running,
    "games": as_games,
    "players": as_players,
    "seats": as_seats,
}
ZIP = b"PK\x03\x04"  # how an XLSX or ODS file starts


class Choices(Struct, frozen=True, kw_only=True):
    """What the scorer says about the files."""

    layout: str | None = None
    ignored: tuple[str, ...] = ()
    sheet: str | None = None
    code_page: str | None = None
    options: Options = {}  # the game's, which say when it ends


def read_score_sheets(paths: Sequence[Path], game: AnyGame, choices: Choices) -> Reading:
    grids, unread = zip(*map(partial(_grid, choices), paths), strict=True)
    headings = set(map(name_key, chain.from_iterable(map(lambda grid: grid.headings.cells, grids))))
    unknown = find(lambda heading: name_key(heading) not in headings, choices.ignored)
    if unknown is not None:
        known = listed(map(quoted, filter(None, grids[0].headings.cells))) or "no headings"
        raise grids[0].headings.line.error(f"there is no column {quoted(unknown)} to ignore; it has {known}.")
    readings = tuple(map(partial(_read, game, choices), grids))

    def notes(path: Path, of_file: tuple[str, ...], reading: Reading) -> tuple[str, ...]:
        source = f"{printable(str(path))}: " if len(paths) > 1 else ""
        return tuple(map(source.__add__, of_file + reading.notes))

    games = chain.from_iterable(map(lambda reading: reading.games, readings))
    return Reading(tuple(games), tuple(chain.from_iterable(map(notes, paths, unread, readings))))


def _grid(choices: Choices, path: Path) -> tuple[Grid, tuple[str, ...]]:
    """The file's one table, and a note on each sheet that has none. A second table may only sum up the first."""
    source, content = printable(str(path)), read_bytes(path, MEGABYTE)
    is_workbook, by_player = content.startswith(ZIP), choices.layout == "players"
    if is_workbook:
        from gamestore.files.workbooks import sheets_of  # most sheets are text

        sheets = sheets_of(content, source, choices.sheet)
    else:
        sheets = {"": lines_of(content, source, MOST_TYPED_LINES, choices.code_page)}
    grids = keyed(lambda name: find_grid(sheets[name], is_workbook, by_player), sheets)
    tables = tuple(filter(None, grids.values()))
    if len(tables) > 1:
        names = listed(map(quoted, filter(grids.get, grids)))
        raise InputError(f"{source} has points on the sheets {names}; choose one with --sheet.")
    if not tables:
        remedy = "no name is just a number, and names down the side need --rows players"
        raise InputError(f"{source} has no row of names with a row of points under it; {remedy}.")
    unread = filter(lambda name: sheets[name] and not grids[name], sheets)
    notes = tuple(map(lambda name: f"The sheet {quoted(name)} is passed over.", unread))
    return with_headings_of_players(tables[0]) if by_player else tables[0], notes


def _read(game: AnyGame, choices: Choices, whole: Grid) -> Reading:
    grid = without_columns(whole, choices.ignored) if choices.ignored else whole
    if choices.layout:
        reading = LAYOUTS[choices.layout](grid, game)
    else:
        reading = as_deals_unless_doubtful(grid, game, ending(game, choices.options))
    each(partial(_check_names, game), unique_everseen(reading.games, lambda result: result.names))
    names = tuple(unique_everseen(chain.from_iterable(map(lambda result: result.names, reading.games))))
    return Reading(reading.games, (*reading.notes, *doubts_of_spelling(grid.headings.line, names)))


def _check_names(game: AnyGame, result: Result) -> None:
    check_spelling(result.line, result.names)
    try:
        fresh_opening(Plan(game=game.name, seats=result.names, played_on=EARLIEST_DATE))
    except InputError as error:
        raise result.line.error(str(error)) from error
