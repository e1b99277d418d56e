"""Who is missing from a table, and what can be done about it. Lines and the screen both tell it in these words."""

from itertools import chain
from typing import NamedTuple

from more_itertools import first, unique_everseen

from gamestore.game import Lines
from gamestore.text import listed
from gamestore.web.protocol.gatherings import Deciding, Return, SeatRequest, Table, TableSeat

SITTING_OUT = "This is a league game, so a bot plays for you until the next deal or game."
STOOD_IN = "A bot is playing for you."


class Notice(NamedTuple):
    about: object  # the same while only a countdown in it changes
    line: str


class Offer(NamedTuple):
    """Something to ask of the table, by one key."""

    key: str
    label: str
    action: str
    body: object = None


def notices(table: Table, is_host: bool) -> tuple[Notice, ...]:
    own = SITTING_OUT if table.waits_for_deal else STOOD_IN if table.you and table.may_take_back else ""
    present = chain(table.players if table.status == "playing" else (), table.seats)
    others = filter(lambda seat: seat.id != table.you, unique_everseen(present, key=lambda seat: seat.id))
    found = (
        Notice(own, own),
        *map(lambda seat: _absence(table, seat), others),
        *map(lambda request: _request(table, request, is_host), table.requests),
    )
    return tuple(filter(lambda notice: notice.line, found))


def offers(table: Table, is_host: bool) -> tuple[Offer, ...]:
    """Whatever saves the game comes before what throws it away."""
    agreeable = first(filter(lambda one: is_host or one.may_let_in, table.requests), None)
    refusable = agreeable or first(filter(lambda one: is_host or one.may_turn_away, table.requests), None)
    gone = listed(table.may_stand_in_for)
    found = (
        Offer("m", "take your seat back", "take-back") if table.may_take_back else None,
        Offer("i", f"let {agreeable.name} in", "let-in", _about(agreeable)) if agreeable else None,
        Offer("a", "turn the request away", "turn-away", _about(refusable)) if refusable else None,
        Offer("b", f"have a bot play on for {gone}", "stand-in") if gone else None,
        _going_on(table),
    )
    return tuple(filter(None, found))


def returns_since(before: Table, table: Table) -> Lines:
    return tuple(map(_came_back, filter(lambda one: one not in before.returns, table.returns)))


def how_replaced(lost: Return) -> str:
    why = "the device that had it before took it back" if lost.won_back else f"{lost.by or 'the host'} agreed"
    return f"Your seat has passed to another device, since {why}."


def _about(request: SeatRequest) -> Deciding:
    return Deciding(request.name, request.id)


def _going_on(table: Table) -> Offer | None:
    if table.may_go_on_without is None:
        return None
    if table.status == "playing":
        return Offer("o", "abandon the game", "go-on")
    without = listed(table.may_go_on_without)
    return Offer("enter", f"go on without {without}" if without else "go on with bots", "go-on")


def _absence(table: Table, seat: TableSeat) -> Notice:
    if seat.stood_in:
        return Notice((seat.id, "stood in"), f"A bot is playing for {seat.name}.")
    if seat.gone:
        return Notice((seat.id, "gone"), f"{seat.name} has gone. They can come back by the table's link.")
    if seat.connected:
        return Notice(seat.id, "")
    if seat.gone_in is None:
        return Notice((seat.id, "disconnected"), f"{seat.name} is disconnected.")
    if table.status == "playing":
        line = f"{seat.name} is disconnected. In {seat.gone_in} s a bot can play on for them."
    else:  # they may only be slow to say whether they play again
        line = f"{seat.name} is away. In {seat.gone_in} s the table can go on without them."
    return Notice((seat.id, "waited for"), line)


def _request(table: Table, request: SeatRequest, is_host: bool) -> Notice:
    is_own = any(map(lambda seat: (seat.id, seat.name) == (table.you, request.name), table.seats))
    whose = "your" if is_own else f"{request.name}'s"
    line = f"Someone is asking for {whose} seat, from another device."
    if not (is_own or is_host or request.may_let_in):
        line += f" The host can let them in, or any player once {request.name} has gone."
    return Notice(("request", request.id), line)


def _came_back(one: Return) -> str:
    if one.won_back:
        return f"{one.name} has taken their seat back, on the device that had it before."
    return f"{one.name} is back on another device, let in by {one.by or 'the host'}."
