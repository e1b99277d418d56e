"""Finding the rules that a stored game was played under, or saying why they are not here."""

from collections.abc import Mapping, Sequence
from itertools import starmap
from typing import Any

from more_itertools import first
from msgspec import Struct, json

from gamestore.core.records import UNREADABLE, Record
from gamestore.errors import UnsupportedError
from gamestore.game import AnyGame, Options
from gamestore.games import GAMES
from gamestore.play.events import FORMAT, GameCreated
from gamestore.play.names import LONGEST_NAME
from gamestore.sequences import find
from gamestore.text import quoted, shortened

NEWER = "it is from a newer release, with {}; upgrade gamestore, or the package that has the game."


class _Header(Struct, frozen=True):
    """What `game_created` holds in any release."""

    format: int
    game: str = ""
    rules_version: int = 0
    options: dict[str, Any] = {}


def rules_for(name: str, version: int, options: Options) -> AnyGame:
    if name not in GAMES:
        raise UnsupportedError(f"the game {quoted(name)} is not installed; install the package that has it.")
    newest = GAMES[name]
    game = find(lambda rules: rules.rules_version == version, (newest, *newest.earlier_versions))
    if game is None and version < newest.rules_version:
        raise UnsupportedError(f"version {version} of its rules is not installed; install a release that has it.")
    if game is None:
        raise UnsupportedError(NEWER.format(f"version {version} of the rules"))
    _check_options_are_known(game, options)
    return game.under(options)


def served_game(name: str) -> AnyGame:
    """A game that a server named. Unlike a name that was typed, it is no slip if it is unknown here."""
    if name not in GAMES:
        raise UnsupportedError(f"The game {quoted(name)} is not installed here; install the package that has it.")
    return GAMES[name]


def is_supported(name: str, version: int, options: Options) -> bool:
    try:
        rules_for(name, version, options)
    except UnsupportedError:
        return False
    return True


def why_unsupported(first_record: Record) -> str | None:
    """None when the record is one that this release should be able to read."""
    try:
        header, fields = json.decode(first_record.data, type=_Header), json.decode(first_record.data)
    except UNREADABLE:
        return None
    if first_record.type != GameCreated.type or header.format < 1:
        return None
    if header.format > FORMAT:
        return NEWER.format(f"log format {header.format}")
    new_fields = sorted(fields.keys() - GameCreated.__struct_fields__)
    if new_fields:
        return NEWER.format(f"the setting {quoted(new_fields[0])}")
    try:
        if header.game and header.rules_version > 0:
            rules_for(header.game, header.rules_version, header.options)
    except UnsupportedError as error:
        return str(error)
    return None


def kind_named_in(records: Sequence[Record]) -> str:
    """The game that a log claims to be, for listing one that cannot be read."""
    try:
        return shortened(json.decode(records[0].data, type=_Header).game, LONGEST_NAME)
    except (IndexError, *UNREADABLE):
        return ""


def _check_options_are_known(game: AnyGame, options: Mapping[str, object]) -> None:
    choices = dict(map(lambda option: (option.name, option.choices), game.options))

    def unknown(name: str, value: object) -> str | None:
        if name not in choices:
            return f"the option {quoted(name)}"
        is_new_choice = choices[name] and isinstance(value, str) and value not in choices[name]
        return f"{quoted(str(value))} for the option {name}" if is_new_choice else None

    stranger = first(filter(None, starmap(unknown, options.items())), None)
    if stranger:
        raise UnsupportedError(NEWER.format(stranger))
