"""Positions from a player's own games, asked again."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from gamestore.game import Lines
from gamestore.play.decisions import plain_answer
from gamestore.play.views.visibility import Question
from gamestore.study.choices import JudgedMove
from gamestore.study.mistakes import Puzzle
from gamestore.study.review import option_for

from ..study import puzzle_wording as wording
from .boards.board import Scene
from .page import Key
from .playing import Tell, Update


class Practice:
    take_back: Callable[[Question], None] | None = None

    def __init__(self, puzzles: tuple[Puzzle, ...]) -> None:
        self._puzzles = puzzles
        self._index = 0
        self._answers: list[JudgedMove] = []
        self._tell: Tell = print

    @property
    def _puzzle(self) -> Puzzle:
        return self._puzzles[self._index]

    def start(self, tell: Tell) -> None:
        self._tell = tell
        self._go_to(0)

    def answer(self, asked: Question, typed: str) -> None:
        puzzle = self._puzzle
        if plain_answer(typed) not in asked.moves:
            self._ask((puzzle.game.position.game.wording.refusal(puzzle.choice.view, typed.strip()),))
            return
        tried = option_for(puzzle.choice.options, plain_answer(typed))
        self._answers.append(tried)
        graded = self._update(None, wording.verdict(puzzle, tried))
        if len(self._answers) < len(self._puzzles):
            self._tell(replace(graded, keys=(Key("enter", "next", partial(self._go_to, self._index + 1)),)))
        else:
            self._tell(replace(graded, status=graded.parting[0]))

    def hint(self, asked: Question) -> None:
        self._ask(wording.hint(self._puzzle))

    def _go_to(self, index: int) -> None:
        self._index = index
        self._ask((wording.stakes(self._puzzle),))

    def _ask(self, note: Lines) -> None:
        self._tell(self._update(wording.question(self._puzzle), note))

    def _update(self, asked: Question | None, note: Lines) -> Update:
        puzzle, position = self._puzzle, self._puzzle.game.position
        return Update(
            game=position.game,
            title=wording.heading(puzzle, self._index + 1, len(self._puzzles)),
            scene=Scene(position.names, puzzle.choice.view, (), asked),
            note=note,
            parting=(wording.result(self._answers),),
        )
