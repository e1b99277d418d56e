"""Which page leads to which."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import filterfalse
from pathlib import Path

from more_itertools import only
from msgspec.structs import replace
from textual.app import App

from gamestore.core.decider import Events
from gamestore.errors import DamagedError
from gamestore.game import Lines
from gamestore.games import game_named
from gamestore.history import listing
from gamestore.history.perspective import Perspective
from gamestore.play.bots import leaving_seats_to
from gamestore.play.creation import Plan
from gamestore.play.game_stream import GameChange, GameStream
from gamestore.play.names import BOT, is_bot
from gamestore.play.outside_bots import Program
from gamestore.play.replay import fork, latest
from gamestore.play.views.summary import Filter, Summary
from gamestore.study.levels import suggested_level
from gamestore.study.review import Review

from ..backend.interface import ViewRequest
from ..play.score_files import score_file_for
from ..session import Session
from .app import ScreenApp
from .boards.board import RECENT
from .evidence import audit_sheet
from .home import Home
from .local_game import LocalGame
from .page import Key, Page
from .pager import PACE
from .playing import Playing
from .replaying import Replaying

DAMAGED = "This game is damaged; take it from a backup. 'gamestore audit {}' says where."


class Routes:
    def __init__(self, session: Session, programs: Mapping[str, Program] | None = None) -> None:
        self._session, self._programs = session, programs or {}
        self._app: App[BaseException]

    def show(self, first: Page) -> None:
        self._app = app = ScreenApp(self._session.terminal, first)
        app.show()

    def home(self) -> Page:
        return Home(self._newest, lambda plan: self._app.push_screen(self._new_game(plan)), self._open)

    def playing(self, recent: GameChange, score_file: Path | None) -> Page:
        return Playing(LocalGame(self._session, recent, self._programs, score_file, self._ending))

    def replaying(
        self,
        seen: Perspective,
        span: tuple[int, int | None] = (0, None),
        delay: float = PACE,
        review: Review | None = None,
    ) -> Replaying:
        backend = self._session.backend
        seen = replace(seen, void_reason=backend.void_reason(seen.log.ref))
        return Replaying(backend, seen, partial(self._play_on, seen), span, delay, review)

    def _newest(self) -> Sequence[Summary]:
        return listing.newest(self._session.writer.database, Filter())

    def _new_game(self, plan: Plan, events: Events = ()) -> Page:
        score_file = score_file_for(self._session, game_named(plan.game), None)
        return self.playing(self._session.writer.create(plan, events), score_file)

    def _open(self, game: str) -> None:
        try:
            log = self._session.load(game)
        except DamagedError as error:
            raise DamagedError(DAMAGED.format(game)) from error
        if log.position.ended or log.position.game.is_reported:
            self._replay(game)
        else:
            score_file = score_file_for(self._session, log.position.game, None)
            self._app.push_screen(self.playing(latest(log, RECENT), score_file))

    def _replay(self, game: str, reviewed: bool = False) -> None:
        page = self.replaying(ViewRequest(game).of(self._session.backend.log(game)))
        self._app.push_screen(page)
        if reviewed:
            page.act(page.press, "r")

    def _play_on(self, seen: Perspective, turn: int) -> None:
        self._session.check_is_local("Playing on")
        start = fork(seen.log, turn, None, None)
        self._app.push_screen(self._new_game(start.plan, start.events))

    def _again(self, game: str, level: str | None = None) -> None:
        plan = self._session.backend.rematch(game)
        seats = map(lambda player: BOT + level if level and is_bot(player) else player, plan.seats or ())
        self._app.switch_screen(self._new_game(leaving_seats_to(self._programs, replace(plan, seats=tuple(seats)))))

    def _go_home(self) -> None:
        self._programs = {}  # they were given for one game, and a level may have the name of one
        if isinstance(self._app.screen_stack[-2], Home):
            self._app.pop_screen()
        else:
            self._app.switch_screen(self.home())

    def _ending(self, stream: GameStream) -> tuple[Lines, tuple[Key, ...]]:
        game, session, position = stream.ref.id, self._session, stream.state
        people = tuple(filterfalse(is_bot, position.created.seats))
        level = suggested_level(self._newest(), only(people) or "") if len(people) == 1 else None
        is_offered = level in position.game.bots and f"{BOT}{level}" not in position.created.seats
        keys = (
            Key("n", "again", partial(self._again, game)),
            *((Key("+", "harder", partial(self._again, game, level)),) if is_offered else ()),
            Key("r", "review", partial(self._replay, game, reviewed=True)),
            Key("p", "replay", partial(self._replay, game)),
            Key("c", "receipt", lambda: self._app.push_screen(audit_sheet(session.backend, session.load(game)))),
            Key("h", "home", self._go_home),
        )
        return (f"You keep winning. Press + to play {BOT}{level}.",) if is_offered else (), keys
