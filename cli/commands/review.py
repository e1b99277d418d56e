"""The review command."""

from collections.abc import Mapping, Sequence

import click
from more_itertools import map_reduce

from gamestore.analysis import review as reviews
from gamestore.analysis.review import Choice, Review, SeatReview
from gamestore.errors import InputError
from gamestore.game import Names
from gamestore.gameplay.audit import AuditedLog
from gamestore.sequences import places

from ..options import game_argument, json_option
from ..session import Session, pass_session
from ..sources.local import ViewRequest
from ..ui.progress import with_progress

CHOICES = ("TURN", "PLAYER", "CHOICE", "PLAYED", "BEST", "LOST", "+/-", "")
SEATS = ("PLAYER", "POINTS", "EXPECTED", "LOST", "LUCK", "MISTAKES", "")
LEGEND = (
    "LOST is what the choices cost against the best ones.",
    "Once a game is finished, EXPECTED is what the cards promised with best play,",
    "and LUCK is the rest of the difference, positive when it helped.",
)


@click.command()
@game_argument()
@click.option("--seat", type=int, metavar="N", help="Review one seat only.")
@click.option("--reveal", is_flag=True, help="Review every seat of an unfinished game, which shows their cards.")
@json_option
@pass_session
def review(session: Session, game: str, seat: int | None, reveal: bool, as_json: bool) -> None:
    """Set each choice beside the best one, judged on what that seat could see then.

    A choice is a mistake only when its loss is well beyond the sampling error.

    \b
    Examples:
      gamestore review last --seat 1
      gamestore review friday --json
    """
    log = session.source.log(game)
    found, terminal = _review(log, ViewRequest(game, seat, reveal)), session.terminal
    if as_json:
        terminal.json(found)
    else:
        rows = map(lambda choice: _choice_row(log.position.names, choice), found.choices)
        terminal.table(CHOICES, rows, right=("TURN", "PLAYED", "BEST", "LOST", "+/-"))
        terminal.say("")
        terminal.table(SEATS, map(_seat_row, found.seats), right=SEATS[1:-1])
        terminal.say("", f"The {log.position.game.best} points win. {LEGEND[0]}", *LEGEND[1:])
    session.source.check_undamaged()


def comments_by_turn(session: Session, request: ViewRequest) -> Mapping[int, Sequence[str]]:
    log = session.source.log(request.game)
    names = log.position.names
    choices = _review(log, request).choices
    return map_reduce(
        choices, lambda choice: choice.turn, lambda choice: reviews.comment(choice, names[choice.seat - 1])
    )


def _review(log: AuditedLog, request: ViewRequest) -> Review:
    viewer = request.of(log).viewer
    seats = (request.seat,) if request.seat else tuple(filter(viewer.sees, places(log.position.names)))
    if not seats:
        raise InputError(f"{log.ref.name} is unfinished, and a review shows cards; name a seat, or add --reveal.")
    decisions = reviews.decisions(log, seats)
    return reviews.summed_up(log, seats, with_progress("Reviewing", map(reviews.judge, decisions), len(decisions)))


def _choice_row(names: Names, choice: Choice) -> tuple[object, ...]:
    figures = ("", "") if choice.is_best else (f"{choice.loss:.1f}", f"{choice.stderr:.1f}")
    verdict = "best" if choice.is_best else "MISTAKE" if choice.mistake else "close"
    return choice.turn, names[choice.seat - 1], choice.ask, choice.played, choice.best, *figures, verdict


def _seat_row(seat: SeatReview) -> tuple[object, ...]:
    expected = "-" if seat.expected is None else f"{seat.expected:.1f}"
    luck = "-" if seat.luck is None else f"{seat.luck:+.1f}"
    mistakes = f"{seat.mistakes} of {seat.choices}"
    return seat.player, seat.points, expected, f"{seat.loss:.1f}", luck, mistakes, reviews.summary_of(seat)


COMMANDS = {"review": review}
