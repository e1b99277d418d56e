"""Staying in touch with a table, in lines: its news is told once, and its offers are taken by a letter."""

import sys
from collections.abc import Callable
from contextlib import ExitStack, closing
from select import select
from typing import Self

from gamestore.errors import GamestoreError
from gamestore.game import Lines
from gamestore.play.decisions import plain_answer
from gamestore.sequences import find
from gamestore.web.client.gathering import RemoteTable
from gamestore.web.client.websocket import Trouble
from gamestore.web.protocol.gatherings import Table

from .presence import Notice, Offer, notices, offers, returns_since

FOR_THE_HOST = ("let-in", "turn-away", "start")  # the host's link does these best, if there is one


class DealtInError(Exception):
    """Someone who sat out a deal has a hand again, and must stop watching."""


def take(offer: Offer, remote: RemoteTable, hosting: RemoteTable | None) -> Table:
    return (hosting if hosting and offer.action in FOR_THE_HOST else remote).ask(offer.action, offer.body)


class Attending(ExitStack):
    """While it is entered, the table can see that this player has not gone, nor its host if that is who they are."""

    def __init__(self, remote: RemoteTable, hosting: RemoteTable | None, table: Table, has_keyboard: bool) -> None:
        super().__init__()
        self.table = self._last_told = table
        self.trouble: Trouble | None = None
        self._remote, self._hosting, self._has_keyboard = remote, hosting, has_keyboard
        self._told: frozenset[object] = frozenset()
        self._offered: tuple[Offer, ...] = ()

    def __enter__(self) -> Self:
        self.enter_context(closing(self._remote.listen(self._hear)))
        if self._hosting:
            self.enter_context(closing(self._hosting.listen(lambda _news: None)))
        return self

    @property
    def has_offers(self) -> bool:
        return bool(self._offered)

    def manages(self, table: Table) -> bool:
        return bool(self._hosting) or table.may_manage

    def news(self) -> Lines:
        """Whatever has not been told yet."""
        table, before, told = self.table, self._last_told, self._told
        self._offered = self._offers(table) if self._has_keyboard else ()
        current = (*notices(table, bool(self._hosting)), *map(_prompt, self._offered))
        self._last_told, self._told = table, frozenset(map(lambda notice: notice.about, current))
        fresh = filter(lambda notice: notice.about not in told, current)
        return *returns_since(before, table), *_reconnected(before, table), *map(lambda notice: notice.line, fresh)

    def obey(self, typed: str, note: Callable[[str], object]) -> bool:
        """False unless it is the key of an offer that has been told."""
        offer = find(lambda one: one.key == (plain_answer(typed) or "enter"), self._offered)
        if offer:
            try:
                take(offer, self._remote, self._hosting)
            except GamestoreError as refusal:
                note(str(refusal))
        return offer is not None

    def _offers(self, table: Table) -> tuple[Offer, ...]:
        found = offers(table, bool(self._hosting))
        may_start = self.manages(table) and table.status == "waiting" and table.may_go_on_without is None
        return (*found, Offer("enter", "start the game", "start")) if may_start else found

    def _hear(self, news: Table | Trouble) -> None:
        if isinstance(news, Table):
            self.table, self.trouble = news, None
        else:
            self.trouble = news


def typed_now() -> str | None:
    """Never waits, since a read that is left open would take the next answer of the game."""
    if sys.platform == "win32":
        import msvcrt

        return msvcrt.getwch() if msvcrt.kbhit() else None
    return (sys.stdin.readline() or None) if select((sys.stdin,), (), (), 0)[0] else None


def _prompt(offer: Offer) -> Notice:
    how = "Press Enter" if offer.key == "enter" else f"Type {offer.key}"
    return Notice(offer, f"{how} to {offer.label}.")


def _reconnected(before: Table, table: Table) -> Lines:
    """A return to another device, or from a stand-in, has words of its own."""
    missing = filter(lambda seat: not (seat.connected or seat.stood_in), before.seats)
    missed = frozenset(map(lambda seat: seat.id, missing))
    back = filter(lambda seat: seat.id in missed - {table.you} and seat.connected, table.seats)
    return tuple(map(lambda seat: f"{seat.name} is connected again.", back)) if before.returns == table.returns else ()
