"""A gathering in the terminal: who is there, the running score, and waiting for the next game."""

import time

from gamestore.errors import DeniedError, GamestoreError
from gamestore.sequences import each, until
from gamestore.text import counted, listed
from gamestore.web.client.gathering import GLANCE_SECONDS
from gamestore.web.protocol.gatherings import Table

from ..terminal.output import Terminal
from .attending import Attending, typed_now
from .remote_seat import LOST


def company(table: Table) -> str:
    names = listed(map(lambda seat: seat.name, table.seats))
    return f"At the table: {names}." if names else "Nobody has sat down yet."


def outlook(table: Table, may_start: bool = False) -> str:
    lacking = table.fewest_players - len(table.seats)
    if table.status == "playing":
        return f"Game {len(table.games)} is being played: {table.games[-1]}"
    if table.games and lacking <= 0:
        unready = filter(lambda seat: not (seat.ready or seat.bot), table.seats)
        return f"The next game waits for {listed(map(lambda seat: seat.name, unready)) or 'someone to sit down'}."
    if table.people and not table.games:
        seated = sum(map(lambda seat: not seat.bot, table.seats))
        return f"The game starts when {table.people - seated} more sit{'s' if table.people - seated == 1 else ''} down."
    if lacking > 0:
        return f"The game needs {counted(lacking, 'more player')}."
    if table.host_gone and not table.host:
        return "The host has gone, so anyone who is seated can start the game."
    return "Start the game when everyone is here." if may_start else "The host starts the game."


def show_score(terminal: Terminal, table: Table) -> None:
    if table.score:
        terminal.say("", f"The running score, after {counted(max(map(lambda line: line.games, table.score)), 'game')}:")
        rows = map(lambda line: (line.name, line.games, line.wins, line.points), table.score)
        terminal.table(("PLAYER", "GAMES", "WINS", "POINTS"), rows, right=("GAMES", "WINS", "POINTS"))


def wait_for_game(terminal: Terminal, attending: Attending, table: Table) -> Table:
    """Until a game has started that had not when `table` was seen, or at once if one is being played."""
    told = ""

    def glance() -> Table | None:
        nonlocal told
        latest, trouble = attending.table, attending.trouble
        if isinstance(trouble, GamestoreError):
            raise trouble
        if table.you and not latest.you:
            raise DeniedError("You no longer have a seat at this table; join again to take another.")
        if len(latest.games) > len(table.games):
            return latest
        line = LOST if trouble else f"{company(latest)} {outlook(latest, attending.manages(latest))}"
        if line != told:
            (terminal.note if trouble else terminal.tell)(line)
        told = line
        each(terminal.note, attending.news())
        if terminal.interactive and (typed := typed_now()) is not None:
            attending.obey(typed, terminal.note)
        time.sleep(GLANCE_SECONDS)
        return None

    return table if table.status == "playing" else until(glance)
