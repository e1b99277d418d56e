"""What the holder of a token may do. HTTP and the WebSocket both come through here."""

from functools import partial

from gamestore.core.decider import Events
from gamestore.errors import DeniedError, StaleError
from gamestore.game import PUBLIC, Move
from gamestore.history.perspective import Perspective
from gamestore.play.decisions import Answer, Hint, plain_answer
from gamestore.play.events import HintTaken, WordAdded
from gamestore.play.game_stream import GameChange
from gamestore.play.position import Position
from gamestore.play.referee import moves, question_id
from gamestore.play.replay import Transition, as_change, transitions
from gamestore.play.views.visibility import Asker
from gamestore.store import tokens
from gamestore.store.writer import Writer
from gamestore.web.protocol.advice import advice_for
from gamestore.web.protocol.links import digest
from gamestore.web.protocol.messages import Accepted, Advice, Answering, Hinting
from gamestore.web.server.live.live_game import LiveGame
from gamestore.web.server.live.live_games import LiveGames
from gamestore.web.server.live.live_presence import Visitor
from gamestore.web.server.routes.readings import Reading, reply_to

REVOKED = "This link is not valid for this game, or has been replaced; ask the host for a new one."
SITTING_OUT = "A bot is playing out this deal for you, and you will see your cards from the next. Until then, watch."


async def role_of(live_games: LiveGames, live_game: LiveGame, token: str | None) -> int | None:
    """A seat, `HOST`, or None for someone without a token."""
    if token is None:
        return None
    role = await _stored_role(live_games, live_game, token)
    live_games.presence.saw(Visitor(digest(token).hex(), live_game.stream.ref.id))
    if role and live_game.stream.state.created.league:
        position = (await live_games.commits.catch_up(live_game)).state  # it must be no older than the token
        if role in position.returning and not position.ended:
            raise DeniedError(SITTING_OUT)
        if position.held_from:  # perhaps the bot has only just given way, and to another token
            return await _stored_role(live_games, live_game, token)
    return role


async def _stored_role(live_games: LiveGames, live_game: LiveGame, token: str) -> int:
    role = await live_games.query(tokens.seat_of, live_game.stream.ref.key, digest(token))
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
        if await _is_repeated(live_games, live_game, seat, given):
            return Accepted(given.question, repeated=True)
        raise
    return Accepted(given.question, repeated=False)


async def hint(live_games: LiveGames, live_game: LiveGame, seat: int, asked: Hinting) -> Advice:
    """The log records one hint for a question, however often it is asked for."""
    positions: list[Position] = []
    await live_games.commits.catch_up(live_game)
    is_repeated = await live_games.reading.run(_was_hinted, await live_game.recent(), seat, asked.question)

    def decision(position: Position) -> Events:
        positions.append(position)
        taken = Hint(seat, asked.question)(position)
        return taken if position.game.appraise and None not in position.words and not is_repeated else ()

    live_games.workers.check_room_for_a_hint()
    await live_games.commits.execute(live_game, decision)
    return await live_games.workers.search(advice_for, positions[-1], seat, asked.question)


def _was_hinted(recent: GameChange, seat: int, question: str) -> bool:
    hints = filter(lambda transition: transition.event == HintTaken(seat), transitions(recent))
    return question in map(lambda taken: question_id(taken.before, moves(taken.before, seat)[0]), hints)


async def _is_repeated(live_games: LiveGames, live_game: LiveGame, seat: int, given: Answering) -> bool:
    """Whether this is a retry of a move that the log already has. Nearly always, a recent one."""
    recent, turn = await live_game.recent(), given.question.partition("-")[0].partition(".")[0]
    if _was_given(recent, seat, given):
        return True
    if not (turn.isdecimal() and int(turn) <= recent.before.state.outcome.turns + 1 and recent.before.last.seq > 2):
        return False
    stream = recent.after
    reading = Reading(stream.ref, stream.last, Asker(), PUBLIC, partial(_was_ever_given, seat, given))
    return await reply_to(reading, live_games, f"seat {seat} of {stream.ref.id}") == b"true"


def _was_ever_given(seat: int, given: Answering, _writer: Writer, game: Perspective) -> bool:
    return _was_given(as_change(game.log), seat, given)


def _was_given(change: GameChange, seat: int, given: Answering) -> bool:
    def is_that_move(transition: Transition) -> bool:
        move = transition.event
        if not isinstance(move, Move) or (isinstance(move, WordAdded) and move.word != given.word):
            return False
        asked = question_id(transition.before, move)
        return (move.seat, asked, move.answer) == (seat, given.question, plain_answer(given.answer))

    return any(map(is_that_move, transitions(change)))
