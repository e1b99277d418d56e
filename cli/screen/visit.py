"""The pages of one run of `join`, and what stays in the terminal after it."""

from functools import partial
from pathlib import Path

from gamestore.errors import DeniedError, InputError
from gamestore.game import AnyGame, Lines
from gamestore.play.audit import AuditedLog
from gamestore.play.support import served_game
from gamestore.sequences import each
from gamestore.web.client.rest import Client
from gamestore.web.protocol.gatherings import Table

from ..backend.interface import ViewRequest
from ..backend.remote import RemoteBackend, ShownSummary
from ..gathering.guest import Guest
from ..gathering.remote_seat import LEFT
from ..gathering.waiting_room import show_score
from ..play.score_files import save_scores, score_file_for
from ..session import Session
from .app import ScreenApp
from .lobby import Lobby
from .page import Key, Page, Sheet
from .pager import PACE
from .remote_game import Joined, RemoteGame
from .replaying import Replaying


class Visit:
    def __init__(self, session: Session, server: str, word: str | None, scores: Path | None) -> None:
        self._session, self._word, self._scores = session, word, scores
        self._backend = RemoteBackend(session.terminal, server, None)
        self._ended: list[tuple[AuditedLog, Lines]] = []
        self._latest: RemoteGame | None = None
        self._app: ScreenApp

    def one_game(self, client: Client, game_id: str) -> None:
        game = served_game(client.get(f"/games/{game_id}", ShownSummary).view.game)
        score_file = score_file_for(self._session, game, self._scores)
        self._latest = RemoteGame(game, client, game_id, self._word, partial(self._ending, ()))
        self._show(Joined(self._latest), score_file)

    def table(self, guest: Guest) -> None:
        """Someone who leaves keeps their seat only if a game needs them."""
        game = served_game(guest.remote.look().game)
        score_file = score_file_for(self._session, game, self._scores)
        first = guest.ready(stays=True, note=self._session.terminal.note)
        lobby: Lobby = Lobby(guest, game, first, lambda table: self._game_at(lobby, guest, game, table))
        with guest.telling_if_replaced():
            self._show(lobby, score_file)
        table = lobby.table
        show_score(self._session.terminal, table)
        if not (table.status == "playing" and (table.dealt_in or table.waits_for_deal)):
            guest.give_up_seat(table)

    def _game_at(self, lobby: Lobby, guest: Guest, game: AnyGame, table: Table) -> Page:
        again = (Key("n", "again", lobby.play_again),) if guest.name else ()
        ending = partial(self._ending, (*again, Key("t", "table", lobby.pop_until_active)))
        self._latest = RemoteGame(game, guest.client_for(table), table.games[-1], self._word, ending)
        return Joined(self._latest, lambda: lobby.offered() if lobby.table.status == "playing" else (), lobby.absences)

    def _show(self, first: Page, score_file: Path | None) -> None:
        def report(ended: tuple[AuditedLog, Lines]) -> None:
            log, lines = ended
            self._session.terminal.say(*lines)
            save_scores(self._session, score_file, log.position.outcome.scores, log.position.winners)

        self._app = ScreenApp(self._session.terminal, first)
        try:
            self._app.show()
        except DeniedError:
            self._latest = None  # there is no seat to come back to
            raise
        finally:
            each(report, self._ended)
            if self._latest and self._latest.needs_player:
                self._session.terminal.say(LEFT)

    def _ending(self, onward: tuple[Key, ...], log: AuditedLog, lines: Lines) -> tuple[Key, ...]:
        self._ended.append((log, lines))
        return (
            *onward,
            Key("r", "review", partial(self._replay, log, reviewed=True)),
            Key("p", "replay", partial(self._replay, log)),
            Key("c", "receipt", lambda: self._app.push_screen(Sheet("The result and its receipt", lines))),
        )

    def _replay(self, log: AuditedLog, reviewed: bool = False) -> None:
        page = Replaying(self._backend, ViewRequest(log.ref.id).of(log), _cannot_play_on, (0, None), PACE, None)
        self._app.push_screen(page)
        if reviewed:
            page.call_later(page.act, page.press, "r")


def _cannot_play_on(_turn: int) -> None:
    raise InputError("Playing on needs the game in a database of your own; export its log, and import it.")
