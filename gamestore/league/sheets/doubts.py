"""Whether a sheet that is read as deals has a second reading. A wrong guess would change the winner for good."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate, compress, count, takewhile
from operator import add, eq, itemgetter
from typing import TypeAlias

from more_itertools import all_equal, first, is_sorted, iterate

from gamestore.files.grids import Grid, Row
from gamestore.game import AnyGame, Options, Setup
from gamestore.games.reported import reported
from gamestore.league.sheets.columns import Scores, could_number_deals
from gamestore.league.sheets.table import Points, has_numbers, sums
from gamestore.league.sheets.words import (
    DATE,
    DEAL_NUMBER,
    GAME,
    OCCASION,
    PLAYER,
    POINTS,
    REMARKS,
    SOMEONES_TOTAL,
    TOTAL_OR_NAME,
)
from gamestore.sequences import find
from gamestore.text import quoted

IsOver: TypeAlias = Callable[[int, Points], bool]  # given the number of deals so far, and the totals

GAMES = "each row could be a whole game; if so, give --rows games"
RUNNING = "these look like running totals; if so, give --rows running"
TOTALS = "this could be a deal or the total; if it is the total, label it 'Total', and it will be checked"


def ending(game: AnyGame, options: Options) -> IsOver:
    """Whether the game is over, after so many deals and with these totals."""
    chosen = reported(game).with_defaults(options)
    return lambda deals, totals: game.scoring.is_over(Setup(len(totals), chosen), deals, totals)


def check_names_go_across(grid: Grid) -> None:
    headings = grid.headings
    side = find(lambda column: not has_numbers(grid.below, column), headings.headed(PLAYER))
    has_names = side is not None and not DEAL_NUMBER.fullmatch(first(grid.below, headings).cell(side) or "1")
    has_deals = all(map(DEAL_NUMBER.fullmatch, headings.pick(headings.filled[1:]))) and not has_numbers(grid.below, 0)
    is_under_a_title = any(map(lambda row: PLAYER.match(row.line.text), grid.below[:1]))
    if has_names or has_deals or is_under_a_title:
        are_seats = headings.headed(POINTS) and (
            headings.headed(DATE) or headings.headed(OCCASION) or headings.headed(GAME)
        )
        raise headings.line.error(f"the names go down the side; give --rows {'seats' if are_seats else 'players'}.")


def check_no_doubt(scores: Scores, table_sizes: range, is_over: IsOver) -> None:
    """A total that adds up settles what the numbers alone suggest, but not what a heading or a blank column does."""
    is_settled = scores.table.has_total and len(scores.rows) > 1
    headings = scores.table.headings
    if occasion := _changing_occasion(scores):
        parted = "If a game takes several rows, give each game a file of its own"
        raise headings.line.error(_or_deals(f"{quoted(occasion)} changes from row to row, so {GAMES}. {parted}"))
    if len(scores.names) - 1 in table_sizes:
        doubts = map(partial(_doubt_of_player, scores, is_settled), range(len(scores.names)))
        if doubt := first(filter(None, doubts), None):
            raise headings.line.error(doubt)
    if not is_settled and (found := _doubt_of_rows(scores, is_over)):
        raise found[0].line.error(_or_deals(found[1]))


def odd_column(scores: Scores, seat: int) -> str | None:
    """What is unlike a player in this column's numbers."""
    own = tuple(map(itemgetter(seat), scores.points))
    if len(own) < 2 or not any(own):
        return None
    if all_equal(own):
        return f"has {own[0]} in every row"
    if len(scores.names) > 2 and all(map(lambda row: sum(row) == 2 * row[seat], scores.points)):
        return "is the sum of the others in every row"
    running = map(lambda other: tuple(accumulate(other)), filter(own.__ne__, zip(*scores.points, strict=True)))
    return "is the running total of another column" if len(own) > 2 and own in running else None


def carried_down(scores: Scores) -> tuple[Points, ...]:
    """The rows as running totals, where a blank is no change."""

    def after(before: Points, index: int) -> Points:
        cells = scores.rows[index].pick(scores.columns.players)
        return tuple(map(lambda cell, new, old: new if cell else old, cells, scores.points[index], before))

    return tuple(accumulate(range(1, len(scores.rows)), after, initial=scores.points[0]))


def never_fall(rows: Sequence[Points]) -> bool:
    return rows[0] != rows[-1] and all(map(is_sorted, zip(*rows, strict=True)))


def _or_deals(doubt: str) -> str:
    return f"{doubt}. If each row is a deal of one game, give --rows deals."


