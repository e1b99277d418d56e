"""The names of games and players."""

import re
import unicodedata
from functools import lru_cache

from gamestore.errors import InputError
from gamestore.game import Names
from gamestore.sequences import places
from gamestore.text import UNPRINTABLE, quoted

LONGEST_NAME = 100
BOT = "bot:"
BOT_NAME = re.compile(r"[A-Za-z0-9_.-]+")
LAST = "last"


def tidied(name: str) -> str:
    """One spelling of a typed name, however a keyboard composes its accents."""
    return unicodedata.normalize("NFC", name).strip()


def check_text(what: str, text: str) -> None:
    if len(text) > LONGEST_NAME:
        raise InputError(f"{what} may have {LONGEST_NAME} characters, and {quoted(text)} has {len(text):,}.")
    if UNPRINTABLE.search(text):
        raise InputError(f"{what} must be printable text, and {quoted(text)} is not.")


def check_game_name(name: str) -> None:
    _check_name("A game's name", name)
    if name == LAST:
        raise InputError(f"'{LAST}' always means the newest game; choose another name.")


def check_player_name(name: str) -> None:
    _check_name("A player's name", name)
    if is_bot(name) and not BOT_NAME.fullmatch(name.removeprefix(BOT)):
        raise InputError(f"{quoted(name)} needs a bot's name after '{BOT}', as in {BOT}greedy.")


def spare_name(name: str, game_id: str) -> str:
    """For an imported game whose own name is taken."""
    return f"{name}-{game_id}"


def is_bot(player: str) -> bool:
    return player.startswith(BOT)


@lru_cache(maxsize=1024)
def distinct(players: Names) -> Names:
    """What to call each seat. A bot that sits twice gets its seat's number."""

    def label(seat: int, player: str) -> str:
        return player if players.count(player) == 1 else f"{player}#{seat}"

    return tuple(map(label, places(players), players))


def _check_name(what: str, name: str) -> None:
    check_text(what, name)
    if not name or name != name.strip():
        raise InputError(f"{what} cannot be empty, or start or end with a space.")
