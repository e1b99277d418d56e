"""The commands that start a game or move in one."""

from itertools import filterfalse
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from more_itertools import first
from msgspec.structs import replace

from gamestore.core.receipts import receipt
from gamestore.errors import InputError
from gamestore.game import PUBLIC, Names
from gamestore.games import game_named
from gamestore.history import listing
from gamestore.league.abandoned import THE_OWNER, note_who_abandoned
from gamestore.league.players import name_notes
from gamestore.play import decisions, moving
from gamestore.play.game_stream import GameChange
from gamestore.play.replay import as_change
from gamestore.play.replay import fork as forked
from gamestore.play.views.narration import narrate_all
from gamestore.play.views.screens import standing
from gamestore.play.views.summary import Filter
from gamestore.play.views.visibility import snapshot
from gamestore.sequences import among, each

from ..backend.interface import Started
from ..backend.local import GIVE_A_PROGRAM
from ..options import (
    bot_options,
    game_argument,
    json_option,
    key_option,
    name_option,
    screen_option,
    seats_option,
    server_options,
)
from ..session import Session, pass_session
from .score_files import score_file_for, scores_option
from .setup_options import SetupCommand, plan_from, programs_from, setup_options

if TYPE_CHECKING:
    from gamestore.play.outside_bots import Program


@click.command(cls=SetupCommand)
@setup_options
@screen_option
@scores_option
@bot_options
@pass_session
def play(
    session: Session,
    /,
    screen: bool,
    scores: Path | None,
    bots: tuple[str, ...],
    bot_timeout: float,
    bot_results: bool,
    **setup: Any,
) -> None:
    """Start a game and play it. Every move is saved as it is made.

    At any question, ? explains the rules, h gives a hint, u takes back a move, and q leaves.

    Without --seats, Match 15 seats four people, and Take5 one person and three greedy bots. Without --name, the game
    is named from its id.

    \b
    Examples:
      gamestore play take5
      gamestore play take5 --rules official --seats ann,bo,bot:expert
      gamestore play match15 --name friday --seats ann,bo,bot:greedy,bot:expert
    """
    from gamestore.play.bots import leaving_seats_to

    from .local_play import LocalPlay

    plan = plan_from(session, **setup)
    if screen and session.has_screen:
        from ..screen.set_up import with_remembered_name

        plan = with_remembered_name(plan, listing.newest(session.writer.database, Filter()))
    game = game_named(plan.game)
    seats = plan.seats or game.default_seats
    programs = programs_from(session, game, seats, bots, bot_timeout, bot_results)
    stranger = first(filterfalse(among(programs), moving.outside_bots(game, seats)), None)
    if stranger:
        raise moving.unknown_bot(game, stranger, GIVE_A_PROGRAM)
    each(lambda program: program.start(seats.index(program.player) + 1), programs.values())
    writer = session.writer
    score_file = score_file_for(session, game, scores)
    notes = name_notes(writer, seats, league=plan.league)
    change = writer.create(leaving_seats_to(programs, plan))
    each(session.terminal.note, notes)
    if screen and session.has_screen:
        _play_on_screen(session, change, programs, score_file)
    else:
        LocalPlay(session, change.after, programs, score_file).start(change)


@click.command(cls=SetupCommand)
@setup_options
@server_options
@json_option
@pass_session
def new(session: Session, /, turn_seconds: int | None, as_json: bool, **setup: Any) -> None:
    """Start a game, run it to the first human choice, and print its id.

    With --server, print a link for each person too.

    \b
    Examples:
      gamestore new take5 --name friday --seats ann,bo
      gamestore --server http://127.0.0.1:8000 new take5 --seats ann,bo
    """
    _announce(session, session.backend.start(replace(plan_from(session, **setup), turn_seconds=turn_seconds)), as_json)


@click.command()
@game_argument(default="last")
@name_option
@key_option
@json_option
@pass_session
def rematch(session: Session, game: str, name: str | None, as_json: bool) -> None:
    """Start a game with the same seats, options and league as an earlier one, and print its id.

    The default is the newest game. The cards are shuffled afresh, whatever seed or deck that game had.

    \b
    Examples:
      gamestore rematch
      gamestore rematch friday --name friday-2
    """
    _announce(session, session.backend.start(replace(session.backend.rematch(game), name=name)), as_json)


