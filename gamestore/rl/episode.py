"""One game in an environment. It keeps the events. Their records and hashes wait until someone asks for them."""

from collections.abc import Mapping
from functools import partial
from operator import attrgetter
from typing import Any

from more_itertools import first_true
from msgspec.structs import replace

from gamestore.core.decider import Events, settled
from gamestore.core.event import Event
from gamestore.game import Encoding, Move, Viewer
from gamestore.library.playthrough import Playthrough
from gamestore.play.audit import AuditedLog
from gamestore.play.creation import Opening
from gamestore.play.decisions import bot_move
from gamestore.play.effects import fresh_opening, now
from gamestore.play.game_stream import decider_for, first_addition
from gamestore.play.position import initial
from gamestore.play.referee import moves
from gamestore.rl.observations import Observation, observation
from gamestore.rl.seating import Seating
from gamestore.sequences import picked, places, until

_answer = attrgetter("answer")


class Episode:
    """It is always run on to a choice of an agent's, or to the end."""

    def __init__(self, seating: Seating, opening: Opening, events: Events = ()) -> None:
        self._seating = seating
        self._opening = opening
        self._events: list[Event] = []
        self._looks: dict[int, tuple[Any, Mapping[int, Move]]] = {}  # views and legal moves, until the next move
        self.position = initial(opening)
        self._game, self._state = self.position.game, self.position.game_state
        assert self._game.encoding
        self._encoding: Encoding[Any] = self._game.encoding
        self._seats = places(opening.created.seats)
        self.next_seat = 0  # the first that is waited for, or 0 at the end
        self._settle(events)
        until(self._bots_rest)

    @classmethod
    def dealt(cls, seating: Seating, seed: int) -> "Episode":
        return cls(seating, fresh_opening(replace(seating.plan, seed=seed)))

    def legal(self, seat: int) -> Mapping[int, Move]:
        """By action. There are none if the seat is not asked."""
        return (self._looks.get(seat) or self._look(seat))[1]

    def observe(self, seat: int) -> Observation:
        view, legal = self._looks.get(seat) or self._look(seat)
        wait = self._encoding.wait
        return observation(self._encoding, view, seat, legal or (() if wait is None else (wait,)))

    def play(self, chosen: tuple[Move, ...]) -> None:
        self._looks = {}
        self._settle(chosen)
        if self._seating.bots:
            until(self._bots_rest)

    def playthrough(self) -> Playthrough:
        """The referee rules on every event again, as it would have in play."""
        addition = first_addition(self._opening, tuple(self._events), now())
        return Playthrough(AuditedLog(addition.records, addition.change.after))

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy or a pickle holds the events, and folds them again."""
        return Episode, (self._seating, self._opening, tuple(self._events))

    def _settle(self, events: Events) -> None:
        batch = settled(decider_for(self._game), self.position, events)
        self._events += batch.events
        self.position, self._state = batch.state, batch.state.game_state
        self.next_seat = self._first_asked()

    def _first_asked(self) -> int:
        return first_true(self._seats, 0, partial(self._game.moves, self._state))

    def _bots_rest(self) -> bool:
        """Move each bot that is waited for. True if none was."""
        position, bots = self.position, self._seating.bots
        chosen = tuple(map(lambda seat: bot_move(position, seat, bots[seat]), filter(partial(moves, position), bots)))
        if chosen:
            self._settle(chosen)
        return not chosen

    def _look(self, seat: int) -> tuple[Any, Mapping[int, Move]]:
        view, choices = self._game.view(self._state, Viewer(seat)), self._game.moves(self._state, seat)
        actions = picked(self._encoding.numbering(view), map(_answer, choices))
        self._looks[seat] = look = view, dict(zip(actions, choices, strict=True))
        return look
