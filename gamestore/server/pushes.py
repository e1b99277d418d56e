"""What the server tells a table's listeners."""

from collections.abc import Iterable

from msgspec import Raw, Struct, json

from gamestore.game import PUBLIC, Move, Viewer
from gamestore.history import replay
from gamestore.history.disclosure import Question, fields, overview, question
from gamestore.history.narration import narrate
from gamestore.history.position import is_shared
from gamestore.history.receipts import receipt
from gamestore.history.referee import moves, question_id
from gamestore.history.table import Table
from gamestore.server.links import HOST
from gamestore.server.messages import State, Step

encode = json.Encoder().encode


class News(Struct, frozen=True):
    """The public part of a push, encoded once for all its listeners."""

    table: Table
    waiting_for: tuple[int, ...]
    game: Raw
    steps: Raw
    seconds_left: float | None


def news(table: Table, steps: Iterable[replay.Step], seconds_left: float | None) -> News:
    game, told = overview(table), tuple(map(public_step, steps))
    return News(table, game["waiting_for"], Raw(encode(game)), Raw(encode(told)), seconds_left)


def public_step(step: replay.Step) -> Step:
    event, position = step.event, step.after
    changes_view = not (isinstance(event, Move) or is_shared(event))
    data = dict(fields(position, event, PUBLIC))
    return Step(step.seq, event.type, data, narrate(step), position.view(PUBLIC) if changes_view else None)


def state(shared: News, role: int | None, asked_before: Question | None = None) -> State:
    """`role` is a seat, `HOST`, or None for a spectator."""
    table, seat = shared.table, role or None
    return State(
        seq=table.last.seq,
        seat=seat,
        host=role == HOST,
        game=shared.game,
        view=table.position.view(Viewer(seat, everything=table.ended)),
        question=_question(shared, seat, asked_before) if seat and seat in shared.waiting_for else None,
        steps=shared.steps,
        seconds_left=shared.seconds_left,
        receipt=str(receipt(table)) if table.ended else None,
    )


def _question(shared: News, seat: int, asked_before: Question | None) -> Question | None:
    """An open question stays the same while the other seats choose, so it is worded once."""
    position = shared.table.position
    if asked_before and asked_before.id == question_id(position, moves(position, seat)[0]):
        return asked_before
    return question(position, seat)
