"""The review command."""

from collections.abc import Sequence
from functools import partial
from itertools import chain

import click

from gamestore.game import Lines, Names
from gamestore.play.position import Position
from gamestore.study.choices import MISTAKES
from gamestore.study.review import Choice, Review, SeatReview, costliest, only_worst
from gamestore.text import counted

from ..backend.interface import ViewRequest
from ..options import game_argument, json_option, number_option
from ..session import Session, pass_session
from ..terminal.output import Terminal
from . import verdicts

CHOICES = ("TURN", "PLAYER", "CHOICE", "PLAYED", "BEST", "LOSS", "+/-", "")
SEATS = ("PLAYER", "POINTS", "MEAN LOSS", "LUCK", "?!", "?", "??")
LEGEND = (
    "MEAN LOSS is for each choice. Added up, losses come to more than good play would have saved.",
    "?! is an inaccuracy, ? a mistake and ?? a blunder.",
    "LUCK compares the points that the moves were expected to bring with the points that they brought. "
    "It is positive when it helped.",
)
OPTIONS_LEGEND = "Expected is the seat's score at the end of the deal, and Wins is its chance in the whole game."
NOT_THEIRS = {"player": "", "timer": " (the timer's)", "stand-in": " (a stand-in's)", "parent": " (before the fork)"}


@click.command()
@game_argument(default="last")
@click.option("--seat", type=int, metavar="N", help="Review one seat only.")
@click.option("--reveal", is_flag=True, help="Review every seat of an unfinished game, which shows their cards.")
@number_option(
    "--worst", type=click.IntRange(1, 10**9), help="Only the N costliest choices of any seat, costliest first."
)
@click.option("--all", "lists_all", is_flag=True, help="List every choice too, as in a pipe.")
@json_option
@pass_session
def review(
    session: Session, game: str, seat: int | None, reveal: bool, worst: int | None, lists_all: bool, as_json: bool
) -> None:
    """Show your three worst moves beside the positions that you faced, and how well each seat played.

    Each choice is judged on what that seat could see then, and graded by the size of its loss.

    \b
    Examples:
      gamestore review last
      gamestore review friday --seat 2 --worst 5
    """
    log, terminal = session.backend.log(game), session.terminal
    found = session.backend.review(log, ViewRequest(game, seat, reveal).seats_to_review(log))
    if as_json:
        terminal.json(only_worst(found, worst) if worst else found)
    else:
        _show_worst(terminal, log.position, found, worst)
        if lists_all or not (worst or terminal.interactive):
            rows = map(partial(_choice_row, log.position.names), found.choices)
            terminal.table(CHOICES, rows, right=("TURN", "PLAYED", "BEST", "LOSS", "+/-"))
            terminal.say("")
        terminal.table(SEATS, map(_seat_row, found.seats), right=SEATS[1:])
        terminal.tell("", f"The {log.position.game.best} points win. {OPTIONS_LEGEND}", verdicts.LOSS_LEGEND, *LEGEND)
        terminal.tell(*_not_counted(log.position, found.choices))
        if terminal.interactive:
            terminal.say(f"To step through it: {session.backend.command('replay', log.ref)} --review")
    session.backend.check_undamaged()


def _show_worst(terminal: Terminal, position: Position, found: Review, count: int | None) -> None:
    seats = verdicts.readers(tuple(map(lambda seat: seat.seat, found.seats)), position.created.seats)
    own = costliest(filter(lambda choice: choice.seat in seats, found.choices))
    shown = only_worst(found, count).choices if count else verdicts.worst_mistakes(own)
    in_full = map(lambda choice: (*verdicts.in_full(choice, position.names), ""), shown)
    nothing = f"No mistakes in {counted(len(own), 'choice')}." if own else "There is no choice to review."
    opening = () if verdicts.worst_mistakes(shown) else (nothing, "")
    lines = (*opening, *chain.from_iterable(in_full))
    terminal.tell(*lines, paint=verdicts.with_grades(position.game.wording.paint))


def _not_counted(position: Position, choices: Sequence[Choice]) -> Lines:
    parent, makers = position.created.parent, tuple(map(lambda choice: choice.made_by, choices))
    timed_out, stood_in = makers.count("timer"), makers.count("stand-in")
    notes = (
        parent and parent.turn and f"The moves up to turn {parent.turn} came before the fork, and count for nobody.",
        timed_out and f"The timer made {counted(timed_out, 'move')}, for which nobody is charged.",
        stood_in and f"A stand-in made {counted(stood_in, 'move')}, for which nobody is charged.",
    )
    return tuple(map(str, filter(None, notes)))


def _choice_row(names: Names, choice: Choice) -> tuple[object, ...]:
    figures = ("", "") if choice.grade == "best" else (f"{choice.loss:.1f}", f"{choice.stderr:.1f}")
    is_tie = choice.grade == "best" and choice.played != choice.best
    grade = f"as good as {choice.best}" if is_tie else choice.grade.upper() if choice.mistake else choice.grade
    verdict = grade + NOT_THEIRS[choice.made_by]
    return choice.turn, names[choice.seat - 1], choice.ask, choice.played, choice.best, *figures, verdict


def _seat_row(seat: SeatReview) -> tuple[object, ...]:
    a_choice = f"{seat.loss / seat.choices:.2f}" if seat.choices else "-"
    luck = "-" if seat.luck is None else f"{seat.luck:+z.1f}"
    mistakes = map(lambda grade: seat.grades.get(grade, 0), reversed(MISTAKES))
    return seat.player, seat.points, a_choice, luck, *mistakes


COMMANDS = {"review": review}
