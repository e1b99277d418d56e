"""The replay command."""

from collections.abc import Iterable
from itertools import dropwhile, takewhile

import click

from gamestore.errors import DeniedError, NotFoundError
from gamestore.play.support import served_game
from gamestore.play.views.screens import Frame
from gamestore.play.views.voids import void_notice
from gamestore.sequences import each

from ..backend.interface import ViewRequest
from ..options import SMALL_NUMBER, Seconds, game_argument, number_option, viewer_options
from ..session import Session, pass_session


@click.command()
@game_argument(default="last")
@number_option("--from", "start", type=SMALL_NUMBER, default=0, help="The first turn. 0 is the deal.")
@number_option("--to", "end", type=SMALL_NUMBER, help="The last turn.")
@viewer_options
@click.option("--review", "reviewed", is_flag=True, help="Show the review of each turn's choices.")
@number_option("--delay", type=Seconds(0.01, 60), metavar="SECONDS", default=1.5, help="Autoplay's pace.")
@pass_session
def replay(
    session: Session,
    game: str,
    start: int,
    end: int | None,
    seat: int | None,
    reveal: bool,
    reviewed: bool,
    delay: float,
) -> None:
    """Watch a game again, turn by turn. In a pipe, print the lines that play printed.

    On a terminal: the arrow keys (or n and b) step, a number and Enter jumps to that turn, a autoplays,
    . and , step by one event, ? lists every key, and q leaves.
    With --review, m goes to the next mistake and M to the one before.

    \b
    Examples:
      gamestore replay last
      gamestore replay friday --as 2 --from 5 --review
    """
    if end is not None and end < start:
        raise click.UsageError(f"--to {end} comes before --from {start}.")
    request = ViewRequest(game, seat, reveal)
    found = session.backend.replay(request)
    if start > found.turns:
        raise NotFoundError(f"There is no turn {start}: {found.name} has completed turns 0 to {found.turns}.")
    frames: Iterable[Frame] = dropwhile(lambda frame: frame.turn < start, found.frames)
    frames = takewhile(lambda frame: end is None or frame.turn <= end, frames)
    paint, review = served_game(found.game).wording.paint, None
    if reviewed:
        from ..study.commentary import Commentary
        from ..study.verdicts import with_grades

        log = session.backend.log(game)
        review = session.backend.review(log, request.seats_to_review(log))
        frames, paint = map(Commentary(log.position, review).added_to, frames), with_grades(paint)
    if session.has_screen:
        from ..screen.pager import FramePager
        from ..screen.routes import Routes

        routes = Routes(session)
        try:
            seen = request.of(session.backend.log(game))
        except DeniedError:
            routes.show(FramePager(found.name, tuple(frames), found.turns, paint, delay))
        else:
            routes.show(routes.replaying(seen, (start, end), delay, review))
    else:
        each(lambda frame: session.terminal.tell(*frame.lines, paint=paint), frames)
    each(session.terminal.note, void_notice(found.void_reason))
    session.backend.check_undamaged()


COMMANDS = {"replay": replay}
