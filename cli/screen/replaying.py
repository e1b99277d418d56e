"""A replay from a log: the board is the fold of the events beside it, up to the one that is marked."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import accumulate, chain, count

from msgspec import json
from rich.text import Text

from gamestore.errors import InputError
from gamestore.game import Lines, Viewer
from gamestore.history.perspective import Perspective
from gamestore.play.decisions import check_is_dealt_here
from gamestore.play.events import MoveTakenBack
from gamestore.play.position import Position, initial
from gamestore.play.replay import Transition, Turn, turns
from gamestore.play.views.narration import narrate
from gamestore.play.views.visibility import fields
from gamestore.play.views.voids import void_notice
from gamestore.sequences import places
from gamestore.study.choices import Effort, Ranking
from gamestore.study.review import Review
from gamestore.text import printable

from ..backend.interface import Backend, ViewRequest
from ..study import verdicts
from ..study.commentary import Commentary
from . import evidence
from .boards import board_for
from .boards.board import RECENT, Scene
from .drawing import BLANK, Block, Room, beside, cell, clickable, prose
from .page import Key, Picture, Sheet
from .pager import PACE, Pager
from .scenes import step_of

BOARD_WIDTH = 50
HELP = (
    "The board is not stored. It is worked out from the events beside it, up to the one that is marked.",
    "",
    "  → n Space    the next turn            ← b p    the turn before",
    "  .            the next event           ,        the event before",
    "  17 Enter     jump to turn 17          Home End the first and last turns",
    "  a            play by itself           ↑ ↓      scroll",
    "  v            the next seat's view     l        the ledger of points",
    "  r            the review, on or off    m M      next and previous mistake",
    "  c            the audit and receipt    f        play on from this turn",
)


class Replaying(Pager):
    def __init__(
        self,
        backend: Backend,
        seen: Perspective,
        play_on: Callable[[int], object],
        span: tuple[int, int | None] = (0, None),
        delay: float = PACE,
        review: Review | None = None,
    ) -> None:
        log, (start, end) = seen.log, span
        played = tuple(turns(log))
        if played[0].number:  # a game without cards has no event in turn 0
            played = (Turn(0, (), initial(log.opening)), *played)
        shown = range(start, len(played) if end is None else min(len(played), end + 1))
        step = "line" if log.position.game.is_reported else "turn"
        super().__init__(log.ref.name, shown, log.position.outcome.turns, delay, step)
        self._backend, self._seen, self._fork = backend, seen, play_on
        self._transitions = tuple(chain.from_iterable(map(lambda turn: turn.transitions, played)))
        self._ends = tuple(accumulate(map(lambda turn: len(turn.transitions), played)))
        self._folded = self._ends[start]  # how many events the board is made from
        self._viewer = seen.viewer
        self._commentary = Commentary(log.position, review) if review else None
        self._is_reviewed = review is not None
        self._progress = ""

    def go_to(self, turn: int) -> None:
        super().go_to(turn)
        self._folded = self._ends[self.turn]

    def go_forward(self) -> None:
        """To the end of this turn, from within it."""
        self.go_to(bisect_right(self._ends, self._folded))

    def choose(self, choice: str) -> None:
        self._fold_to(int(choice))

    def keys(self) -> tuple[Key, ...]:
        back, forward, auto, leave = super().keys()
        step_back, step = partial(self._fold_to, self._folded - 1), partial(self._fold_to, self._folded + 1)
        return (
            back._replace(label=""),
            forward._replace(label="turn"),
            auto._replace(label=""),
            Key(",", "", step_back),
            Key(".", "event", step),
            Key("m", "mistake" * self._is_reviewed, partial(self._to_mistake, backwards=False)),
            Key("M", "", partial(self._to_mistake, backwards=True)),
            Key("v", "view" * (not self._is_reviewed), self._next_view),
            Key("l", "ledger" * (not self._is_reviewed), lambda: self.open(evidence.ledger_sheet(self._seen.log))),
            Key("c", "audit", lambda: self.open(evidence.audit_sheet(self._backend, self._seen.log))),
            Key("r", "board" if self._is_reviewed else "review", self.toggle_review),
            Key("f", "play on", partial(self._fork, self.turn)),
            Key("?", "keys", lambda: self.open(Sheet("Replay", HELP))),
            leave,
        )

    def picture(self, room: Room) -> Picture:
        names, viewer = self._position.names, self._viewer
        whose = f"seat {viewer.seat}" if viewer.seat else "every card" if viewer.everything else "public view"
        status = self.jump or Text(printable(self._progress or "".join(void_notice(self._seen.void_reason))), "bold")
        seq = self._transitions[self._folded - 1].seq if self._folded else 2
        corner = f"{whose} · event {seq} of {self._seen.log.stream.last.seq}"
        paint = verdicts.with_grades(self._position.game.wording.paint)
        drawer = board_for(self._position.game)
        account = self._told(drawer.account)
        reviewed = self._commentary.around(self.turn, account) if self._commentary and self._is_reviewed else account
        if reviewed != account:  # a turn in which nobody had a choice keeps its board
            return Picture(self.heading, prose(reviewed, room.width, paint), status, "review")
        recent = self._transitions[max(self._folded - RECENT, 0) : self._folded]
        scene = Scene(names, self._position.view(viewer), tuple(map(step_of, recent)))
        board_room = Room(max(BOARD_WIDTH, min(room.width - 45, 70)), room.height - 3)
        board = tuple(map(partial(cell, width=board_room.width), drawer.draw(scene, board_room)))
        told = self._told(drawer.story)
        log = self._log(Room(max(room.width - board_room.width - 1, 12), max(len(board), room.height - 5)))
        return Picture(self.heading, (*beside(board, log, gap=1), *prose(told, room.width, paint)), status, corner)

    def toggle_review(self) -> None:
        self._is_reviewed = not self._is_reviewed
        if self._commentary or self._progress:
            return
        self._is_reviewed, log = False, self._seen.log
        check_is_dealt_here(log.position)
        if log.position.game.appraise is None:
            raise InputError(f"{log.position.game.wording.title} has no expert to review it.")
        allowed = ViewRequest("", self._viewer.seat, self._viewer.everything).seats_to_review(log)
        seats, effort = verdicts.readers(allowed, log.position.created.seats), Effort(progress=self._counting)
        self._is_reviewed, self._progress = True, "Reviewing…"
        self.in_background(lambda: self.call_later(self._reviewed, self._backend.review(log, seats, effort)))

    @property
    def _position(self) -> Position:
        return self._transitions[self._folded - 1].after if self._folded else initial(self._seen.log.opening)

    def _told(self, tell: Callable[[Scene], Lines]) -> Lines:
        """This turn so far, without the lines that only draw the position."""
        so_far = self._transitions[self._ends[self.turn - 1] if self.turn else 0 : self._folded]
        position = self._position
        scene = Scene(position.names, position.view(self._viewer), tuple(map(step_of, so_far)))
        ending = filter(lambda transition: transition.after.ended and not transition.before.ended, so_far)
        return *tell(scene), *map(lambda transition: narrate(transition)[-1], ending)

    def _log(self, room: Room) -> Block:
        """The events around the marked one, and that one in full."""
        marked = self._transitions[max(self._folded - 1, 0) : self._folded]
        in_full = prose(tuple(map(self._in_full, marked)), room.width - 2)[:3]
        rows = room.height - 4
        start = max(min(self._folded - rows + 2, len(self._transitions) - rows), 0)

        def line(folded: int, transition: Transition) -> Text:
            style = "reverse" if folded == self._folded else "dim" if folded > self._folded else ""
            values = map(lambda field: field.partition("=")[2], self._fields(transition))
            text = f"{transition.seq:>3} {transition.event.type} {' '.join(values)}"
            return clickable((cell(text, room.width - 2, style),), choice=str(folded))[0]

        listed = tuple(map(line, count(start + 1), self._transitions[start : start + rows]))
        lines = (*listed, BLANK, *map(partial(cell, width=room.width - 2), in_full))
        return beside((Text("│", "dim"),) * room.height, lines, gap=1)

    def _in_full(self, transition: Transition) -> str:
        if isinstance(transition.event, MoveTakenBack):  # which explains the gap in the numbers
            return f"Undoes all since event {transition.event.since}. Those events stay stored."
        return " ".join(self._fields(transition))

    def _fields(self, transition: Transition) -> Iterator[str]:
        shown = fields(transition.after, transition.event, self._viewer)
        return map(lambda name: f"{name}={json.encode(shown[name]).decode()}".replace('"', ""), shown)

    def _fold_to(self, events: int) -> None:
        earliest = self._ends[self.turns[0] - 1] + 1 if self.turns[0] else 0
        self._folded = min(max(events, earliest), self._ends[self.turns[-1]])
        self.turn = bisect_left(self._ends, self._folded)

    def _next_view(self) -> None:
        seen = self._seen
        if not (seen.log.position.ended or seen.viewer.everything):
            raise InputError("The hands stay hidden until this game ends; replay it with --as SEAT or --reveal.")
        viewers = (Viewer(everything=True), *map(Viewer, places(seen.log.position.names)), Viewer())
        self._viewer = viewers[(viewers.index(self._viewer) + 1) % len(viewers) if self._viewer in viewers else 0]

    def _counting(self, rankings: Iterable[Ranking], total: int) -> Iterable[Ranking]:
        def counted(done: int, ranking: Ranking) -> Ranking:
            self._progress = f"Reviewing: {done} of {total} choices…"
            self.call_later(self.redraw)
            return ranking

        return map(counted, count(1), rankings)

    def _reviewed(self, review: Review) -> None:
        self._commentary, self._progress = Commentary(self._seen.log.position, review), ""
        self.redraw()

    def _to_mistake(self, backwards: bool) -> None:
        """After the last comes the first again."""
        if self._commentary is None:
            raise InputError("Press r for the review first.")
        mistakes, start = tuple(filter(lambda turn: turn in self.turns, self._commentary.mistakes)), self.turn
        if not mistakes:
            raise InputError("The review found no mistakes in these turns.")
        turn = mistakes[
            bisect_left(mistakes, start) - 1 if backwards else bisect_right(mistakes, start) % len(mistakes)
        ]
        self._fold_to(self._ends[turn])
        self.scroll_to_top()
        if turn >= start if backwards else turn <= start:
            self.notice = (f"Round to the {'last' if backwards else 'first'} mistake.",)
