"""Games from other packages. Finding them reads the disk, so each way into the program adds them to `GAMES` here."""

from contextlib import redirect_stdout
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from io import StringIO

from gamestore.sequences import each
from gamestore.text import shortened

GROUP = "gamestore.games"
LONGEST_REASON = 300


@cache
def install() -> tuple[str, ...]:
    """Add every plug-in's game that can be added, and give a warning for each of the others."""
    found = sorted(entry_points(group=GROUP), key=lambda entry: (entry.name, entry.value))  # so a clash has one winner
    return tuple(filter(None, map(_install, found)))


@cache
def install_and_warn() -> None:
    """Through `logging`, which prints on standard error unless a program says otherwise, and never raises."""
    if install():
        import logging

        each(logging.getLogger("gamestore").warning, install())


def _install(entry: EntryPoint) -> str | None:
    # Loaded late, since most installations have no plug-in.
    from gamestore.contract.declarations import check_declarations, check_fits_among
    from gamestore.contract.guards import guarded_game
    from gamestore.games import GAMES

    try:
        with redirect_stdout(StringIO()):  # what it prints must not end up in a command's JSON
            game = entry.load()
        check_declarations(game)
        if {game, guarded_game(game)}.isdisjoint(GAMES.values()):  # two packages may name one game
            check_fits_among(GAMES, game)
            GAMES[game.name] = guarded_game(game)
    except AssertionError as breach:
        return _warning(entry, str(breach) or "An assertion in it fails.")
    except (Exception, SystemExit) as error:
        return _warning(entry, f"It raises {type(error).__name__}: {str(error).rstrip('.')}.")
    return None


def _warning(entry: EntryPoint, reason: str) -> str:
    package = entry.dist.name if entry.dist else entry.value
    left_out = shortened(f"the game '{entry.name}' of the package {package} is left out. {reason}", LONGEST_REASON)
    return f"Warning: {left_out} Upgrade or uninstall that package."
