"""The practice command."""

from contextlib import suppress
from functools import partial
from itertools import chain, count, filterfalse

import click
from more_itertools import first

from gamestore.errors import NotFoundError
from gamestore.game import Lines
from gamestore.history import listing
from gamestore.play.names import is_bot
from gamestore.play.views.summary import Filter
from gamestore.play.views.visibility import Question
from gamestore.sequences import among, each
from gamestore.study.choices import MISTAKES, JudgedMove
from gamestore.study.improvement import Puzzle, advice_on, can_be_studied, puzzles, recent_games
from gamestore.study.review import option_for
from gamestore.text import counted, quoted

from ..options import number_option
from ..session import Session, pass_session
from ..terminal.output import Terminal, bold
from ..terminal.prompt import Keyboard, Leave
from . import verdicts
from .effort import FULL_EFFORT

KEYS = "Type ? for the rules, h for a hint, or q to stop."


@click.command()
@click.argument("player", required=False)
@number_option("--limit", type=click.IntRange(1, 10**9), default=10, help="How many positions to ask.")
@pass_session
def practice(session: Session, player: str | None, limit: int) -> None:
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
    terminal.tell(f"{counted(len(asked), 'position')} that {player} got wrong in {played}, worst first.")
    if terminal.interactive:
        terminal.say(KEYS)
    answers: list[JudgedMove] = []
    with suppress(Leave):
        each(answers.append, map(partial(_attempt, terminal, len(asked)), count(1), asked))
    terminal.tell("", _result(asked, answers))


def _latest_person(session: Session) -> str:
    ended = filter(can_be_studied, listing.newest(session.writer.database, Filter(limit=500)))
    person = first(filterfalse(is_bot, chain.from_iterable(map(lambda game: game.seats, ended))), None)
    if person is None:
        raise NotFoundError("Nobody has played a game here to its end yet; start one with 'gamestore play take5'.")
    return person


def _attempt(terminal: Terminal, total: int, number: int, puzzle: Puzzle) -> JudgedMove:
    choice, position = puzzle.choice, puzzle.game.position
    wording, keyboard = position.game.wording, Keyboard(terminal, position.game, keys=KEYS)
    prompt = wording.prompt(choice.view, position.names)
    moves = tuple(map(lambda option: option.move, choice.options))
    terminal.tell("", f"{number} of {total}: {puzzle.game.name}, turn {choice.turn}", paint=bold)
    terminal.tell(_stakes(puzzle))
    keyboard.say(*filterfalse(among(prompt), choice.drawing))
    question = Question(f"{choice.turn}-{choice.ask}", choice.seat, choice.ask, moves, prompt)
    answer = keyboard.ask(question, partial(wording.refusal, choice.view), partial(_hint, puzzle))
    tried = option_for(choice.options, answer)
    terminal.tell(*_verdict(puzzle, tried), paint=verdicts.with_grades(wording.paint))
    return tried


def _stakes(puzzle: Puzzle) -> str:
    """The grade depends on the rules, and on how near the game is to its end."""
    game, options = puzzle.game.position.game, puzzle.game.position.setup.options
    chosen = map(
        lambda name: name if options[name] is True else f"{name}: {options[name]}", filter(options.get, options)
    )
    rules = ", ".join((game.wording.title, *chosen))
    return f"{rules}. This is deal {puzzle.choice.deal}, and the {game.best} points win."


def _hint(puzzle: Puzzle) -> Lines:
    choice = puzzle.choice
    then = f"Hint: in the game you chose {choice.move_names[choice.played]}, and lost {choice.loss:.1f}."
    return tuple(filter(None, (then, advice_on(puzzle.game.position.game, choice.verdict.kind))))


def _verdict(puzzle: Puzzle, tried: JudgedMove) -> Lines:
    choice = puzzle.choice
    names = choice.move_names
    then = f"   In the game you chose {names[choice.played]}, which lost {choice.loss:.1f}."
    return (
        f"{verdicts.MARKS[tried.grade]:<2} You chose {names[tried.move]}: {verdicts.judgement(choice, tried)}.",
        f"   {tried.why}",
        "   You made the same move in the game." if tried.move == choice.played else then,
        *verdicts.options_table(choice, tried.move),
        f"  {verdicts.LOSS_LEGEND}",
    )


def _result(asked: tuple[Puzzle, ...], answers: list[JudgedMove]) -> str:
    if not answers:
        return "Nothing was answered."
    sound = sum(map(lambda tried: tried.grade not in MISTAKES, answers))
    now = sum(map(lambda tried: tried.loss, answers))
    then = sum(map(lambda puzzle: puzzle.choice.loss, asked[: len(answers)]))
    return f"You found a good move in {sound} of {len(answers)}, and lost {now:.1f} where the games lost {then:.1f}."


COMMANDS = {"practice": practice}
