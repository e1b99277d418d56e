"""What the server tells a game's listeners."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from msgspec import Raw, json
from msgspec.structs import asdict

from gamestore.game import PUBLIC, Move
from gamestore.gameplay import replay
from gamestore.gameplay.game_stream import GameStream
from gamestore.gameplay.position import is_shared
from gamestore.gameplay.referee import moves, question_id, waiting_for
from gamestore.projections.narration import narrate
from gamestore.projections.receipts import receipt
from gamestore.projections.visibility import Question, fields, live_viewer, overview, question
from gamestore.protocol.links import HOST
from gamestore.protocol.messages import Chosen, State, Step

encode = json.Encoder().encode


class Update:
    """Some steps, and the game after them. What listeners share is worked out once, if any of them needs it."""

    def __init__(self, stream: GameStream, steps: Iterable[replay.Transition], seconds_left: float | None) -> None:
        self._stream = stream
        self._steps = tuple(steps)
        self._seconds_left = seconds_left
        self._waiting_for = waiting_for(stream.state)
        self._choosers = _secret_choosers(self._steps)

    def state(self, role: int | None, brief: bool, asked_before: Question | None = None) -> State:
        """`role` is a seat, `HOST`, or None for a spectator."""
        stream, seat = self._stream, role or None
        return State(
            seq=stream.last.seq,
            seat=seat,
            host=role == HOST,
            game=self._game,
            view=stream.state.view(live_viewer(stream.state, seat)),
            question=self._question(seat, asked_before) if seat and seat in self._waiting_for else None,
            steps=self._brief_steps if brief else self._full_steps,
            seconds_left=self._seconds_left,
            receipt=str(receipt(stream)) if stream.state.ended else None,
        )

    def is_only_others_choosing(self, role: int | None, asked_before: Question | None) -> bool:
        """If so, all that has changed for this listener is public, and `chosen` says it."""
        is_asked_as_before = (role in self._waiting_for) == (asked_before is not None)
        return bool(self._choosers) and role not in self._choosers and is_asked_as_before

    @cached_property
    def chosen(self) -> bytes:
        last = self._stream.last
        game = {"events": last.seq, "updated_at": last.at, "waiting_for": self._waiting_for}
        view = _changed_fields(self._steps[0].before.view(PUBLIC), self._stream.state.view(PUBLIC))
        return encode(Chosen(last.seq, game, view, self._brief_steps, self._seconds_left))

    @cached_property
    def _game(self) -> Raw:
        return Raw(encode(overview(self._stream)))

    @cached_property
    def _full_steps(self) -> Raw:
        return Raw(encode(tuple(map(public_step, self._steps))))

    @cached_property
    def _brief_steps(self) -> Raw:
        return Raw(encode(tuple(map(_step, self._steps))))

    def _question(self, seat: int, asked_before: Question | None) -> Question | None:
        """An open question stays the same while the other seats choose, so it is worded once."""
        position = self._stream.state
        if asked_before and asked_before.id == question_id(position, moves(position, seat)[0]):
            return asked_before
        return question(position, seat)


def public_step(step: replay.Transition) -> Step:
    changes_view = not (isinstance(step.event, Move) or is_shared(step.event))
    return _step(step, step.after.view(PUBLIC) if changes_view else None)


def _step(step: replay.Transition, view: object = None) -> Step:
    return Step(step.seq, step.event.type, dict(fields(step.after, step.event, PUBLIC)), narrate(step), view)


def _secret_choosers(steps: tuple[replay.Transition, ...]) -> frozenset[int]:
    """The seats that moved, if every step is a secret choice."""

    def chooser(step: replay.Transition) -> int:
        move = step.event
        return move.seat if isinstance(move, Move) and move.ask in step.after.game.secret_asks else 0

    seats = frozenset(map(chooser, steps))
    return frozenset() if 0 in seats else seats


def _changed_fields(before: Any, after: Any) -> dict[str, Any]:
    old = asdict(before)
    return dict(filter(lambda field: field not in old.items(), asdict(after).items()))
