"""The commands that start a game or move in one."""

from functools import reduce
from itertools import filterfalse
from pathlib import Path
from typing import Any

import click
from more_itertools import first
from msgspec.structs import replace

from gamestore.bots.turns import lineup, run_bots
from gamestore.core.stream import Change, unchanged
from gamestore.errors import InputError, StaleError
from gamestore.game import PUBLIC, AnyGame, Names
from gamestore.gameplay import decisions
from gamestore.gameplay.game_stream import GameChange
from gamestore.gameplay.names import BOT
from gamestore.gameplay.referee import question_id
from gamestore.gameplay.replay import fork as forked
from gamestore.games import game_named
from gamestore.projections.narration import narrate_all
from gamestore.projections.receipts import receipt
from gamestore.projections.screens import standing
from gamestore.projections.visibility import snapshot
from gamestore.sequences import each

from ..options import bot_options, game_argument, json_option, name_option, seats_option
from ..score_files import score_file_for, scores_option
from ..session import Session, pass_session
from ..setup_options import SetupCommand, outside_bots, plan_from, programs_from, setup_options, unknown_bot


@click.command(cls=SetupCommand)
@setup_options
@scores_option
@bot_options
@pass_session
def play(session: Session, /, scores: Path | None, bots: tuple[str, ...], bot_timeout: float, **setup: Any) -> None:
    """Start a game and play it. Every move is saved as it is made.

    At any question, ? explains the rules, h gives a hint, and q leaves.

    \b
    Examples:
      gamestore play take5
      gamestore play take5 --rules official --seats ann,bo,bot:expert
      gamestore play match15 --name friday --seats ann,bo,bot:greedy,bot:expert
    """
    from ..ui.local_play import LocalPlay

    plan = plan_from(session, **setup)
    game = game_named(plan.game)
    seats = plan.seats or game.default_seats
    programs = programs_from(session, game, seats, bots, bot_timeout)
    stranger = first(filterfalse(programs.__contains__, outside_bots(game, seats)), None)
    if stranger:
        raise unknown_bot(game, stranger)
    each(lambda program: program.start(seats.index(program.player) + 1), programs.values())
    writer = session.writer
    score_file = score_file_for(session, game, scores)
    change = writer.create(plan)
    LocalPlay(session, change.after, programs, score_file).start(change)


@click.command(cls=SetupCommand)
@setup_options
@click.option("--turn-seconds", type=int, metavar="N", help="On a server, let a bot move for whoever takes longer.")
@click.option("--key", envvar="GAMESTORE_KEY", help="The server's key for creating games. Also GAMESTORE_KEY.")
@json_option
@pass_session
def new(session: Session, /, turn_seconds: int | None, key: str | None, as_json: bool, **setup: Any) -> None:
    """Start a game, run it to the first human choice, and print its id.

    With --server, print a link for each person too.

    \b
    Examples:
      gamestore new take5 --name friday --seats ann,bo
      gamestore --server http://127.0.0.1:8000 new take5 --seats ann,bo
    """
    plan = replace(plan_from(session, **setup), turn_seconds=turn_seconds)
    if session.server:
        from ..sources.remote import create_on_server

        create_on_server(session.terminal, session.server, plan, key, as_json)
        return
    if turn_seconds is not None:
        raise click.UsageError("Only a server keeps time; add --server URL, or leave out --turn-seconds.")
    _check_bots(session, game_named(plan.game), plan.seats or ())
    _announce(session, session.writer.create(plan), as_json)


@click.command()
@game_argument(required=False)
@scores_option
@bot_options
@pass_session
def resume(session: Session, game: str | None, scores: Path | None, bots: tuple[str, ...], bot_timeout: float) -> None:
    """Go on exactly where a game stopped. The default is the latest unfinished game.

    \b
    Examples:
      gamestore resume
      gamestore resume friday
    """
    from ..ui.local_play import LocalPlay

    log = session.writer.load(session.writer.latest_unfinished()) if game is None else session.load(game)
    stream, position = log.stream, log.position
    if stream.state.ended:
        raise InputError(
            f"{stream.ref.name} is {position.status}; watch it with: {session.command('replay', stream.ref)}"
        )
    programs = programs_from(session, position.game, position.created.seats, bots, bot_timeout)
    LocalPlay(session, stream, programs, score_file_for(session, position.game, scores)).resume(log)


@click.command()
@game_argument()
@click.option("--seat", type=int, required=True, metavar="N", help="The seat that moves.")
@click.option("--turn", type=int, metavar="N", help="Refuse the move unless this is the turn being played.")
@click.argument("answer")
@json_option
@pass_session
def move(session: Session, game: str, seat: int, turn: int | None, answer: str, as_json: bool) -> None:
    """Make one move, then run on to the next human choice.

    ANSWER is what you would type at the question: a card, a row, d or s.

    \b
    Examples:
      gamestore move friday --seat 1 17
      gamestore move last --seat 2 --turn 6 s
    """
    before = _with_bots(session, unchanged(session.load(game).stream))
    position = before.after.state
    asked = question_id(position, decisions.open_moves(position, seat)[0])
    if turn not in (None, position.outcome.turns + 1):
        raise StaleError(f"The turn being played is {position.outcome.turns + 1}, not {turn}; look at the game again.")
    made = before.then(session.writer.execute(before.after, decisions.Answer(seat, answer, asked)))
    _report(session, _with_bots(session, made), as_json)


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
    _report(session, session.writer.execute(session.load(game).stream, decisions.abandon), as_json)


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
    _check_bots(session, game_named(start.plan.game), seats or ())
    _announce(session, session.writer.create(start.plan, start.events), as_json)


def _check_bots(session: Session, game: AnyGame, seats: Names) -> None:
    """An outside bot may get its program later, from `resume`. A misspelt built-in one would wait for ever."""
    from difflib import get_close_matches

    def check(player: str) -> None:
        name = player.removeprefix(BOT)
        if get_close_matches(name.lower(), game.bots, cutoff=0.8) and not name[-1].isdigit():
            raise unknown_bot(game, player)
        session.terminal.note(f"{player} is not built in; give its program to resume with --bot {name}=COMMAND.")

    each(check, dict.fromkeys(outside_bots(game, seats)))


def _with_bots(session: Session, change: GameChange) -> GameChange:
    return reduce(Change.then, run_bots(session.writer, change.after, lineup(change.after.state)), change)


def _announce(session: Session, created: GameChange, as_json: bool) -> None:
    stream = _with_bots(session, created).after
    if as_json:
        session.terminal.json(snapshot(stream, PUBLIC))
        return
    session.terminal.say(stream.ref.id)
    if session.terminal.interactive:
        verb = "replay" if stream.state.ended else "resume"
        session.terminal.note(f"Next: {session.command(verb, stream.ref)}")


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


COMMANDS = {"play": play, "new": new, "resume": resume, "move": move, "abandon": abandon, "fork": fork}
