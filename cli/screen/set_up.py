"""The next game, as the home screen offers it. The database is its memory: it starts as the last game was."""

from collections.abc import Sequence
from itertools import filterfalse
from typing import Self

from more_itertools import first, ilen
from msgspec import Struct
from msgspec.structs import replace

from gamestore.game import AnyGame, Names, Option, Options, OptionValue
from gamestore.games import GAMES
from gamestore.play.creation import Plan
from gamestore.play.names import BOT, is_bot
from gamestore.play.views.summary import Summary
from gamestore.sequences import among, find, keyed
from gamestore.study.levels import LEVELS

NOT_SET_UP_HERE = {"imported", "reported", "simulated", "forked"}


class SetUp(Struct, frozen=True):
    names: str = "Player 1"  # as typed, with commas between the people at this keyboard
    kind: str = "take5"
    players: int = 4
    level: str = LEVELS[0]
    options: Options = {}

    @classmethod
    def remembered(cls, newest_first: Sequence[Summary]) -> Self:
        game = find(_was_set_up_here, newest_first)
        if game is None:
            return cls()
        levels = map(lambda player: player.removeprefix(BOT), filter(is_bot, game.seats))
        level = first(filter(among(LEVELS), levels), LEVELS[0])
        named = find(lambda one: _was_set_up_here(one) and one.seats != GAMES[one.game].default_seats, newest_first)
        names = ", ".join(filterfalse(is_bot, named.seats)) if named else cls().names
        return cls(names, game.game, len(game.seats), level, game.options)

    @property
    def game(self) -> AnyGame:
        return GAMES[self.kind]

    @property
    def people(self) -> Names:
        return tuple(filter(None, map(str.strip, self.names.split(",")))) or (SetUp().names,)

    @property
    def levels(self) -> Names:
        return tuple(filter(among(self.game.bots), LEVELS)) or tuple(self.game.bots)

    @property
    def bot(self) -> str:
        return self.level if self.level in self.levels else self.levels[0]

    @property
    def seats(self) -> Names:
        players = min(max(self.players, self.game.players[0]), self.game.players[-1])
        return self.people + (BOT + self.bot,) * (players - len(self.people))

    @property
    def choices(self) -> tuple[Option, ...]:
        return tuple(filter(lambda option: option.choices, self.game.options))

    @property
    def switches(self) -> tuple[Option, ...]:
        return tuple(filter(lambda option: not (option.choices or option.most), self.game.options))

    def chosen(self, option: Option) -> OptionValue:
        return self.game.with_defaults(self.options).get(option.name, first(option.choices, False))

    def with_choice(self, option: Option, value: OptionValue) -> Self:
        """The numbers go back to their defaults, which may depend on this option."""
        names = map(lambda known: known.name, (*self.choices, *self.switches))
        kept = keyed(lambda name: self.options[name], filter(among(self.options), names))
        return replace(self, options={**kept, option.name: value})

    def plan(self) -> Plan:
        return Plan(game=self.kind, seats=self.seats, options=self.options)


def with_remembered_name(plan: Plan, newest_first: Sequence[Summary]) -> Plan:
    """A game's default seats, with the usual player's name, if both are one person."""
    seats, people = GAMES[plan.game].default_seats, SetUp.remembered(newest_first).people
    if plan.seats or len(people) != 1 or ilen(filterfalse(is_bot, seats)) != 1:
        return plan
    return replace(plan, seats=tuple(map(lambda player: player if is_bot(player) else people[0], seats)))


def _was_set_up_here(game: Summary) -> bool:
    return game.game in GAMES and NOT_SET_UP_HERE.isdisjoint(game.labels) and not all(map(is_bot, game.seats))
