"""A review in words: one choice in a line, or in full beside the position that was faced."""

from collections.abc import Callable, Collection, Iterable
from itertools import islice, repeat

import click

from gamestore.game import Lines, Names
from gamestore.games.appraising.ranking import percent
from gamestore.play.names import is_bot
from gamestore.sequences import among, places
from gamestore.study.choices import Grade, JudgedMove
from gamestore.study.review import Choice, option_for

from ..terminal.output import Paint

MARKS: dict[Grade, str] = {"best": "", "good": "", "inaccuracy": "?!", "mistake": "?", "blunder": "??"}
COLOURS = {"?!": "cyan", "?": "yellow", "??": "red"}
MAKERS = {
    "player": "{}",
    "timer": "the timer, for {},",
    "stand-in": "a stand-in, for {},",
    "parent": "before the fork, seat {seat}",
}
WORST_SHOWN = 3
MOVES_SHOWN = 10
LOSS_LEGEND = "Loss weighs winning and the others' points too, not only Expected."


def readers(seats: Collection[int], players: Names) -> tuple[int, ...]:
    """Of the seats in a review, those that it is about: the people's, if any were people's."""
    people = tuple(filter(lambda seat: seat in seats and not is_bot(players[seat - 1]), places(players)))
    return people or tuple(seats)


def judgement(choice: Choice, option: JudgedMove) -> str:
    """Of the move that was played, or of one that is tried later."""
    best = choice.move_names[choice.best]
    if option.grade == "best":
        return "the best choice" if option.move == choice.best else f"as good as {best}"
    grade = {"good": "good", "inaccuracy": "an inaccuracy"}.get(option.grade, f"a {option.grade}")
    return f"{grade}, {best} was better by {option.loss:.1f}"


def comment(choice: Choice, names: Names) -> str:
    maker = MAKERS[choice.made_by].format(names[choice.seat - 1], seat=choice.seat)
    return f"{maker} chose {choice.move_names[choice.played]}: {judgement(choice, choice.verdict)}."


def headline(choice: Choice, names: Names) -> str:
    when = "Before turn" if choice.ask == "pick" else "Turn"
    return f"{MARKS[choice.grade]:<2} {when} {choice.turn}: {comment(choice, names)}"


def in_full(choice: Choice, names: Names) -> Lines:
    return headline(choice, names), f"   {choice.why}", *choice.drawing, *options_table(choice, choice.played)


def options_table(choice: Choice, marked: str) -> Lines:
    """A column for each move, best first, so that ten of them fit beside the board on a small screen.

    Of more than ten, it has the best and the one that is marked.
    """
    names, others = choice.move_names, filter(lambda option: option.move != marked, choice.options)
    kept = (option_for(choice.options, marked), *islice(others, MOVES_SHOWN - 1))
    shown = tuple(filter(among(kept), choice.options))
    column = max(6, 3 + max(map(len, names.values())))

    def line(label: str, cell: Callable[[JudgedMove], str]) -> str:
        return f"  {label:<9}" + "".join(map(str.rjust, map(cell, shown), repeat(column)))

    return (
        line("Move", lambda option: f"[{names[option.move]}]" if option.move == marked else names[option.move]),
        line("Expected", lambda option: f"{option.expected:.{int(abs(option.expected) < 1000)}f}"),
        line("Wins", lambda option: percent(option.win)),
        line("Loss", lambda option: "-" if option.grade == "best" else f"{option.loss:.1f}"),
    )


def worst_mistakes(choices: Iterable[Choice]) -> tuple[Choice, ...]:
    """`choices` come costliest first."""
    return tuple(filter(lambda choice: choice.mistake, choices))[:WORST_SHOWN]


def with_grades(paint: Paint) -> Paint:
    """A game's own colours, and a colour for the headline of each size of mistake."""

    def painted(line: str) -> str:
        colour = COLOURS.get(line[:2].rstrip())
        return click.style(line, fg=colour, bold=True) if colour else paint(line)

    return painted
