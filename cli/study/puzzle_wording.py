"""What is said of a position that is practised, in lines or on the screen."""

from gamestore.game import Lines
from gamestore.play.views.visibility import Question
from gamestore.study.choices import MISTAKES, JudgedMove
from gamestore.study.mistakes import Puzzle, advice_on

from . import verdicts


def heading(puzzle: Puzzle, number: int, total: int) -> str:
    return f"{number} of {total}: {puzzle.game.name}, turn {puzzle.choice.turn}"


def question(puzzle: Puzzle) -> Question:
    """Its moves are sorted, since the options come best first."""
    choice, position = puzzle.choice, puzzle.game.position
    moves = sorted(map(lambda option: option.move, choice.options), key=lambda move: (len(move), move))
    prompt = position.game.wording.prompt(choice.view, position.names)
    return Question(f"{choice.turn}-{choice.ask}", choice.seat, choice.ask, tuple(moves), prompt)


def stakes(puzzle: Puzzle) -> str:
    """The grade depends on the rules, and on how near the game is to its end."""
    game, options = puzzle.game.position.game, puzzle.game.position.setup.options
    chosen = map(
        lambda name: name if options[name] is True else f"{name}: {options[name]}", filter(options.get, options)
    )
    rules = ", ".join((game.wording.title, *chosen))
    return f"{rules}. This is deal {puzzle.choice.deal}, and the {game.best} points win."


def hint(puzzle: Puzzle) -> Lines:
    choice = puzzle.choice
    then = f"Hint: in the game you chose {choice.move_names[choice.played]}, and lost {choice.loss:.1f}."
    return tuple(filter(None, (then, advice_on(puzzle.game.position.game, choice.verdict.kind))))


def verdict(puzzle: Puzzle, tried: JudgedMove) -> Lines:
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


def result(answers: list[JudgedMove]) -> str:
    if not answers:
        return "Nothing was answered."
    sound = sum(map(lambda tried: tried.grade not in MISTAKES, answers))
    return f"You found a good move in {sound} of {len(answers)}."
