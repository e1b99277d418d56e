"""Games from other packages. Finding them reads the disk, so each way into the program adds them to `GAMES` here."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout, suppress
from functools import cache
from importlib.metadata import Distribution, EntryPoint, distributions, version
from io import StringIO
from pathlib import Path

from more_itertools import flatten, unique_everseen

from gamestore.sequences import each
from gamestore.text import shortened

GROUP = "gamestore.games"
LONGEST_REASON = 300

_editions: dict[str, str] = {}  # by the name of a plug-in's game


@cache
def install() -> tuple[str, ...]:
    """Add every plug-in's game that can be added, and give a warning for each of the others."""
    packages = unique_everseen(filter(_names_games, distributions()), key=lambda package: package.name)
    in_order = sorted(packages, key=lambda package: str(package.name))  # so a clash has one winner
    return tuple(flatten(map(_install_package, in_order)))


@cache
def install_and_warn() -> None:
    """Through `logging`, which prints on standard error unless a program says otherwise, and never raises."""
    if install():
        import logging

        each(logging.getLogger("gamestore").warning, install())


@cache
def edition(game: str) -> str:
    """It changes whenever the game's expert may have: with our version, or a plug-in's version or expert's file."""
    return f"{version('gamestore')} {_editions.get(game, '')}"


def _names_games(package: Distribution) -> bool:
    """Only such a package's entry points are parsed, so a slip in any other's is no concern of ours."""
    with suppress(OSError, UnicodeError):
        return GROUP in (package.read_text("entry_points.txt") or "")
    return False


def _entries(package: Distribution) -> Sequence[EntryPoint] | None:
    with suppress(TypeError, ValueError):
        return sorted(package.entry_points.select(group=GROUP), key=lambda entry: (entry.name, entry.value))
    return None


def _install_package(package: Distribution) -> Iterable[str]:
    if (entries := _entries(package)) is None:
        return (f"Warning: the package {package.name} is left out, since its entry_points.txt is malformed.",)
    return filter(None, map(_install, entries))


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
            _editions[game.name] = _edition(entry, game.appraise)
            GAMES[game.name] = guarded_game(game)
    except AssertionError as breach:
        return _warning(entry, str(breach) or "An assertion in it fails.")
    except (Exception, SystemExit) as error:
        return _warning(entry, f"It raises {type(error).__name__}: {str(error).rstrip('.')}.")
    return None


def _edition(entry: EntryPoint, appraise: object) -> str:
    """An author edits an expert many times under one version, so the time of its file counts too."""
    author = getattr(getattr(appraise, "func", appraise), "__module__", entry.module)
    file = getattr(sys.modules.get(author), "__file__", None)
    edited = Path(file).stat().st_mtime_ns if file and Path(file).exists() else None
    return f"{entry.value} {entry.dist and entry.dist.version} {edited}"


def _warning(entry: EntryPoint, reason: str) -> str:
    package = entry.dist.name if entry.dist else entry.value
    left_out = shortened(f"the game '{entry.name}' of the package {package} is left out. {reason}", LONGEST_REASON)
    return f"Warning: {left_out} Upgrade or uninstall that package."
