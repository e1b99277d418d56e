"""Letting the bots at a table move."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice, takewhile
from typing import TYPE_CHECKING, TypeAlias

from more_itertools import iterate

from gamestore.game import Event, Move
from gamestore.history.decisions import bot_move, built_in_bot
from gamestore.history.position import Position
from gamestore.history.referee import moves, question_id, waiting_for
from gamestore.history.table import Change, Table, unchanged
from gamestore.host import Host

if TYPE_CHECKING:
    from gamestore.programs import Program

Programs: TypeAlias = Mapping[str, "Program"]  # outside bots, by the name that they sit as


def bots_to_move(position: Position, programs: Programs) -> tuple[int, ...]:
    def is_automatic(seat: int) -> bool:
        return position.created.seats[seat - 1] in programs or built_in_bot(position, seat) is not None

    return tuple(filter(is_automatic, waiting_for(position)))


def choose(table: Table, programs: Programs, seat: int) -> Move:
    position = table.position
    bot = built_in_bot(position, seat)
    return bot_move(position, seat, bot) if bot else programs[position.created.seats[seat - 1]].choose(table, seat)


def think(table: Table, programs: Programs) -> tuple[Move, ...]:
    """A move for each bot that is waited for. It is slow, so it happens outside any transaction."""
    return tuple(map(partial(choose, table, programs), bots_to_move(table.position, programs)))


def still_open(asked: Position, chosen: tuple[Move, ...], position: Position) -> tuple[Event, ...]:
    """As a decision: those of the chosen moves whose questions nobody has answered meanwhile."""

    def is_open(move: Move) -> bool:
        return move in moves(position, move.seat) and question_id(position, move) == question_id(asked, move)

    return tuple(filter(is_open, chosen))


def run_bots(host: Host, table: Table, programs: Programs) -> Iterator[Change]:
    """Each change as it is stored, until only people are waited for."""

    def next_change(last: Change) -> Change:
        current = last.after
        return host.act(current, partial(still_open, current.position, think(current, programs)))

    changes = islice(iterate(next_change, unchanged(table)), 1, None)
    return takewhile(lambda change: change.events, changes)
