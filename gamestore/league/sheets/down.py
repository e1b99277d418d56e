"""The layouts with names down the side, where a row is a player of one game, or a seat in one of many."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import accumulate, count, filterfalse, repeat

from more_itertools import all_equal, first, map_reduce, partition, rstrip, split_when
from msgspec.structs import replace

from gamestore.files.dates import is_day, read_dates
from gamestore.files.grids import Grid, Row, is_number
from gamestore.files.spreadsheets import as_text
from gamestore.game import AnyGame, Options
from gamestore.games import GAMES
from gamestore.league.sheets.doubts import ending, never_fall
from gamestore.league.sheets.table import (
    Points,
    Reading,
    Result,
    check_deals,
    check_quotes,
    check_width,
    columns_passed_over,
    has_numbers,
    passed_over,
    points_in,
    sums,
)
from gamestore.league.sheets.words import (
    DATE,
    DEAL_NUMBER,
    GAME,
    GAME_ID,
    GROUP,
    NUMBERED_OCCASION,
    OCCASION,
    PLAYER,
    POINTS,
    RANK,
    REMARKS,
    ROUND,
    SUMMARY,
    TOTAL,
    TOTAL_OR_NAME,
)
from gamestore.play.names import is_bot, name_key
from gamestore.sequences import among, each, find
from gamestore.text import counted, quoted

A_DEAL = re.compile(r"\D*\d{1,3}\D{0,8}|[IVX]+|")  # `R1`, `2nd deal`, `III`, or no heading
NEVER_FALLS = "No row ever falls. If these are running totals, record only the last column again, with --replaces."


def as_players(grid: Grid, game: AnyGame) -> Reading:
    headings, below = grid.headings, grid.below
    each(check_quotes, below)
    side = _side(headings, below)
    rows, others = map(tuple, partition(lambda row: _is_no_player(side, row), below))
    each(partial(check_width, headings, side), rows)
    labels = headings.headed(DATE) + headings.headed(OCCASION)
    if changing := first(headings.pick(tuple(filter(partial(_changes, rows), labels))), None):
        raise headings.line.error(f"{quoted(changing)} changes from row to row; give --rows seats.")
    unscored = {*headings.headed(RANK), *headings.headed(REMARKS), *labels}
    beside = (*filter(headings.cell, range(side)), *range(side + 1, len(headings.cells)))
    scored = tuple(filterfalse(among(unscored), beside))
    totals = tuple(filter(among(scored), headings.headed(POINTS)))
    dealt = tuple(filter(lambda column: column not in totals and any(_cells(rows, column)), scored))
    if len(dealt) == 1 and not totals and not DEAL_NUMBER.fullmatch(headings.cells[dealt[0]]):
        _check_are_points(headings, dealt[0])
        dealt, totals = (), dealt
    played, absent = map(tuple, partition(partial(_is_absent, dealt, totals), rows))
    if not played:
        raise headings.line.error("there are no points beside the names.")
    each(partial(_check_player, headings, side, dealt, totals), played)
    deals = tuple(zip(*map(partial(points_in, headings, dealt), played), strict=True))
    _check_one_game(game, headings, dealt, deals)
    check_deals(game, repeat(headings.line), deals)
    points = sums(deals) or tuple(map(lambda row: points_in(headings, totals, row)[0], played))
    day = first(filter(None, _days(headings, played)), None)
    result = Result(played[0].line, _cells(played, side), points, deals, day)
    unused = filterfalse(among({side, *scored, *headings.headed(DATE)}), headings.filled)
    notes = (*passed_over((*grid.above, *absent, *others)), *columns_passed_over(headings, tuple(unused)))
    rises = not totals and len(deals) > 2 and never_fall(deals)
    return Reading((result,), (*notes, *((NEVER_FALLS,) if rises else ())))


def with_headings_of_players(grid: Grid) -> Grid:
    """The headings may be numbers, as in `Player,1,2,3`, or there may be none."""
    rows = (*grid.above, grid.headings, *grid.below)
    headings = find(lambda row: row.headed(PLAYER) and len(row.filled) > 1, rows) or grid.headings
    at = rows.index(headings)
    cells = headings.pick(headings.filled)
    if headings.headed(PLAYER) or not headings.numbers or not headings.cell(_side(headings, rows[at + 1 :])):
        return replace(grid, above=rows[:at], headings=headings, below=rows[at + 1 :])
    numbers = tuple(filter(is_number, cells))
    if len(numbers) > 1 and all(map(lambda cell, number: cell == str(number), numbers, count(1))):
        raise headings.line.error("this could be a player or the deals' numbers; put 'Player' over the names.")
    return replace(grid, headings=replace(headings, cells=("",) * len(headings.cells)), below=rows[at:])


def as_seats(grid: Grid, game: AnyGame) -> Reading:
    headings = grid.headings
    side, scored = first(_headed(headings, "player") or headings.headed(PLAYER), None), headings.headed(POINTS)
    scored = _headed(headings, "points") or scored
    if side is None or len(scored) != 1:
        raise headings.line.error("--rows seats needs one column headed 'Player' and one headed 'Points'.")
    ids = headings.headed(GAME_ID)
    keys = ids or (*headings.headed(ROUND), *headings.headed(OCCASION), *headings.headed(GROUP), *headings.headed(GAME))
    body = grid.below if ids else tuple(rstrip(grid.below, partial(_is_no_player, side)))
    each(check_quotes, grid.below)
    each(partial(check_width, headings, max(side, *scored)), body)
    if blank := find(lambda row: not all(row.pick((side, *scored))), body):
        raise blank.line.error("it needs a player and their points; write 0 for none, or remove the row.")
    days = dict(zip(body, _days(headings, body), strict=True))
    places = accumulate(map(lambda row: tuple(map(name_key, row.pick(keys))), body), _filled_from)
    place_of = dict(zip(body, places, strict=True))
    games = map_reduce(body, lambda row: (place_of[row], None if ids else days[row]))
    each(partial(_check_not_parted, game), () if ids else games.values())

    def result(rows: Sequence[Row]) -> Result:
        names = tuple(map(_unescaped, _cells(rows, side)))
        points = tuple(map(lambda row: points_in(headings, scored, row)[0], rows))
        said = partial(_said, headings, rows[0])
        league, rules = (said("league") or None) if ids else None, _rules(game, said("rules"))
        return Result(rows[0].line, names, points, played_on=days[rows[0]], league=league, options=rules)

    causes = map_reduce(games.values(), partial(_why_left_out, headings, side, game))
    kept = tuple(map(result, causes.pop(None, ())))
    notes = tuple(map(lambda cause: f"Passed over: {counted(len(causes[cause]), 'game')} {cause}.", causes))
    if not kept:
        raise headings.line.error(" ".join(("there is no game to record.", *notes)))
    used = {side, *scored, *keys, *headings.headed(DATE), *_headed(headings, "rules")}
    unused = () if ids else columns_passed_over(headings, tuple(filterfalse(among(used), headings.filled)))
    return Reading(kept, (*passed_over(grid.above + grid.below[len(body) :]), *unused, *notes))


def _side(headings: Row, rows: Sequence[Row]) -> int:
    """The column of names: the one that says so, or else the first that holds words."""

    def has_words(column: int) -> bool:
        return any(_cells(rows, column)) and not has_numbers(rows, column) and column not in headings.headed(DATE)

    return first(headings.headed(PLAYER), first(filter(has_words, range(len(headings.cells))), 0))


def _is_no_player(side: int, row: Row) -> bool:
    label = row.cells[row.filled[0]]
    is_sum = TOTAL.fullmatch(label) and not TOTAL_OR_NAME.fullmatch(label)
    is_alone = len(row.filled) == 1 and (len(row.cells) == 1 or row.filled != (side,))
    is_remark = not row.numbers and (is_alone or label.casefold().startswith("winner"))
    return bool(is_sum or is_remark or SUMMARY.fullmatch(row.cell(side)))


def _is_absent(dealt: Sequence[int], totals: Sequence[int], row: Row) -> bool:
    """Beside blank deals, a spreadsheet's total is 0."""
    return not any(row.pick(dealt or totals)) and set(row.pick(totals)) <= {"", "0"}


