"""Notes on the names in a new game, while a slip is still easy to mend."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from itertools import filterfalse

from more_itertools import first, map_reduce

from gamestore.game import Lines, Names
from gamestore.league.rules import Corrections
from gamestore.play.names import is_bot, name_key, unaccented
from gamestore.sequences import indexed
from gamestore.text import listed, quoted

CLOSE = 0.8  # by difflib's ratio: ann and anne are, and ann and dan are not
DIGITS = re.compile(r"\d")


def name_notes(corrections: Corrections, known: Iterable[str], seats: Names, public: bool = False) -> Lines:
    """`known` are the names that have played before. The `public` is told of no other player."""
    people = map_reduce(filterfalse(is_bot, seats), corrections.key)
    players = dict(map(lambda name: (corrections.key(name), corrections.counted_as(name)), filterfalse(is_bot, known)))
    absent = dict(map(lambda key: (unaccented(key), players[key]), players.keys() - people.keys()))

    def note(key: str, names: list[str]) -> str | None:
        name = names[0]
        if len(names) > 1:
            return f"{listed(map(quoted, names))} are one player, so this game will not be rated."
        if corrections.is_former_name(name) and (key in players or not public):
            return f"{quoted(name)} has been renamed, so this game counts for {quoted(corrections.counted_as(name))}."
        close = None if key in players else _closest(unaccented(key), absent)
        return close and f"{quoted(name)} is a new player, but close to {quoted(close)}; a rename can merge the two."

    return tuple(filter(None, map(note, people, people.values())))


def league_notes(known: Iterable[str], league: str) -> Lines:
    leagues = indexed(lambda name: name_key(name), known)
    close = None if name_key(league) in leagues else _closest(name_key(league), leagues)
    return (f"{quoted(league)} is a new league, but close to {quoted(close)}.",) if close else ()


def _closest(key: str, players: Mapping[str, str]) -> str | None:
    """`player 1` and `player 2` were told apart on purpose."""
    numbered_alike = filter(lambda other: other != key and DIGITS.sub("", other) == DIGITS.sub("", key), players)
    others = sorted(players.keys() - set(numbered_alike))
    return first(map(players.get, get_close_matches(key, others, n=1, cutoff=CLOSE)), None)
