"""Who made their own moves, in a game with a turn timer."""

from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from gamestore.sequences import places, put


class Attendance(Struct, frozen=True, gc=False):
    """For each seat. A random word is not counted as a move."""

    moves: tuple[int, ...]
    timeouts: tuple[int, ...]  # how many of those moves the timer made

    @classmethod
    def of(cls, players: int) -> Self:
        return cls((0,) * players, (0,) * players)

    def moved(self, seat: int) -> Self:
        return replace(self, moves=put(self.moves, seat, self.moves[seat - 1] + 1))

    def timed_out(self, seat: int) -> Self:
        return replace(self, timeouts=put(self.timeouts, seat, self.timeouts[seat - 1] + 1))

    def own_moves(self, seat: int) -> int:
        return self.moves[seat - 1] - self.timeouts[seat - 1]

    @property
    def absent(self) -> tuple[int, ...]:
        """The seats for which the timer made at least half of the moves."""
        return tuple(filter(lambda seat: self.timeouts[seat - 1] >= max(self.own_moves(seat), 1), places(self.moves)))
