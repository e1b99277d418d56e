"""A simulation's results as tables."""

from functools import partial
from itertools import starmap

from gamestore.game import AnyGame, Names
from gamestore.study.figures import SeatFigures
from gamestore.study.simulation import GameRow, Results
from gamestore.text import counted

from ..terminal.output import Terminal

TELLING_ROUNDS = 10  # fewer may be alike by chance


def report(terminal: Terminal, game: AnyGame, results: Results) -> None:
    if results.per_game:
        _games(terminal, results.names, results.per_game)
    played = f"{counted(results.games, 'game')} of {game.wording.title}"
    terminal.say(f"{played}, seed {results.seed}. The {game.best} points win.")
    if results.players < len(results.seats):
        _ranking(terminal, results)
    else:
        heading = ("PLAYER", "MEAN", "+/-", "WINS", "MS A MOVE")
        names = results.names if results.per_game else tuple(map(lambda seat: seat.player, results.seats))
        terminal.table(heading, map(_seat_row, results.seats, names), right=heading[1:])


def warn_if_rounds_are_alike(terminal: Terminal, results: Results) -> None:
    """As under Logic, where nothing is shuffled, between bots that leave nothing to chance."""
    is_unvaried = all(map(lambda seat: round(seat.stderr or 0, 9) == 0, results.seats))
    if is_unvaried and results.games >= TELLING_ROUNDS * len(results.seats):
        terminal.note("Every round had the same scores, so these figures prove no more than one round does.")


def _games(terminal: Terminal, names: Names, games: tuple[GameRow, ...]) -> None:
    heading = ("GAME", "ROUND", "SEED", *(("ID",) if games[0].id else ()), "SCORES")
    terminal.table(heading, map(partial(_game_row, names), games), right=heading[:3])
    terminal.say("")


def _ranking(terminal: Terminal, results: Results) -> None:
    each_played = counted(results.seats[0].games, "game")
    terminal.say(f"The bots met {results.players} at a time. Each played {each_played}, on the same deals.")
    ranked = sorted(zip(results.seats, results.names, strict=True), key=lambda named: named[0].rank)
    heading = ("RANK", "PLAYER", "MEAN", "+/-", "BEHIND", "+/-", "WINS", "+/-", "MS A MOVE")
    terminal.table(heading, starmap(_ranked_row, ranked), right=("RANK", *heading[2:]))


def _game_row(names: Names, game: GameRow) -> tuple[str, ...]:
    scores = ", ".join(map(lambda entrant, score: f"{names[entrant - 1]} {score}", game.entrants, game.scores))
    return str(game.number), str(game.round), str(game.seed), *filter(None, (game.id,)), scores


def _seat_row(seat: SeatFigures, name: str) -> tuple[str, ...]:
    return name, *_estimate(seat.mean, seat.stderr, ".2f"), f"{seat.win_rate:.1%}", f"{seat.ms_per_move:.2f}"


def _ranked_row(seat: SeatFigures, name: str) -> tuple[str, ...]:
    return (
        str(seat.rank),
        name,
        *_estimate(seat.mean, seat.stderr, ".2f"),
        *(_estimate(seat.behind, seat.behind_stderr, ".2f") if seat.rank > 1 else ("", "")),
        *_estimate(seat.win_rate, seat.win_stderr, ".1%"),
        f"{seat.ms_per_move:.2f}",
    )


def _estimate(value: float, stderr: float | None, form: str) -> tuple[str, str]:
    return format(value, form), "" if stderr is None else format(stderr, form)
