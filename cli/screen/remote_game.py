"""A game on a server, played or watched at this keyboard."""

import time
from collections.abc import Callable
from contextlib import suppress
from itertools import filterfalse
from threading import Event

from msgspec.structs import replace

from gamestore.game import AnyGame, Lines
from gamestore.play.audit import AuditedLog
from gamestore.play.decisions import plain_answer
from gamestore.play.events import GameAbandoned, GameFinished, SecretShown
from gamestore.play.views.screens import standing
from gamestore.play.views.visibility import Question
from gamestore.sequences import until
from gamestore.web.client.cross_check import game_of, steps_of
from gamestore.web.client.rest import Client
from gamestore.web.protocol.messages import State, Step

from ..gathering.checking import audited, findings
from ..gathering.keeping import keep_receipt
from ..gathering.remote_seat import LOST, QuestionGoneError, RemoteSeat, waiting_line
from ..terminal.prompt import Leave
from .boards import board_for
from .boards.board import Scene
from .drawing import Room, key_bar, prose
from .local_game import ranking
from .page import Key, Picture
from .playing import Playing, Tell, Update
from .scenes import trails

HINT = "h"
ENDINGS = (GameFinished.type, GameAbandoned.type, SecretShown.type)
Ending = Callable[[AuditedLog, Lines], tuple[Key, ...]]  # hears of the game and what to print of it, and offers keys


class RemoteGame(RemoteSeat):
    """`follow` runs in a thread of its own, and the page only ever adds to its queue."""

    is_animated = True
    take_back: Callable[[Question], None] | None = None

    def __init__(self, game: AnyGame, client: Client, game_id: str, word: str | None, ending: Ending) -> None:
        super().__init__(client, game_id, word)
        self.deadline: float | None = None
        self._game, self._ending = game, ending
        self._steps: tuple[Step, ...] = ()
        self._asked: Question | None = None
        self._answered = ""  # the id of the question that the latest typing was for
        self._notes: Lines = ()
        self._tell: Tell = print
        self._has_page = Event()

    @property
    def needs_player(self) -> bool:
        return bool(self._states and self._states[-1].seat and game_of(self._states[-1]).status == "playing")

    def start(self, tell: Tell) -> None:
        self._tell = tell
        self._has_page.set()

    def answer(self, asked: Question, typed: str) -> None:
        self._answered = asked.id
        self._inbox.put(typed)

    def hint(self, asked: Question) -> None:
        self.answer(asked, HINT)

    def leave(self) -> None:
        self._inbox.put(Leave())

    def follow(self) -> None:
        self._has_page.wait()
        with suppress(Leave):
            seen = self.play()
            log = audited(self._client, self._game_id, seen)
            result, found = standing(log.stream), findings(seen, log)
            kept = keep_receipt(self._client, log)
            keys = self._ending(log, (*result, *kept.warnings, *kept.saved, *found))
            note = (*ranking(log.position), *kept.warnings, *found[:-1])
            self._tell(replace(self._update(), status=result[-1], note=note, keys=keys))

    def _choose(self, asked: Question) -> str:
        def attempt() -> str | None:
            typed = self._typed_for(asked)
            if plain_answer(typed) in asked.moves:
                return plain_answer(typed)
            self._notes = self._hint(asked) if typed == HINT else (self._reason(asked, typed),)
            return None

        answer, self._notes = until(attempt), ()
        return answer

    def _typed_for(self, asked: Question) -> str:
        self._typed, self._asked = None, asked
        self._tell(self._update())
        self._wait_until(lambda: bool(self._typed and self._answered == asked.id) or not self._is_still_asked(asked))
        self._asked = None
        self._tell(self._update())
        if not (self._typed and self._is_still_asked(asked)):
            raise QuestionGoneError
        return self._typed

    def _note(self, line: str) -> None:
        self._notes = (line,)
        self._tell(self._update())

    def _show(self, state: State) -> None:
        so_far = tuple(trails(self._steps, map(_without_result, steps_of(state))))
        self._steps = so_far[-1] if so_far else self._steps
        self.deadline = None if state.seconds_left is None else time.monotonic() + state.seconds_left
        is_same_question = self._asked and self._is_still_asked(self._asked)
        self._notes = tuple(filterfalse(LOST.__eq__, self._notes)) if is_same_question else ()
        moving = () if state.introduction else filter(lambda trail: trail[-1].view, so_far)
        self._tell(replace(self._update(), lead_up=tuple(map(self._scene_after, moving))))

    def _scene_after(self, trail: tuple[Step, ...]) -> Scene:
        """A step's view is the public's, so the seat's own cards are added, unless they are of a later deal."""
        state, public = self._states[-1], trail[-1].view
        own = state.view if public.get("deal") == state.view.get("deal") else {}
        return Scene(game_of(state).names, board_for(self._game).read_view({**own, **public}), trail)

    def _update(self) -> Update:
        state = self._states[-1]
        names, asked = game_of(state).names, self._asked if self._asked and self._is_still_asked(self._asked) else None
        is_sending = state.question is not None
        return Update(
            game=self._game.under(game_of(state).options),
            title=f"{self._game.wording.title}: {names[state.seat - 1] if state.seat else 'watching'}",
            scene=Scene(names, board_for(self._game).read_view(state.view), self._steps, asked),
            status="…" if is_sending else waiting_line(state),
            note=self._notes,
        )


class Joined(Playing):
    """With `more_keys` and `more_lines` from the table that the game is played at."""

    def __init__(
        self,
        game: RemoteGame,
        more_keys: Callable[[], tuple[Key, ...]] = tuple,
        more_lines: Callable[[], Lines] = tuple,
    ) -> None:
        super().__init__(game)
        self._game, self._more_keys, self._more_lines = game, more_keys, more_lines

    def on_mount(self) -> None:
        self.in_background(self._game.follow)
        self.set_interval(1, self.redraw)

    def on_unmount(self) -> None:
        self._game.leave()

    def picture(self, room: Room) -> Picture:
        offered = map(lambda key: (key.name, key.label), self._more_keys())
        news = (*prose(self._more_lines(), room.width), *key_bar(offered, room.width))
        shown, deadline = super().picture(room._replace(height=room.height - len(news))), self._game.deadline
        shown = shown._replace(body=(*news, *shown.body))
        if deadline is None:
            return shown
        return shown._replace(title=f"{shown.title} · {max(deadline - time.monotonic(), 0):.0f} s")

    def keys(self) -> tuple[Key, ...]:
        """The table's are listed under the news that explains them, and not in the footer."""
        return *map(lambda key: key._replace(label=""), self._more_keys()), *super().keys()

    def leave(self) -> None:
        self.app.exit()


def _without_result(step: Step) -> Step:
    """It has a place of its own."""
    return replace(step, lines=()) if step.type in ENDINGS else step
