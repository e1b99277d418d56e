"""What the server tells a game's listeners. Whatever is public is made once, and shared."""

from collections.abc import Iterable
from functools import cached_property
from itertools import compress, pairwise, repeat, starmap
from operator import ne
from typing import Any, Self

from msgspec import Raw, Struct, json
from msgspec.structs import astuple, replace

from gamestore.core.receipts import receipt
from gamestore.game import PUBLIC, AnyGame, Move, Viewer
from gamestore.play.game_stream import GameStream
from gamestore.play.names import HOST
from gamestore.play.position import is_shared
from gamestore.play.referee import moves, question_id, waiting_for
from gamestore.play.replay import Transition
from gamestore.play.views.narration import narrate
from gamestore.play.views.visibility import Question, fields, live_viewer, overview, question
from gamestore.sequences import indexed
from gamestore.web.protocol.messages import Chosen, Hello, State, Step

encode = json.Encoder().encode


class Detail(Struct, frozen=True):
    """How much a listener wants with each change."""

    views: bool = True  # after each step, for animation
    words: bool = True  # the narration and the prompt
    chosen: bool = False  # `chosen` in place of `state`, where that will do
    changes: bool = False  # `chosen` for its own choices too, and only what changed from one step's view to the next

    @classmethod
    def asked_by(cls, hello: Hello, game: AnyGame) -> Self:
        is_drawn = game.name in hello.draws and not game.is_reported  # a score sheet has no cards to draw
        changes = hello.changes and is_drawn
        return cls(views=not hello.brief, words=not is_drawn, chosen=hello.brief or hello.changes, changes=changes)


class Update:
    """Some transitions, and the game after them."""

    def __init__(self, stream: GameStream, transitions: Iterable[Transition], seconds_left: float | None) -> None:
        self._stream = stream
        self._transitions = tuple(transitions)
        self._seconds_left = seconds_left
        self._waiting_for = waiting_for(stream.state)
        self._choosers = _secret_choosers(self._transitions)
        self._steps_by_detail: dict[Detail, Raw] = {}

    def state(self, role: int | None, detail: Detail, asked_before: Question | None = None) -> State:
        """`role` is a seat, `HOST`, or None for a spectator."""
        stream, seat = self._stream, role or None
        return State(
            seq=stream.last.seq,
            seat=seat,
            host=role == HOST,
            game=self._game,
            view=stream.state.view(live_viewer(stream.state, seat)),
            question=self._question(seat, detail, asked_before) if seat and seat in self._waiting_for else None,
            steps=self._steps(detail),
            seconds_left=self._seconds_left,
            receipt=str(receipt(stream)) if stream.state.ended else None,
        )

    def is_only_others_choosing(self, role: int | None, asked_before: Question | None) -> bool:
        """If so, all that has changed for this listener is public, and `chosen` says it."""
        is_asked_as_before = (role in self._waiting_for) == (asked_before is not None)
        return bool(self._choosers) and role not in self._choosers and is_asked_as_before

    def has_chosen_and_waits(self, role: int | None) -> bool:
        return role in self._choosers and role not in self._waiting_for

    @cached_property
    def chosen(self) -> bytes:
        return self.chosen_as(PUBLIC)

    def chosen_as(self, viewer: Viewer) -> bytes:
        """A secret choice has neither words nor a view of its own, so this suits any detail."""
        last = self._stream.last
        game = {"events": last.seq, "updated_at": last.at, "waiting_for": self._waiting_for}
        view = _changed_fields(self._transitions[0].before.view(viewer), self._stream.state.view(viewer))
        return encode(Chosen(last.seq, game, view, self._steps(BARE), self._seconds_left))

    @cached_property
    def _game(self) -> Raw:
        return Raw(encode(overview(self._stream)))

    def _steps(self, detail: Detail) -> Raw:
        wanted = BARE if self._choosers else detail
        if wanted not in self._steps_by_detail:
            steps = tuple(map(public_step, self._transitions, repeat(wanted)))
            self._steps_by_detail[wanted] = Raw(encode(_with_changes_only(steps) if wanted.changes else steps))
        return self._steps_by_detail[wanted]

    def _question(self, seat: int, detail: Detail, asked_before: Question | None) -> Question | None:
        """An open question stays the same while the other seats choose, so it is worded once."""
        position = self._stream.state
        if asked_before and asked_before.id == question_id(position, moves(position, seat)[0]):
            return asked_before
        return question(position, seat, worded=detail.words)


FULL, BARE = Detail(), Detail(views=False, words=False)


def public_step(transition: Transition, detail: Detail = FULL) -> Step:
    event, after = transition.event, transition.after
    has_view = detail.views and not (isinstance(event, Move) or is_shared(event))
    has_words = detail.words or is_shared(event)
    return Step(
        seq=transition.seq,
        type=event.type,
        data=dict(fields(after, event, PUBLIC)),
        lines=narrate(transition) if has_words else (),
        view=after.view(PUBLIC) if has_view else None,
    )


def _secret_choosers(transitions: tuple[Transition, ...]) -> frozenset[int]:
    """The seats that moved, if every event is a secret choice."""

    def chooser(transition: Transition) -> int:
        move = transition.event
        return move.seat if isinstance(move, Move) and move.ask in transition.after.game.secret_asks else 0

    seats = frozenset(map(chooser, transitions))
    return frozenset() if 0 in seats else seats


def _with_changes_only(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    """The first view stays whole, and each later one keeps the fields that differ from the one before."""
    with_views = tuple(filter(lambda step: step.view, steps))
    shortened = indexed(lambda step: step.seq, starmap(_since, pairwise(with_views)))
    return tuple(map(lambda step: shortened.get(step.seq, step), steps))


def _since(earlier: Step, step: Step) -> Step:
    return replace(step, view=_changed_fields(earlier.view, step.view))


def _changed_fields(before: Any, after: Any) -> dict[str, Any]:
    values = astuple(after)
    return dict(compress(zip(after.__struct_fields__, values, strict=True), map(ne, astuple(before), values)))
