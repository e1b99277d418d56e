"""Who made their own moves, in a served game."""

from itertools import compress
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from gamestore.sequences import places, put


class Attendance(Struct, frozen=True, gc=False):
    """For each seat. A random word is not counted as a move."""

    moves: tuple[int, ...]
    missed: tuple[int, ...]  # how many of those moves the timer or a stand-in made

    @classmethod
    def of(cls, players: int) -> Self:
        return cls((0,) * players, (0,) * players)

    def moved(self, seat: int) -> Self:
        return replace(self, moves=put(self.moves, seat, self.moves[seat - 1] + 1))

    def missed_one(self, seat: int) -> Self:
        return replace(self, missed=put(self.missed, seat, self.missed[seat - 1] + 1))

    def own_moves(self, seat: int) -> int:
        return self.moves[seat - 1] - self.missed[seat - 1]

    @property
    def absent(self) -> tuple[int, ...]:
        """The seats for which the timer or a stand-in made at least half of the moves."""
        missed_some = compress(places(self.missed), self.missed)
        return tuple(filter(lambda seat: self.missed[seat - 1] >= self.own_moves(seat), missed_some))