def _check_player(headings: Row, side: int, dealt: Sequence[int], totals: Sequence[int], row: Row) -> None:
    """A total that adds up shows that the other columns are deals. Without one, their headings must."""
    check_width(headings, max((*dealt, *totals)), row)
    if not row.cell(side) or is_number(row.cell(side)):
        raise row.line.error("it has points, but no name.")
    odd = find(lambda name: not (totals or A_DEAL.fullmatch(name)), headings.pick(dealt))
    if odd:
        raise headings.line.error(
            f"{quoted(odd)} is not a deal; head it like 'Deal 1', or give --ignore {quoted(odd)}."
        )
    claimed = points_in(headings, tuple(filter(row.cell, totals)), row)
    points = sum(points_in(headings, dealt, row)) if dealt else claimed[0]
    wrong = find(points.__ne__, claimed)
    if wrong is not None:
        remedy = "mend it, or leave a column out with --ignore"
        raise row.line.error(f"the points add up to {points}, but the total says {wrong}; {remedy}.")


def _check_one_game(game: AnyGame, headings: Row, dealt: Sequence[int], deals: Sequence[Points]) -> None:
    """A season's table has this layout's shape too. Some clubs call a deal a game, so there the points must tell."""
    names = headings.pick(dealt)
    are_whole = len(deals) > 1 and all(map(partial(ending(game, {}), 1), deals))
    whole = find(
        lambda name: is_day(name) or NUMBERED_OCCASION.fullmatch(name) or (are_whole and GAME.fullmatch(name)), names
    )
    if whole:
        remedy = "put the names across the top and give --rows games. If it is a deal, head it like 'Deal 1'"
        raise headings.line.error(f"{quoted(whole)} could be a whole game; if so, {remedy}.")
    if len(deals) > 1 and deals[-1] == sums(deals[:-1]) and not DEAL_NUMBER.fullmatch(names[-1]):
        raise headings.line.error("the last column could be a deal or the total; head it 'Total', or like 'Deal 1'.")


