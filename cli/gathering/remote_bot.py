"""A program in a seat on a server. It gets the lines that it would get in a local game."""

from msgspec import json

from gamestore.play.game_stream import GameStream
from gamestore.play.outside_bots import Program
from gamestore.play.views.visibility import Question
from gamestore.web.protocol.messages import State

CHAIR = 1  # one process plays every game, whichever seat it has there


class RemoteBot:
    def __init__(self, command: str, seconds: float, hears_results: bool) -> None:
        self._program = Program("Your bot", command, seconds, hears_results)
        self._program.start(CHAIR)  # a command that cannot start must not take a seat

    def answer(self, state: State, asked: Question) -> str:
        return self._program.answer(
            CHAIR, asked.seat, asked.ask, asked.moves, {**json.decode(state.game), **state.view}
        )

    def game_over(self, stream: GameStream, seat: int) -> None:
        self._program.game_over(stream, seat, CHAIR)

    def close(self) -> None:
        self._program.close()
