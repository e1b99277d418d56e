"""Letting bots move. The terminal, the server and simulations all do it through here."""

from collections.abc import Callable, Container, Iterator, Mapping
from functools import partial
from itertools import filterfalse, islice, takewhile
from typing import TypeAlias

from more_itertools import iterate
from msgspec.structs import replace

from gamestore.core.cycle import EventStore, execute
from gamestore.core.decider import Decision
from gamestore.core.stream import unchanged
from gamestore.errors import BotError
from gamestore.game import AnyGame, Move
from gamestore.play.creation import Plan
from gamestore.play.decisions import bot_move, plain_answer
from gamestore.play.game_stream import GameChange, GameStream
from gamestore.play.names import BOT, as_bot
from gamestore.play.position import Position
from gamestore.play.referee import moves, question_id
from gamestore.sequences import among, keyed, places
from gamestore.text import listed, quoted

Player: TypeAlias = Callable[[GameStream, int], Move]  # chooses for a seat that is waited for
Lineup: TypeAlias = Mapping[int, Player]  # by seat; a person's seat is not in it


def lineup(position: Position, outside: Mapping[str, Player] | None = None) -> Lineup:
    """The built-in bots in this game, and the outside ones that are given by the name that they sit as."""
    built_in = dict(map(lambda bot: (BOT + bot, partial(_built_in, bot)), position.game.bots))
    players: dict[str, Player] = {**built_in, **(outside or {})}
    names = position.created.seats
    seats = filter(lambda seat: names[seat - 1] in players, places(names))
    return keyed(lambda seat: players[names[seat - 1]], seats)


def leaving_seats_to(outside: Container[str], plan: Plan) -> Plan:
    """The plan, for a game in which these outside bots sit even if a later built-in bot has the same name."""
    return replace(plan, built_in=tuple(filterfalse(among(outside), plan.seats or ())))


def reserved_names(game: AnyGame) -> frozenset[str]:
    """What no outside bot may sit as."""
    return frozenset(map(as_bot, game.bots.keys() - game.later_bots))


def bots_to_move(position: Position, bots: Lineup) -> tuple[int, ...]:
    """Those of the lineup, and the stand-ins, that are waited for."""
    seats = sorted({*bots, *position.stood_in}) if position.held_from else bots
    return tuple(filter(partial(moves, position), seats))


def think(stream: GameStream, bots: Lineup) -> Decision[Position]:
    """A move for each bot that is waited for. Thinking is slow, so it is done once, before the cycle begins."""
    position = stream.state

    def choose(seat: int) -> Move:
        return (
            _built_in(position.game.stand_in, stream, seat) if seat in position.stood_in else bots[seat](stream, seat)
        )

    return partial(still_open, position, tuple(map(choose, bots_to_move(position, bots))))


def still_open(asked: Position, chosen: tuple[Move, ...], position: Position) -> tuple[Move, ...]:
    """Those of the chosen moves whose questions are still open, and whose seats have not changed hands."""

    def is_open(move: Move) -> bool:
        if position.holder(move.seat) != asked.holder(move.seat):
            return False
        return move in moves(position, move.seat) and question_id(position, move) == question_id(asked, move)

    return chosen if position is asked else tuple(filter(is_open, chosen))


def run_bots(store: EventStore, stream: GameStream, bots: Lineup) -> Iterator[GameChange]:
    """Each change as it is stored, until only people are waited for."""

    def next_change(last: GameChange) -> GameChange:
        return execute(store, last.after, think(last.after, bots))

    changes = islice(iterate(next_change, unchanged(stream)), 1, None)
    return takewhile(lambda change: change.events, changes)


def answered(player: str, choices: tuple[Move, ...], typed: str) -> Move:
    """The move that an outside bot's answer names."""
    answers = tuple(map(lambda move: move.answer, choices))
    return choices[answers.index(legal_answer(player, answers, typed))]


def legal_answer(player: str, answers: tuple[str, ...], typed: str) -> str:
    answer = plain_answer(typed).strip('"')  # a JSON string is as good as the bare word
    if answer not in answers:
        raise BotError(f"{player} answered {quoted(typed.strip())}, but it must answer {listed(answers, 'or')}.")
    return answer


def _built_in(bot: str, stream: GameStream, seat: int) -> Move:
    return bot_move(stream.state, seat, bot)
