"""What follows from a gathering's state: the next game's plan, and the running score."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import chain, count, filterfalse
from typing import NamedTuple

from more_itertools import first, map_reduce
from msgspec import Struct
from msgspec.structs import replace

from gamestore.game import Names
from gamestore.gathering.state import Chair, Gathering, Round
from gamestore.play.creation import Plan
from gamestore.play.names import LONGEST_NAME, distinct, player_key
from gamestore.sequences import among, places


class Tally(Struct, frozen=True):
    """One player's line in the running score."""

    name: str
    games: int
    wins: int
    points: int


class _Line(NamedTuple):
    player: str | int  # what tells them from the others: a person's name, or a bot's chair
    result: Tally


def latest_plan(state: Gathering) -> Plan:
    """For the game that has just started. A seed or deck would deal the same cards again, so only the first has one."""
    number, started = len(state.rounds), state.rounds[-1]
    plan = replace(state.terms.plan, id=started.game, seats=_names(started.chairs))
    if number == 1:
        return plan
    suffix = f" {number}"
    return replace(plan, name=plan.name and plan.name[: LONGEST_NAME - len(suffix)] + suffix, seed=None, decks=())


def running_score(state: Gathering, most_wins: bool) -> tuple[Tally, ...]:
    """Best first: by wins, then by points a game. Someone who leaves and comes back goes on with their line."""
    lines = chain.from_iterable(map(_lines, state.rounds))
    by_player = map_reduce(lines, lambda line: line.player, lambda line: line.result, _total)
    labels = bot_labels(state)

    def labelled(player: str | int, tally: Tally) -> Tally:
        return tally if isinstance(player, str) else replace(tally, name=labels[player])

    totals = map(labelled, by_player, by_player.values())
    sign = -1 if most_wins else 1
    return tuple(sorted(totals, key=lambda tally: (-tally.wins, sign * tally.points / tally.games)))


def bot_labels(state: Gathering) -> dict[int, str]:
    """By chair. Like bots are told apart by seats, which move up, so each keeps its name from its first game."""
    seatings = map(lambda played: played.chairs, state.rounds)
    seats = chain.from_iterable(map(lambda chairs: zip(chairs, distinct(_names(chairs)), strict=True), seatings))
    return reduce(_with_label, seats, {})


def _with_label(labels: dict[int, str], seated: tuple[Chair, str]) -> dict[int, str]:
    chair, label = seated
    if chair.digest or chair.id in labels:
        return labels
    spares = map(lambda number: f"{chair.name}#{number}", count(2))
    return {**labels, chair.id: first(filterfalse(among(labels.values()), chain((label,), spares)))}


def _names(chairs: Sequence[Chair]) -> Names:
    return tuple(map(lambda chair: chair.name, chairs))


def _lines(played: Round) -> Iterator[_Line]:
    ended = played.ended
    if ended is None or not ended.winners:
        return iter(())

    def line(seat: int, chair: Chair, label: str, points: int) -> _Line:
        player = player_key(chair.name) if chair.digest else chair.id
        return _Line(player, Tally(label, 1, int(seat in ended.winners), points))

    return map(line, places(played.chairs), played.chairs, distinct(_names(played.chairs)), ended.scores)


def _total(results: Sequence[Tally]) -> Tally:
    wins, points = sum(map(lambda one: one.wins, results)), sum(map(lambda one: one.points, results))
    return Tally(results[-1].name, len(results), wins, points)
