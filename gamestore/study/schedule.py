"""Who sits where in a simulation.

A round has one game for each entrant, all on the same deals. The entrants stand in a ring, and each game seats the
next stretch of it, so in a round every entrant plays every seat once.
"""

import secrets
from math import ceil
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from gamestore.errors import InputError
from gamestore.game import Names
from gamestore.games import game_named
from gamestore.play.creation import LARGEST_SEED, Plan
from gamestore.play.names import BOT, is_bot
from gamestore.play.shuffle import seeded_secret
from gamestore.sequences import places
from gamestore.text import counted

MOST_GAMES = 1_000_000
MOST_ENTRANTS = 100


class Fixture(Struct, frozen=True):
    """One game of a simulation."""

    round: int
    seed: int
    entrants: tuple[int, ...]  # for each seat, a place in the simulation's list
    seats: Names


class Simulation(Struct, frozen=True):
    plan: Plan  # with its seed, and every entrant as its seats
    games: int
    players: int  # in each game
    keep_logs: bool = False

    @classmethod
    def of(cls, plan: Plan, games: int, keep_logs: bool = False, players: int | None = None) -> Self:
        """The default entrants are the game's own seats, with random bots for its people."""
        game = game_named(plan.game)
        usual = tuple(map(_as_bot, game.default_seats))
        entrants = usual if plan.seats is None else plan.seats
        if players is None:
            players = len(usual if len(entrants) > game.players[-1] else entrants)
        if players > len(entrants):
            raise InputError(f"Games of {players} need at least {players} bots, not {len(entrants)}; list more seats.")
        if len(entrants) > MOST_ENTRANTS:
            raise InputError(f"A tournament takes up to {counted(MOST_ENTRANTS, 'bot')}, not {len(entrants):,}.")
        seed = secrets.randbelow(10**9) if plan.seed is None else plan.seed
        made = cls(replace(plan, seats=entrants, seed=seed), games, players, keep_logs)
        return replace(made, games=ceil(games / len(entrants)) * len(entrants)) if made.is_tournament else made

    @property
    def seats(self) -> Names:
        return self.plan.seats or ()

    @property
    def is_tournament(self) -> bool:
        """Some entrants sit out of each game."""
        return self.players < len(self.seats)

    def comparable(self, games: int) -> int:
        """How many of the first games give every entrant the same deals."""
        return games - games % len(self.seats) if self.is_tournament else games

    def fixture(self, number: int) -> Fixture:
        """The game after `number` others. It depends on nothing else but the seed."""
        rounds, shift = divmod(number, len(self.seats))
        secret = seeded_secret(f"{self.plan.seed} {rounds}")
        ring = self._ring(secret)
        entrants = (ring[shift:] + ring[:shift])[: self.players]
        seats = tuple(map(lambda entrant: self.seats[entrant - 1], entrants))
        return Fixture(rounds + 1, int(secret, 16) % LARGEST_SEED, entrants, seats)

    def _ring(self, secret: str) -> tuple[int, ...]:
        """Only neighbours meet, so a tournament draws a new ring for each round."""
        if not self.is_tournament:
            return tuple(places(self.seats))
        return tuple(sorted(places(self.seats), key=lambda entrant: seeded_secret(f"{secret} {entrant}")))


def _as_bot(player: str) -> str:
    return player if is_bot(player) else f"{BOT}random"