def _check_are_points(headings: Row, column: int) -> None:
    heading = headings.cells[column]
    if SUMMARY.fullmatch(heading):
        raise headings.line.error(f"{quoted(heading)} does not look like a game's points; if it is, head it 'Points'.")


def _check_not_parted(game: AnyGame, rows: Sequence[Row]) -> None:
    """People part two games with a blank row, which alone does not say that it means that."""
    runs = tuple(split_when(rows, lambda above, row: row.line.number > above.line.number + 1))
    if len(runs) > 1 and min(map(len, runs)) >= min(game.players):
        remedy = "number the games in a column headed 'Game', or keep each game's rows together"
        raise runs[1][0].line.error(f"this could start another game; {remedy}.")


def _why_left_out(headings: Row, side: int, game: AnyGame, rows: Sequence[Row]) -> str | None:
    """`results` also writes games that cannot be recorded as this one."""
    said = partial(_said, headings, rows[0])
    is_export = bool(headings.headed(GAME_ID))
    causes = {
        f"of {said('game')}": said("game") in GAMES and said("game") != game.name,
        "with a bot": is_export and any(map(is_bot, _cells(rows, side))),
        "that did not finish": is_export and said("status") in ("playing", "abandoned"),
        "labelled void": is_export and "void" in said("labels").split(),
    }
    return find(causes.get, causes)


def _rules(game: AnyGame, variant: str) -> Options:
    option = find(lambda option: option.name == "rules" and variant in option.choices, game.options)
    return {option.name: variant} if option else {}


def _filled_from(above: tuple[str, ...], cells: tuple[str, ...]) -> tuple[str, ...]:
    """People write a round or a table once, beside its first player."""
    return tuple(map(lambda cell, earlier: cell or earlier, cells, above))


def _days(headings: Row, rows: Sequence[Row]) -> tuple[str | None, ...]:
    dated = headings.headed(DATE)
    return read_dates(rows, dated[0]) if dated else (None,) * len(rows)


def _changes(rows: Sequence[Row], column: int) -> bool:
    return not all_equal(filter(None, _cells(rows, column)))


def _cells(rows: Sequence[Row], column: int) -> tuple[str, ...]:
    return tuple(map(lambda row: row.cell(column), rows))


def _headed(headings: Row, word: str) -> tuple[int, ...]:
    return headings.headed(re.compile(word, re.IGNORECASE))


def _unescaped(cell: str) -> str:
    """`results` puts a `'` before what a spreadsheet would take for a formula."""
    plain = cell.removeprefix("'").replace(";'", ";")
    return plain if as_text(plain) == cell else cell


def _said(headings: Row, row: Row, heading: str) -> str:
    return _unescaped(first(row.pick(_headed(headings, heading)), ""))
