"""What can be told of a game without playing it. A plug-in is held to this whenever it is loaded."""

import re
from collections.abc import Mapping
from typing import get_args

from more_itertools import all_unique, duplicates_everseen, first
from msgspec import Struct, convert, json

from gamestore.contract.trials import require
from gamestore.core.event import Event
from gamestore.core.records import decoders
from gamestore.game import PUBLIC, AnyGame, Game, Names, Option, Options, Setup, TurnEnded
from gamestore.play.events import GameCreated, SecretKept, SharedEvent, WordAdded
from gamestore.play.views.summary import Summary
from gamestore.sequences import each

SHARED_EVENTS: tuple[type[Event], ...] = (GameCreated, SecretKept, *get_args(SharedEvent))
WORD = re.compile(r"[a-z][a-z0-9_]{0,39}")
# An option becomes a flag of each command that starts games, and a keyword in Python. These are their own.
# The list never grows, or a plug-in that worked would be refused. A later flag gives way to such an option.
RESERVED = frozenset(
    {
        *("kind", "name", "seats", "seed", "deck", "league", "no_hints", "unlisted", "turn_seconds", "people"),
        *("bot", "bots", "bot_timeout", "scores", "key", "games", "save", "workers", "players", "listed"),
        *("file", "date", "played_on", "per_game", "bot_results", "render_mode", "json", "as_json", "help"),
    }
)
# A view's fields are sent in one JSON object with these. `turn` and `scores` mean the same in both.
TAKEN_FIELDS = {*Summary.__struct_fields__, "names", "commitment", "parent", "turn_seconds"} - {"turn", "scores"}


def check_fits_among(games: Mapping[str, AnyGame], game: AnyGame) -> None:
    require(game.name not in games, f"There is already a game called {game.name!r}.")


def check_declarations(game: AnyGame) -> None:
    require(isinstance(game, Game), f"It must be a gamestore.game.Game, and is a {type(game).__name__}.")
    require(WORD.fullmatch(game.name), f"The name {game.name!r} must be a word of small letters, digits and _.")
    require(type(game.rules_version) is int and game.rules_version > 0, "`rules_version` must count from 1.")
    require(len(game.default_seats) in game.players, "The number of `default_seats` must be in `players`.")
    _check_events(game)
    each(_check_option, game.options)
    require(all_unique(map(lambda option: option.name, game.options)), "Two options have one name.")
    # A server sends these for all its games in one reply, so one game's bad value would fail them all.
    listed = (game.wording.title, game.wording.rules, game.default_seats, tuple(game.bots), game.options)
    json.decode(json.encode(listed), type=tuple[str, str, Names, Names, tuple[Option, ...]])
    json.encode(dict(game.legend))
    start = game.initial(Setup(len(game.default_seats), convert(game.with_defaults({}), Options)))
    check_view_fields(game.view(start, PUBLIC))


def check_view_fields(view: Struct) -> None:
    taken = TAKEN_FIELDS.intersection(view.__struct_encode_fields__)
    require(not taken, f"A view may not have the fields {sorted(taken)}, which gamestore sends beside it.")


def _check_events(game: AnyGame) -> None:
    twice = first(duplicates_everseen(map(lambda kind: kind.type, SHARED_EVENTS + game.events)), None)
    require(twice is None, f"Two events have the type {twice!r}, counting those that every game shares.")
    require(TurnEnded in game.events, "`events` must include TurnEnded.")
    decoders(game.events)
    asks = set(map(lambda kind: getattr(kind, "ask", None), game.events))
    require(asks >= set(game.secret_asks), "Each of `secret_asks` must be the `ask` of one of the game's moves.")
    require(WordAdded.ask not in asks, f"The ask {WordAdded.ask!r} is taken by the question before the first deal.")


def _check_option(option: Option) -> None:
    require(WORD.fullmatch(option.name), f"The option {option.name!r} must be a word of small letters, digits and _.")
    require(option.name not in RESERVED, f"Its option {option.name!r} has a name that gamestore itself uses.")
