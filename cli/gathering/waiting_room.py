"""A gathering in the terminal: who is there, the running score, and waiting for the next game."""

import sys
from select import select

from gamestore.errors import DeniedError, MoveError
from gamestore.text import counted, listed
from gamestore.web.client.gathering import RemoteTable
from gamestore.web.protocol.gatherings import Table

from ..terminal.output import Terminal


def company(table: Table) -> str:
    names = listed(map(lambda seat: seat.name, table.seats))
    return f"At the table: {names}." if names else "Nobody has sat down yet."


def outlook(table: Table) -> str:
    lacking = table.fewest_players - len(table.seats)
    if table.status == "playing":
        return f"Game {len(table.games)} is being played: {table.games[-1]}"
    if table.games and lacking <= 0:
        unready = filter(lambda seat: not (seat.ready or seat.bot), table.seats)
        return f"The next game waits for {listed(map(lambda seat: seat.name, unready)) or 'someone to sit down'}."
    if table.people and not table.games:
        seated = sum(map(lambda seat: not seat.bot, table.seats))
        return f"The game starts when {table.people - seated} more sit{'s' if table.people - seated == 1 else ''} down."
    return f"The game needs {counted(lacking, 'more player')}." if lacking > 0 else "The host starts the game."


def may_go_on(table: Table) -> str | None:
    if table.may_go_on_without is None:
        return None
    return f"go on without {listed(table.may_go_on_without)}" if table.may_go_on_without else "go on with bots"


def show_score(terminal: Terminal, table: Table) -> None:
    if table.score:
        terminal.say("", f"The running score, after {counted(max(map(lambda line: line.games, table.score)), 'game')}:")
        rows = map(lambda line: (line.name, line.games, line.wins, line.points), table.score)
        terminal.table(("PLAYER", "GAMES", "WINS", "POINTS"), rows, right=("GAMES", "WINS", "POINTS"))


class WaitingRoom:
    """Enter goes on without those who keep the table waiting, or else, with `hosting`, starts the game."""

    def __init__(self, terminal: Terminal, remote: RemoteTable, hosting: RemoteTable | None) -> None:
        self._terminal = terminal
        self._remote = remote
        self._hosting = hosting if terminal.interactive else None
        self._told = ""

    def wait(self, table: Table) -> Table:
        """Until a game has started that had not when `table` was seen, or at once if one is being played."""
        if table.status == "playing":
            return table
        if self._hosting:
            self._terminal.say("You are the host: press Enter to start the game.")

        def has_started(latest: Table) -> bool:
            if table.you and not latest.you:
                raise DeniedError("You no longer have a seat at this table; join again to take another.")
            if len(latest.games) > len(table.games):
                return True
            offer = may_go_on(latest) if self._terminal.interactive else None
            self._tell(f"{company(latest)} {outlook(latest)}" + (f" Press Enter to {offer}." if offer else ""))
            if self._terminal.interactive and _has_pressed_enter():
                self._hurry(latest)
            return False

        return self._remote.follow(has_started, lambda: self._terminal.note("The connection is lost. Trying again..."))

    def _tell(self, news: str) -> None:
        if news != self._told:
            self._terminal.tell(news)
        self._told = news

    def _hurry(self, table: Table) -> None:
        try:
            if may_go_on(table):
                self._remote.ask("go-on")
            elif self._hosting:
                self._hosting.ask("start")
        except MoveError as error:
            self._terminal.note(str(error))


def _has_pressed_enter() -> bool:
    """Never waits, since a read that is left open would take the first answer of the game."""
    if sys.platform == "win32":
        import msvcrt

        return msvcrt.kbhit() and msvcrt.getwch() == "\r"
    return bool(select((sys.stdin,), (), (), 0)[0] and sys.stdin.readline())
