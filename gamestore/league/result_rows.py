"""A game as rows for a spreadsheet: one for each seat, for each seat's deal, or for each choice."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import accumulate, chain, count, pairwise, repeat, starmap
from operator import add, sub
from typing import Literal, TypeAlias

from msgspec import Struct

from gamestore.files.spreadsheets import Row
from gamestore.game import Move, Names
from gamestore.play.audit import AuditedLog
from gamestore.play.position import is_shared
from gamestore.play.referee import moves
from gamestore.play.replay import Transition, as_change, in_force
from gamestore.play.support import rules_for
from gamestore.play.views.summary import Summary
from gamestore.sequences import places

Per: TypeAlias = Literal["seat", "deal", "choice"]

OF_A_SEAT = ("game_id", "name", "game", "rules", "league", "date", "status", "labels", "players", "seat", "player")
COLUMNS: Mapping[Per, tuple[str, ...]] = {
    "seat": (*OF_A_SEAT, "played_as", "points", "rank", "win"),
    "deal": (*OF_A_SEAT, "deal", "points", "total"),
    "choice": (*OF_A_SEAT, "deal", "turn", "seq", "ask", "choice", "legal_moves", "total"),
}


class Heading(Struct, frozen=True):
    """A game, with what its log does not say."""

    game: Summary
    date: str
    players: Names  # as they count now
    league: str | None  # as first spelled

    def cells(self) -> tuple[Row, ...]:
        """What every row of each seat starts with."""
        game = self.game
        rules = rules_for(game.game, game.rules_version, game.options)
        named = (game.id, game.name, game.game, rules.variant(rules.with_defaults(game.options)), self.league)
        shared = (*named, self.date, game.status, " ".join(game.labels), len(game.seats))
        return tuple(map(lambda seat, player: (*shared, seat, player), count(1), self.players))


def per_seat(heading: Heading) -> Iterator[Row]:
    game = heading.game

    def row(start: Row, seat: int) -> Row:
        place = (game.rank(seat), game.win(seat)) if game.status == "finished" else (None, None)
        return *start, game.seats[seat - 1], game.scores[seat - 1], *place

    return map(row, heading.cells(), places(game.seats))


def per_deal(heading: Heading, log: AuditedLog) -> Iterator[Row]:
    starts = heading.cells()

    def rows(deal: int, totals: tuple[tuple[int, ...], tuple[int, ...]]) -> Iterator[Row]:
        before, after = totals
        return map(lambda start, *cells: (*start, *cells), starts, repeat(deal), map(sub, after, before), after)

    return chain.from_iterable(starmap(rows, enumerate(pairwise(((0,) * len(starts), *_totals(log))), 1)))


def per_choice(heading: Heading, log: AuditedLog) -> Iterator[Row]:
    """Until a game ends, its face-down choices are left out."""
    hidden = () if log.position.ended else log.position.game.secret_asks

    def is_shown(transition: Transition) -> bool:
        move = transition.event
        return isinstance(move, Move) and not is_shared(move) and move.ask not in hidden

    return map(partial(_choice, heading.cells()), filter(is_shown, in_force(as_change(log))))


def _totals(log: AuditedLog) -> tuple[tuple[int, ...], ...]:
    """The scores after each deal. A correction counts in the deal that it corrects, whenever it was made."""
    if log.position.game.is_reported:
        return tuple(accumulate(log.position.game_state.deals, lambda total, deal: tuple(map(add, total, deal))))
    outcomes = map(lambda transition: transition.after.outcome, in_force(as_change(log)))
    dealt = filter(lambda outcome: outcome.deals, outcomes)
    return tuple(dict(map(lambda outcome: (outcome.deals, outcome.scores), dealt)).values())


def _choice(starts: tuple[Row, ...], transition: Transition) -> Row:
    move, outcome = transition.event, transition.before.outcome
    assert isinstance(move, Move)
    when = (outcome.deals, transition.turn, transition.seq)
    legal_moves = len(moves(transition.before, move.seat))
    return *starts[move.seat - 1], *when, move.ask, move.answer, legal_moves, outcome.scores[move.seat - 1]
