"""What every episode of one environment shares: the game, its options, and who sits where."""

from collections.abc import Mapping, Sequence
from typing import Any, Self, TypeAlias

from msgspec import Struct

from gamestore.errors import InputError
from gamestore.game import AnyGame, Encoding, Options
from gamestore.games import game_named
from gamestore.library.arguments import between, checked, text
from gamestore.play.creation import Plan
from gamestore.play.effects import fresh_opening
from gamestore.play.names import BOT, as_bot
from gamestore.rl.observations import encoding_of
from gamestore.sequences import keyed
from gamestore.text import listed, quoted

Opponents: TypeAlias = str | Sequence[str] | Mapping[int, str]


class Seating(Struct, frozen=True):
    plan: Plan
    agents: dict[str, int]  # each one's seat
    bots: dict[int, str]  # each one's name in the game's `bots`, by seat

    @property
    def encoding(self) -> Encoding[Any]:
        return encoding_of(self.plan.game, self.plan.options)

    @classmethod
    def of(cls, kind: str, players: int, opponents: Opponents, options: Options) -> Self:
        encoding_of(text("game's kind", kind), options)
        game = game_named(kind)
        seats = range(1, between("players", players, game.players[-1]) + 1)
        named = _by_seat(opponents, seats)
        if not set(named) < set(seats):
            raise InputError(f"The opponents must sit in seats 1 to {len(seats)}, and leave one of them for an agent.")
        bots = keyed(lambda seat: _built_in(game, named[seat]), sorted(named))
        names = tuple(map(lambda seat: BOT + bots[seat] if seat in bots else f"player_{seat - 1}", seats))
        plan = checked(Plan, game=kind, seats=names, options=options, simulated=True)
        fresh_opening(plan)  # so that a bad option is refused now, and not at the first reset
        return cls(plan, dict(filter(lambda sat: sat[1] not in bots, zip(names, seats, strict=True))), bots)


def _by_seat(opponents: Opponents, seats: range) -> Mapping[int, str]:
    match opponents:
        case str():
            return dict.fromkeys(seats[1:], opponents)
        case Mapping():
            return opponents
        case Sequence():
            return dict(enumerate(opponents, seats.stop - len(opponents)))
    raise InputError("The opponents are a bot's name, a list of names, or names by seat.")


def _built_in(game: AnyGame, opponent: str) -> str:
    name = text("bot's name", opponent).removeprefix(BOT)
    if name not in game.bots:
        raise InputError(f"There is no {quoted(opponent)}; choose {listed(map(as_bot, game.bots), 'or')}.")
    return name
