"""One terminal at a gathering: sit down, wait, play, and play again."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

import click

from gamestore.client.gathering import RemoteTable
from gamestore.client.rest import GIVE_UP_SECONDS, Client, retrying
from gamestore.errors import ServerError, StaleError, StoreError
from gamestore.files.machine_secret import machine_secret
from gamestore.gameplay.names import player_key, tidied
from gamestore.protocol.gatherings import Rematching, Sitting, Table
from gamestore.protocol.links import TableLink, derived
from gamestore.sequences import each, until

from .terminal import Terminal
from .waiting_room import WaitingRoom, show_score

T = TypeVar("T")
PlayGame = Callable[[Client, str], bool]  # given a game's id; False if the player left it


class Evening:
    def __init__(self, terminal: Terminal, link: TableLink, name: str | None, play: PlayGame) -> None:
        """Without a name it only watches. The same name on the same machine always gives the same secret."""
        secret = None if name is None else derived(machine_secret(), f"seat {link.id} {player_key(tidied(name))}")
        hosting = RemoteTable(link.server, link.id, link.token) if link.token else None
        self._terminal = terminal
        self._name = name
        self._play = play
        self._played = 0
        self._remote = RemoteTable(link.server, link.id, secret)
        self._room = WaitingRoom(terminal, self._remote, hosting if hosting and hosting.look().host else None)

    def spend(self, games: int | None, is_bot: bool) -> None:
        """Until the player says no, or has played `games`. A bot is never asked, so it stays."""
        if self._name is None:
            self._terminal.note("You are watching. To take a seat, join with --name NAME.")
        self._remote.look()  # a wrong address is told at once, and only later failures are waited out
        until(partial(self._one_game, games, is_bot))

    def _one_game(self, games: int | None, is_bot: bool) -> bool:
        """True when the evening is over for this player."""
        table = self._room.wait(_patiently(self._ready))
        client = self._remote.client if table.playing else Client(self._remote.client.url)
        play = partial(self._play, client, table.games[-1])
        if not (_patiently(play) if is_bot else play()):  # nobody is there to run join again for a bot
            return True
        self._played += bool(table.playing or self._name is None)
        had_seat, table = table.you, _patiently(self._remote.look)
        show_score(self._terminal, table)
        if self._played == games:
            self._give_up_seat(table)
            return True
        if is_bot or games:
            return bool(had_seat and not table.you)  # whoever was sent away must not sit down again unasked
        return self._name is None or not self._terminal.interactive or not self._plays_again(table)

    def _ready(self) -> Table:
        """Seated if there is a seat, and asking for another game if one has been played."""
        table = self._remote.look()
        if self._name is not None and table.you is None:
            table = self._seated(self._name)
        if table.you and table.games and table.status == "waiting":
            return self._remote.ask("rematch", Rematching(table.games[-1]))
        return table

    def _seated(self, name: str) -> Table:
        try:
            table = self._remote.ask("seats", Sitting(name))
        except StaleError as refusal:
            table = self._remote.look()
            if table.status != "playing":
                raise
            self._terminal.note(str(refusal))
        each(self._terminal.note, table.notes)
        return table

    def _plays_again(self, table: Table) -> bool:
        """Someone who says no gives up their seat, so that nobody waits for them."""
        with suppress(click.Abort):
            if click.confirm("\nPlay again?" if table.playing else "\nPlay in the next game?", default=True):
                return True
        self._give_up_seat(table)
        return False

    def _give_up_seat(self, table: Table) -> None:
        if table.you:
            self._remote.ask(f"seats/{table.you}/leave")


def _patiently(work: Callable[[], T]) -> T:
    return retrying(work, (ServerError, StoreError), GIVE_UP_SECONDS)