@click.command()
@game_argument(required=False)
@screen_option
@scores_option
@bot_options
@pass_session
def resume(
    session: Session,
    game: str | None,
    screen: bool,
    scores: Path | None,
    bots: tuple[str, ...],
    bot_timeout: float,
    bot_results: bool,
) -> None:
    """Go on exactly where a game stopped. The default is the latest unfinished game.

    \b
    Examples:
      gamestore resume
      gamestore resume friday
    """
    from .local_play import LocalPlay

    log = session.writer.load(listing.latest_unfinished(session.writer)) if game is None else session.load(game)
    stream, position = log.stream, log.position
    if stream.state.ended:
        raise InputError(
            f"{stream.ref.name} is {position.status}; watch it with: {session.backend.command('replay', stream.ref)}"
        )
    decisions.check_is_dealt_here(position)
    programs = programs_from(session, position.game, position.created.seats, bots, bot_timeout, bot_results)
    score_file = score_file_for(session, position.game, scores)
    if screen and session.has_screen:
        _play_on_screen(session, as_change(log), programs, score_file)
    else:
        LocalPlay(session, stream, programs, score_file).resume(log)


@click.command()
@game_argument()
@click.option("--seat", type=int, required=True, metavar="N", help="The seat that moves.")
@click.option("--turn", type=int, metavar="N", help="Refuse the move unless this is the turn being played.")
@click.option("--ask", metavar="WORD", help="Refuse it unless this is asked: card, row, pick or swap.")
@click.argument("answer")
@json_option
@pass_session
def move(session: Session, game: str, seat: int, turn: int | None, ask: str | None, answer: str, as_json: bool) -> None:
    """Make one move, then run on to the next human choice.

    ANSWER is what you would type at the question: a card, a row, d or s. In a script, give both --turn and --ask, so
    that a retry cannot answer a later question.

    \b
    Examples:
      gamestore move friday --seat 1 17
      gamestore move last --seat 2 --turn 6 s
    """
    _report(session, moving.move(session.writer, session.load(game).stream, seat, answer, turn, ask), as_json)


@click.command()
@game_argument()
@json_option
@pass_session
def abandon(session: Session, game: str, as_json: bool) -> None:
    """End a game without a result. Its log stays, with every card shown.

    \b
    Example:
      gamestore abandon friday
    """
    change = session.writer.execute(session.load(game).stream, decisions.abandon)
    note_who_abandoned(session.writer, change.after, THE_OWNER)
    _report(session, change, as_json)


@click.command()
@game_argument()
@click.option("--turn", type=int, required=True, metavar="N", help="Go on from the end of this turn. 0 is the deal.")
@name_option
@seats_option
@json_option
@pass_session
def fork(session: Session, game: str, turn: int, name: str | None, seats: Names | None, as_json: bool) -> None:
    """Start a new game from a turn of an ended one, and print its id.

    \b
    Example:
      gamestore fork friday --turn 6 --name what-if --seats ann,bot:expert
    """
    start = forked(session.load(game), turn, name, seats)
    _announce(session, session.local.start(start.plan, start.events), as_json)


def _play_on_screen(session: Session, so_far: GameChange, programs: "dict[str, Program]", scores: Path | None) -> None:
    from ..screen.routes import Routes

    routes = Routes(session, programs)
    routes.show(routes.playing(so_far, scores))


def _announce(session: Session, started: Started, as_json: bool) -> None:
    if as_json:
        session.terminal.json(started.document)
    else:
        session.terminal.say(*started.lines)
        each(session.terminal.note, started.next_steps)


def _report(session: Session, change: GameChange, as_json: bool) -> None:
    stream = change.after
    if as_json:
        session.terminal.json(snapshot(stream, PUBLIC))
        return
    session.terminal.tell(*narrate_all(change), paint=stream.state.game.wording.paint)
    if stream.state.ended:
        session.terminal.say(f"Receipt: {receipt(stream)}")
    else:
        session.terminal.tell(*standing(stream))


COMMANDS = {
    "play": play,
    "new": new,
    "rematch": rematch,
    "resume": resume,
    "move": move,
    "abandon": abandon,
    "fork": fork,
}
