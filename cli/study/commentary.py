"""A review, laid over the turns of a replay."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain

from more_itertools import map_reduce, partition
from msgspec.structs import replace

from gamestore.game import Lines
from gamestore.play.position import Position
from gamestore.play.views.screens import Frame
from gamestore.study.review import Choice, Review, costliest

from . import verdicts


class Commentary:
    def __init__(self, position: Position, review: Review) -> None:
        self._names = position.names
        self._readers = verdicts.readers(tuple(map(lambda seat: seat.seat, review.seats)), position.created.seats)
        self._by_turn = map_reduce(review.choices, lambda choice: choice.turn)
        self._costliest = costliest(filter(self._is_readers, review.choices))

    @property
    def mistakes(self) -> tuple[int, ...]:
        """The turns in which the reader made one."""
        mistakes = filter(lambda choice: choice.mistake, self._costliest)
        return tuple(sorted(set(map(lambda choice: choice.turn, mistakes))))

    def added_to(self, frame: Frame) -> Frame:
        """A pipe gets a line for each choice."""
        return replace(frame, lines=frame.lines + self._remarks(self._by_turn.get(frame.turn, [])))

    def around(self, turn: int, story: Lines) -> Lines:
        """On a screen, the reader's choice comes first, with the position before it."""
        others, own = partition(self._is_readers, self._by_turn.get(turn, []))
        return *(self._in_full(tuple(own)) if turn else self._opening()), *story, *self._remarks(others)

    def _is_readers(self, choice: Choice) -> bool:
        return choice.seat in self._readers

    def _opening(self) -> Lines:
        worst = tuple(map(partial(verdicts.headline, names=self._names), verdicts.worst_mistakes(self._costliest)))
        return ("The worst moves:", *worst, "") if worst else ("The review found no mistakes.", "")

    def _in_full(self, choices: Sequence[Choice]) -> Lines:
        worst_first = sorted(choices, key=lambda choice: -choice.loss)
        verdict_lines = map(lambda choice: (*verdicts.in_full(choice, self._names), ""), worst_first)
        return (*chain.from_iterable(verdict_lines), verdicts.LOSS_LEGEND, "What happened:") if choices else ()

    def _remarks(self, choices: Iterable[Choice]) -> Lines:
        def remark(choice: Choice) -> str:
            return f"  Review: {verdicts.comment(choice, self._names)}{f' {choice.why}' * choice.mistake}"

        return tuple(map(remark, choices))
