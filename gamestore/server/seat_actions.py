"""What the holder of a token may do. HTTP and the WebSocket both come through here."""

from gamestore.core.decider import Events
from gamestore.errors import DeniedError, StaleError
from gamestore.game import Move
from gamestore.gameplay.audit import AuditedLog
from gamestore.gameplay.decisions import Answer, Hint, appraisals, plain_answer
from gamestore.gameplay.events import WordAdded
from gamestore.gameplay.position import Position
from gamestore.gameplay.referee import question_id
from gamestore.gameplay.replay import Transition, as_change, transitions
from gamestore.projections.narration import advice
from gamestore.protocol.links import digest
from gamestore.protocol.messages import Accepted, Advice, Answering, Appraised, Hinting
from gamestore.server.live_game import LiveGame
from gamestore.server.live_games import LiveGames
from gamestore.store import tokens

REVOKED = "This link is not valid for this game, or has been replaced; ask the host for a new one."


async def role_of(live_games: LiveGames, live_game: LiveGame, token: str | None) -> int | None:
    """A seat, `HOST`, or None for someone without a token."""
    if token is None:
        return None
    role = await live_games.query(tokens.seat_of, live_game.stream.ref.number, digest(token))
    if role is None:
        raise DeniedError(REVOKED)
    return role


def seat_of(role: int | None) -> int:
    if not role:
        raise DeniedError("Only a seat's own link can play it; this one can watch.")
    return role


async def answer(live_games: LiveGames, live_game: LiveGame, seat: int, given: Answering) -> Accepted:
    try:
        await live_games.commits.execute(live_game, Answer(seat, given.answer, given.question, given.word))
    except StaleError:
        if await live_games.reading.run(lambda: _was_given(live_games.writer.load(live_game.stream.ref), seat, given)):
            return Accepted(given.question, repeated=True)
        raise
    return Accepted(given.question, repeated=False)


async def hint(live_games: LiveGames, live_game: LiveGame, seat: int, asked: Hinting) -> Advice:
    positions: list[Position] = []

    def decision(position: Position) -> Events:
        positions.append(position)
        taken = Hint(seat, asked.question)(position)
        return taken if position.game.appraise and None not in position.words else ()

    await live_games.commits.execute(live_game, decision)
    return await live_games.thinking.run(_advice, positions[-1], seat, asked.question)


def _advice(position: Position, seat: int, question: str) -> Advice:
    ranking = tuple(map(lambda one: Appraised(one.move.answer, one.expected, one.win), appraisals(position, seat)))
    return Advice(question, advice(position, seat), ranking[0].answer if ranking else None, ranking)


def _was_given(log: AuditedLog, seat: int, given: Answering) -> bool:
    """Whether this is a retry of a move that the log already has."""

    def is_that_move(transition: Transition) -> bool:
        move = transition.event
        if not isinstance(move, Move) or (isinstance(move, WordAdded) and move.word != given.word):
            return False
        asked = question_id(transition.before, move)
        return (move.seat, asked, move.answer) == (seat, given.question, plain_answer(given.answer))

    return any(map(is_that_move, transitions(as_change(log))))