def _changing_occasion(scores: Scores) -> str | None:
    headings = scores.table.headings

    def changes(column: int) -> bool:
        cells = filter(None, map(lambda row: row.cell(column), scores.rows))
        return not all_equal(map(lambda cell: cell[:10] if ":" in cell else cell, cells))  # the day, not the hour

    return first(headings.pick(tuple(filter(changes, headings.headed(DATE) + headings.headed(OCCASION)))), None)


def _doubt_of_player(scores: Scores, is_settled: bool, seat: int) -> str | None:
    name, column = scores.names[seat], scores.columns.players[seat]
    is_numbered = scores.table.has_total or any(map(lambda row: any(row.pick(scores.columns.numbering)), scores.rows))
    causes = {
        "has no number in any deal": not has_numbers(scores.rows, column),
        "could be a player or a remark": REMARKS.fullmatch(name),
        "could be a player or a total": TOTAL_OR_NAME.fullmatch(name) or SOMEONES_TOTAL.fullmatch(name),
        "could be a player or the deals' numbers": not is_numbered and could_number_deals(scores.table, column),
    }
    cause = first(filter(causes.get, causes), None if is_settled else odd_column(scores, seat))
    remedy = f"to leave it out, give --ignore {quoted(name)}. If it is someone who played, give --rows deals"
    return cause and f"{quoted(name)} {cause}; {remedy}."


def _doubt_of_rows(scores: Scores, is_over: IsOver) -> tuple[Row, str] | None:
    rows, deals = scores.rows, scores.points
    end = _end(deals, is_over, 0)
    goes_on = end is not None and end < len(deals)
    total = _unlabelled_total(scores, goes_on)
    if total:
        return total, TOTALS
    running = carried_down(scores)
    if never_fall(running) and is_over(1, running[-1]) and not is_over(1, running[0]):
        return rows[-1], RUNNING
    if end is None or not goes_on:
        return None
    are_games = 2 * sum(map(partial(is_over, end), deals)) > len(deals) or scores.table.headings.headed(GAME)
    ends = takewhile(bool, iterate(lambda start: _end(deals, is_over, start) or 0, end))
    steps = tuple(map(lambda row, below: below.line.number - row.line.number, rows, rows[1:]))
    has_gap = steps[end - 1] > min(steps) or (steps[end - 1] > 1 and len(steps) == 1)
    readings = {
        f"{RUNNING}, or if each row is a whole game, --rows games": never_fall(running) and are_games,
        RUNNING: never_fall(running),
        "these could count down; if so, write the points that each player took": _counts_down(running, is_over),
        GAMES: are_games,
        TOTALS: end == len(deals) - 1 and scores.ends_unlabelled and is_over(1, deals[-1]),
        "another game could start here; if so, give each a file of its own": has_gap or len(deals) in ends,
    }
    reading = find(readings.get, readings)
    return (rows[end], f"the game was over by line {rows[end - 1].line.number}, and {reading}") if reading else None


def _end(deals: Sequence[Points], is_over: IsOver, start: int) -> int | None:
    """The index after the last deal of a game that begins at `start`."""
    totals = accumulate(deals[start:], _added)
    return first(compress(count(start + 1), map(is_over, count(1), totals)), None)


def _unlabelled_total(scores: Scores, goes_on: bool) -> Row | None:
    """A row that is the sum of those above or below it. At the foot, one player's may be wrongly added."""
    rows, deals = scores.rows, scores.points
    if len(deals) < 2:
        return None
    above = tuple(accumulate(deals, _added))
    agreed = tuple(compress(deals[-1], map(eq, deals[-1], above[-2])))
    is_near = len(deals) > 2 and len(agreed) >= len(scores.names) - 1 and sum(map(bool, agreed)) >= 2 - goes_on
    if scores.ends_unlabelled and (deals[-1] == above[-2] or is_near):
        return rows[-1]
    inner = compress(rows[2:], map(lambda deal, total: goes_on and deal == total, deals[2:], above[1:]))
    top = rows[:1] if len(deals) > 2 and deals[0] == sums(deals[1:]) else ()
    return find(lambda row: not any(row.pick(scores.columns.numbering)), (*top, *inner))


def _counts_down(rows: Sequence[Points], is_over: IsOver) -> bool:
    """Two falling rows are too few to suggest it, unless nobody starts above the target."""
    return never_fall(rows[::-1]) and (len(rows) > 2 or not is_over(1, tuple(map(lambda left: left - 1, rows[0]))))


def _added(totals: Points, deal: Points) -> Points:
    return tuple(map(add, totals, deal))
