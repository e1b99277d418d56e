"""The names of games and players."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from itertools import filterfalse
from typing import Any

from gamestore.errors import InputError
from gamestore.game import Names
from gamestore.sequences import places
from gamestore.text import UNPRINTABLE, quoted

LONGEST_NAME = 100
BOT = "bot:"
BOT_NAME = re.compile(r"[A-Za-z0-9_.-]+")
LAST = "last"
HOST = 0  # the seat under which the host's token is kept

INVISIBLE = r"[\p{Default_Ignorable_Code_Point}\u2800\ufff9-\ufffb]"  # with blank Braille and the annotation marks
# Where one of them does change what is drawn: a joiner in Persian or an Indic script, and the parts of an emoji.
_JOINING, _PICTURE = "[\u0620-\u0dff]", "[\u2190-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]"
SHAPING = re.compile(f"{_JOINING}[\u200c\u200d](?={_JOINING})|{_PICTURE}\ufe0f?(?:\u200d(?={_PICTURE}))?")


def tidied(name: str) -> str:
    """One spelling of a typed name, however a keyboard composes its accents."""
    return unicodedata.normalize("NFC", name).strip()


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """Equal for names that a reader takes for one, whatever their letter case, width or spacing."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return " ".join(_with_invisible_as("", folded).split()) or name


def player_key(player: str) -> str:
    """Equal for two names of one player. A person who is called `Bot:greedy` is still not that bot."""
    key = name_key(player)
    return key if is_bot(key) == is_bot(player) else key.capitalize()


@lru_cache(maxsize=4096)
def search_key(name: str) -> str:
    """Looser than `name_key`: without accents or spaces, so that `jose` finds José."""
    return unaccented(name_key(name)).replace(" ", "")


def unaccented(key: str) -> str:
    return "".join(filterfalse(unicodedata.combining, unicodedata.normalize("NFKD", key)))


def check_visible(name: str) -> None:
    """For new names only: old logs may hold any printable one."""
    unshaped = SHAPING.sub("", name)
    if _with_invisible_as("", unshaped) != unshaped:
        shown = quoted(_with_invisible_as(lambda found: f"<U+{ord(found[0]):04X}>", name))
        raise InputError(f"The name {shown} has a character that draws nothing; type it again without that.")


def check_text(what: str, text: str, longest: int = LONGEST_NAME) -> None:
    if len(text) > longest:
        raise InputError(f"{what} may have {longest} characters, and {quoted(text)} has {len(text):,}.")
    if UNPRINTABLE.search(text):
        raise InputError(f"{what} must be printable text, and {quoted(text)} is not.")


def check_game_name(name: str) -> None:
    _check_name("A game's name", name)
    if name == LAST:
        raise InputError(f"'{LAST}' always means the newest game; choose another name.")


def check_league_name(name: str) -> None:
    _check_name("A league's name", name)


def check_player_name(name: str) -> None:
    _check_name("A player's name", name)
    if is_bot(name) and not BOT_NAME.fullmatch(name.removeprefix(BOT)):
        raise InputError(f"{quoted(name)} needs a bot's name after '{BOT}', as in {BOT}greedy.")


def default_name(kind: str, game_id: str) -> str:
    return f"{kind}-{game_id[:6]}"


def spare_name(name: str, game_id: str) -> str:
    """For an imported game whose own name is taken."""
    return f"{name}-{game_id}"


def as_bot(name: str) -> str:
    return BOT + name


def is_bot(player: str) -> bool:
    return player.startswith(BOT)


@lru_cache(maxsize=1024)
def distinct(players: Names) -> Names:
    """What to call each seat. A bot that sits twice gets its seat's number."""

    def label(seat: int, player: str) -> str:
        return player if players.count(player) == 1 else f"{player}#{seat}"

    return tuple(map(label, places(players), players))


def _with_invisible_as(replacement: str | Callable[[Any], str], text: str) -> str:
    if text.isascii():
        return text
    import regex  # slow to load, and most names never need it

    return str(regex.sub(INVISIBLE, replacement, text))


def _check_name(what: str, name: str) -> None:
    check_text(what, name)
    if not name or name != name.strip():
        raise InputError(f"{what} cannot be empty, or start or end with a space.")
