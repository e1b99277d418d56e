"""What the holder of a token may do. HTTP and the WebSocket both come through here."""

from more_itertools import first

from gamestore.errors import DeniedError, MoveError, StaleError
from gamestore.game import Event, Move
from gamestore.history.audit import Log
from gamestore.history.decisions import Answer, Decision, Hint, appraisals, plain_answer
from gamestore.history.events import WordAdded
from gamestore.history.narration import advice
from gamestore.history.position import Position
from gamestore.history.referee import question_id
from gamestore.history.replay import Step, steps, whole
from gamestore.history.table import Table
from gamestore.server.links import digest
from gamestore.server.messages import Accepted, Advice, Answering, Hinting
from gamestore.server.room import Room
from gamestore.server.rooms import Rooms
from gamestore.store import tokens

REVOKED = "This link is not valid for this game, or has been replaced; ask the host for a new one."


async def role_of(rooms: Rooms, room: Room, token: str | None) -> int | None:
    """A seat, `HOST`, or None for someone without a token."""
    if token is None:
        return None
    role = await rooms.query(tokens.seat_of, room.table.entry.number, digest(token))
    if role is None:
        raise DeniedError(REVOKED)
    return role


def seat_of(role: int | None) -> int:
    if not role:
        raise DeniedError("Only a seat's own link can play it; this one can watch.")
    return role


async def answer(rooms: Rooms, room: Room, seat: int, given: Answering) -> Accepted:
    try:
        await act(rooms, room, Answer(seat, given.answer, given.question, given.word))
    except StaleError:
        if await rooms.reading.run(lambda: _was_given(rooms.host.load(room.table.entry), seat, given)):
            return Accepted(given.question, repeated=True)
        raise
    return Accepted(given.question, repeated=False)


async def hint(rooms: Rooms, room: Room, seat: int, asked: Hinting) -> Advice:
    positions: list[Position] = []

    def decide(position: Position) -> tuple[Event, ...]:
        positions.append(position)
        taken = Hint(seat, asked.question)(position)
        return taken if position.game.appraise and None not in position.words else ()

    await act(rooms, room, decide)
    return await rooms.thinking.run(_advice, positions[-1], seat, asked.question)


async def act(rooms: Rooms, room: Room, decide: Decision) -> Table:
    known = room.table.last.seq
    try:
        return await rooms.writer.submit(room, decide)
    except MoveError:
        # The client may have seen more of the game, on another server, than this one has.
        if (await rooms.writer.submit(room, None)).last.seq == known:
            raise
        return await rooms.writer.submit(room, decide)


def _advice(position: Position, seat: int, question: str) -> Advice:
    best = first(appraisals(position, seat), None)
    return Advice(question, advice(position, seat), best.move.answer if best else None)


def _was_given(log: Log, seat: int, given: Answering) -> bool:
    """Whether this is a retry of a move that the log already has."""

    def is_that_move(step: Step) -> bool:
        move = step.event
        if not isinstance(move, Move) or (isinstance(move, WordAdded) and move.word != given.word):
            return False
        asked = question_id(step.before, move)
        return (move.seat, asked, move.answer) == (seat, given.question, plain_answer(given.answer))

    return any(map(is_that_move, steps(whole(log))))
