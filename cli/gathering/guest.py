"""One terminal at a gathering: sit down, wait, play, and play again."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from shlex import join
from typing import TypeVar

import click

from gamestore.errors import DeniedError, ServerError, StaleError, StoreError
from gamestore.play.support import served_game
from gamestore.sequences import each, until
from gamestore.web.client.gathering import RemoteTable, seat_secret
from gamestore.web.client.rest import GIVE_UP_SECONDS, Client, retrying
from gamestore.web.protocol.gatherings import Rematching, Sitting, Table
from gamestore.web.protocol.links import TableLink

from ..terminal.output import Terminal
from .attending import Attending, DealtInError
from .coming_back import check_name_is_free, check_not_replaced, come_back
from .waiting_room import show_score, wait_for_game

T = TypeVar("T")
PlayGame = Callable[[Attending, Client, str], bool]  # given a game's id; False if the player left it


class Guest:
    def __init__(self, terminal: Terminal, link: TableLink, name: str | None) -> None:
        """Without a name it only watches."""
        secret = None if name is None else seat_secret(link, name)
        hosting = RemoteTable(link.server, link.id, link.token) if link.token else None
        self._terminal = terminal
        self.name = name
        self._played = 0
        self.remote = RemoteTable(link.server, link.id, secret)
        self.hosting = hosting if hosting and hosting.look().host else None

    def come_back(self) -> None:
        assert self.name is not None
        come_back(self._terminal, self.remote, self.hosting, self.name)

    @contextmanager
    def telling_if_replaced(self) -> Iterator[None]:
        """A game says only that a secret no longer works. The table knows why."""
        try:
            yield
        except DeniedError:
            check_not_replaced(self.remote.look())
            raise

    def spend(self, play: PlayGame, games: int | None, is_bot: bool) -> None:
        """Until the player says no, or has played `games`. A bot is never asked, so it stays."""
        if self.name is None:
            self._terminal.note("You are watching. To take a seat, join with --name NAME.")
        # A wrong address or a missing game is told before a seat is taken. Only later failures are waited out.
        served_game(self.remote.look().game)
        with self.telling_if_replaced():
            until(partial(self._one_game, play, games, is_bot))

    def _one_game(self, play_game: PlayGame, games: int | None, is_bot: bool) -> bool:
        """True when the evening is over for this player."""
        stays = bool(games) or is_bot or self._terminal.interactive
        table = _patiently(partial(self.ready, stays, self._terminal.note))
        has_keyboard = self._terminal.interactive
        with Attending(self.remote, self.hosting, table, has_keyboard) as attending:
            table = wait_for_game(self._terminal, attending, table)
            if self.name and table.dealt_in and not (self._played or has_keyboard) and _has_company(table):
                command = join(("gamestore", "table", table.link, "--name", self.name, "--stand-in"))
                self._terminal.note(f"If the game waits for someone who has gone, run: {command}")
            play = partial(self._play, partial(play_game, attending), table)
            if not (_patiently(play) if is_bot else play()):  # nobody is there to run join again for a bot
                return True
        self._played += bool(table.dealt_in or table.waits_for_deal or self.name is None)
        had_seat, table = table.you, _patiently(self.remote.look)
        show_score(self._terminal, table)
        if self._played == games:
            self.give_up_seat(table)
            return True
        if is_bot or games:
            return bool(had_seat and not table.you)  # whoever was sent away must not sit down again unasked
        return self.name is None or not self._terminal.interactive or not self._plays_again(table)

    def _play(self, play: Callable[[Client, str], bool], table: Table) -> bool:
        try:
            return play(self.client_for(table), table.games[-1])
        except DealtInError:
            return play(self.remote.client, table.games[-1])

    def client_for(self, table: Table) -> Client:
        """For its latest game, which only those who were dealt in may open with their secret."""
        return self.remote.client if table.dealt_in else Client(self.remote.client.url)

    def ready(self, stays: bool, note: Callable[[str], object]) -> Table:
        """Seated if there is a seat, and asking for another game if one has been played."""
        table = self.remote.look()
        if table.may_take_back:
            table = self.remote.ask("take-back")
        if self.name is not None and table.you is None and not (table.dealt_in and table.status == "playing"):
            table = self._seated(self.name, stays, note)
        if table.you and table.games and table.status == "waiting":
            return self.remote.ask("rematch", Rematching(table.games[-1]))
        return table

    def _seated(self, name: str, stays: bool, note: Callable[[str], object]) -> Table:
        """A latecomer gets a seat for the next game, unless this command will have ended by then."""
        try:
            table = self.remote.ask("seats", Sitting(name, wait=stays))
        except StaleError as refusal:
            table = self.remote.look()
            check_name_is_free(table, name)
            if table.status != "playing":
                raise
            note(str(refusal))
        if table.you and table.status == "playing" and not (table.dealt_in or table.waits_for_deal):
            note("This game has begun, so you are watching. You have a seat in the next.")
        each(note, table.notes)
        return table

    def _plays_again(self, table: Table) -> bool:
        """Someone who says no gives up their seat, so that nobody waits for them."""
        if table.you and _has_company(table):
            self._terminal.note("If you are slow to answer, the others may go on. You then sit down for a later game.")
        with suppress(click.Abort):
            if click.confirm("\nPlay again?" if table.dealt_in else "\nPlay in the next game?", default=True):
                return True
        self.give_up_seat(table)
        return False

    def give_up_seat(self, table: Table) -> None:
        if table.you:
            self.remote.ask(f"seats/{table.you}/leave")


def _has_company(table: Table) -> bool:
    return sum(map(lambda seat: not seat.bot, table.seats)) > 1


def _patiently(work: Callable[[], T]) -> T:
    return retrying(work, (ServerError, StoreError), GIVE_UP_SECONDS)
