"""The practice command."""

from contextlib import suppress
from functools import partial
from itertools import chain, count, filterfalse

import click
from more_itertools import first

from gamestore.errors import NotFoundError
from gamestore.history import listing
from gamestore.play.names import is_bot
from gamestore.play.views.summary import Filter
from gamestore.sequences import among, each
from gamestore.study.choices import JudgedMove
from gamestore.study.mistakes import Puzzle, can_be_studied, puzzles, recent_games
from gamestore.study.review import option_for
from gamestore.text import counted, quoted

from ..options import number_option, screen_option
from ..session import Session, pass_session
from ..terminal.output import Terminal, bold
from ..terminal.prompt import Keyboard, Leave
from . import puzzle_wording, verdicts
from .effort import FULL_EFFORT

KEYS = "Type ? for the rules, h for a hint, or q to stop."


@click.command()
@click.argument("player", required=False)
@number_option("--limit", type=click.IntRange(1, 10**9), default=10, help="How many positions to ask.")
@screen_option
@pass_session
def practice(session: Session, player: str | None, limit: int, screen: bool) -> None:
    """Ask again the positions that PLAYER got most wrong in their recent games, and grade each answer.

    Without PLAYER, it is the first person in the newest game that was played here and has ended. Nothing is added
    to any game.

    \b
    Examples:
      gamestore practice
      gamestore practice ann --limit 3
    """
    player, terminal = player or _latest_person(session), session.terminal
    games = recent_games(session.writer, Filter(player=player), FULL_EFFORT)
    if not games:
        raise NotFoundError(f"{quoted(player)} has no ended game to learn from; reported and void games are left out.")
    asked, played = puzzles(games)[:limit], counted(len(games), "recent game")
    if not asked:
        terminal.tell(f"{player} made no mistakes in {played}, so there is nothing to practise.")
        return
    if screen and session.has_screen:
        _on_screen(terminal, asked)
        return
    terminal.tell(f"{counted(len(asked), 'position')} that {player} got wrong in {played}, worst first.")
    if terminal.interactive:
        terminal.say(KEYS)
    answers: list[JudgedMove] = []
    with suppress(Leave):
        each(answers.append, map(partial(_attempt, terminal, len(asked)), count(1), asked))
    terminal.tell("", puzzle_wording.result(answers))


def _on_screen(terminal: Terminal, asked: tuple[Puzzle, ...]) -> None:
    from ..screen.app import ScreenApp
    from ..screen.playing import Playing
    from ..screen.practising import Practice

    ScreenApp(terminal, Playing(Practice(asked))).show()


def _latest_person(session: Session) -> str:
    ended = filter(can_be_studied, listing.newest(session.writer.database, Filter(limit=500)))
    person = first(filterfalse(is_bot, chain.from_iterable(map(lambda game: game.seats, ended))), None)
    if person is None:
        raise NotFoundError("Nobody has played a game here to its end yet; start one with 'gamestore play take5'.")
    return person


def _attempt(terminal: Terminal, total: int, number: int, puzzle: Puzzle) -> JudgedMove:
    choice, position = puzzle.choice, puzzle.game.position
    wording, keyboard = position.game.wording, Keyboard(terminal, position.game, keys=KEYS)
    question = puzzle_wording.question(puzzle)
    terminal.tell("", puzzle_wording.heading(puzzle, number, total), paint=bold)
    terminal.tell(puzzle_wording.stakes(puzzle))
    keyboard.say(*filterfalse(among(question.prompt), choice.drawing))
    refusal, hint = partial(wording.refusal, choice.view), partial(puzzle_wording.hint, puzzle)
    answer = keyboard.ask(question, refusal, hint, choice.drawing)
    tried = option_for(choice.options, answer)
    terminal.tell(*puzzle_wording.verdict(puzzle, tried), paint=verdicts.with_grades(wording.paint))
    return tried


COMMANDS = {"practice": practice}
