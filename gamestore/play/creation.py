"""A game's first two events: making them from a plan, and checking them wherever they come from."""

import re
from collections.abc import Mapping
from datetime import date
from functools import cache, partial
from itertools import filterfalse
from typing import Any, Self

from more_itertools import duplicates_everseen, first
from msgspec import Struct, convert
from msgspec.structs import asdict, replace

from gamestore.core.decider import Decider, Events
from gamestore.core.event import Event
from gamestore.errors import InputError, UnexpectedEventError, UnsupportedError
from gamestore.game import AnyGame, Deck, Names, Option, Options, OptionValue, Setup
from gamestore.games import game_named
from gamestore.games.reported import reported
from gamestore.play.events import FORMAT, GameCreated, Parent, SecretKept
from gamestore.play.names import (
    as_bot,
    check_game_name,
    check_league_name,
    check_player_name,
    check_visible,
    default_name,
    is_bot,
    tidied,
)
from gamestore.play.shuffle import commitment, seeded_secret
from gamestore.play.support import rules_for
from gamestore.sequences import among, each, find, keyed
from gamestore.text import counted, listed, quoted

ID = re.compile(r"[0-9a-f]{16}")
DIGEST = re.compile(r"[0-9a-f]{64}")
LARGEST_SEED = 2**53 - 1  # what every JSON reader holds exactly
EARLIEST_DATE = "1970-01-01"
LONGEST_TURN = 7 * 24 * 60 * 60
NOT_IN_A_REMATCH = {"id", "name", "parent", "rules_version", "simulated", "awaits_words", "played_on", "totals_only"}


class Plan(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What someone asks for when they start a game. A gathering stores one, so a new field needs a default."""

    game: str
    name: str | None = None
    seats: Names | None = None
    options: Options = {}
    seed: int | None = None
    decks: tuple[Deck, ...] = ()
    league: str | None = None
    no_hints: bool = False
    simulated: bool = False
    awaits_words: bool = False
    turn_seconds: int | None = None
    unlisted: bool = False
    parent: Parent | None = None
    played_on: str | None = None
    totals_only: bool = False
    id: str | None = None  # chosen by someone who may have to ask twice
    rules_version: int | None = None  # a fork keeps its parent's; any other game gets the newest
    built_in: Names | None = None  # if given, a later bot that is not among these leaves its seat to an outside bot


class Opening(Struct, frozen=True):
    created: GameCreated
    kept: SecretKept

    @classmethod
    def of(cls, events: Events) -> Self:
        created, kept = events
        assert isinstance(created, GameCreated) and isinstance(kept, SecretKept)
        return cls(created, kept)


def opening(plan: Plan, game_id: str, fresh_secret: str) -> Opening:
    game = game_named(plan.game) if plan.rules_version is None else rules_for(plan.game, plan.rules_version, {})
    game = game if plan.played_on is None else reported(game)
    each(partial(_check_option, game), plan.options, plan.options.values())
    secret = fresh_secret if plan.seed is None else seeded_secret(plan.seed)
    seats = game.default_seats if plan.seats is None else tuple(map(tidied, plan.seats))
    created = GameCreated(
        format=FORMAT,
        id=game_id,
        name=default_name(game.name, game_id) if plan.name is None else tidied(plan.name),
        game=game.name,
        rules_version=game.rules_version,
        seats=seats,
        options=dict(sorted(game.with_defaults(plan.options).items())),  # as they are read back
        league=None if plan.league is None else tidied(plan.league),
        no_hints=plan.no_hints,
        commitment=commitment(secret),
        seeded=plan.seed is not None,
        stacked=bool(plan.decks) and plan.parent is None,
        simulated=plan.simulated,
        awaits_words=plan.awaits_words,
        turn_seconds=plan.turn_seconds,
        parent=plan.parent,
        played_on=plan.played_on,
        totals_only=plan.totals_only,
        unlisted=plan.unlisted,
        built_in=tuple(filter(among(seats if plan.built_in is None else plan.built_in), _later_bots(game, seats))),
    )
    kept = SecretKept(secret, plan.seed, plan.decks)
    _check_created(created)
    _check_kept(created, kept)
    new_players = () if plan.parent else created.seats  # a fork may keep its parent's names, however old
    each(check_visible, filter(None, (created.name, created.league, *new_players)))
    return Opening(created, kept)


def rematch(earlier: Mapping[str, Any]) -> Plan:
    """The same set-up, with new deals. `earlier` holds the fields of a game's first event, or of its position."""
    carried = asdict(Plan(game=earlier["game"])).keys() & earlier.keys() - NOT_IN_A_REMATCH
    return convert(keyed(lambda field: earlier[field], carried), Plan)


def rules_of(created: GameCreated) -> AnyGame:
    """A bot that a release adds never takes the seat of an outside bot that had its name first."""
    game = rules_for(created.game, created.rules_version, created.options)
    if created.played_on is not None:
        return reported(game, created.totals_only)
    outside = tuple(filterfalse(among(created.built_in), _later_bots(game, created.seats)))
    return _without_bots(game, outside) if outside else game


def setup_of(game: AnyGame, created: GameCreated) -> Setup:
    """An option that was added after the game began takes its default."""
    return Setup(len(created.seats), game.with_defaults(created.options))


def check_has_deck(game: AnyGame, setup: Setup) -> None:
    if not game.cards(setup):
        played = f"{game.wording.title} ({game.variant(setup.options)})"
        raise InputError(f"{played} shuffles no cards, so it cannot be given a deck; leave the deck out.")


def checked_date(text: str) -> date:
    """Only one spelling is taken, so that dates sort as text."""
    try:
        day = date.fromisoformat(text)
    except ValueError:
        day = None
    if day is None or day.isoformat() != text or text < EARLIEST_DATE:
        raise InputError(f"{quoted(text)} is not a date; write year, month and day, as in 2026-03-31.")
    return day


def _later_bots(game: AnyGame, seats: Names) -> Names:
    return tuple(filter(among(seats), map(as_bot, game.later_bots)))


@cache
def _without_bots(game: AnyGame, players: Names) -> AnyGame:
    return replace(game, bots=dict(filter(lambda bot: as_bot(bot[0]) not in players, game.bots.items())))


def _check_opening(before: Events, event: Event) -> None:
    match before, event:
        case (), GameCreated() as created:
            _check_created(created)
        case (GameCreated() as created,), SecretKept() as kept:
            _check_kept(created, kept)
        case _:
            raise UnexpectedEventError(event.type)


# Until these two events have been read, nobody knows what the game is. So they have a decider of their own.
OPENING: Decider[Events] = Decider(
    events=(GameCreated, SecretKept),
    evolve=lambda before, event: (*before, event),
    check=_check_opening,
    expects=lambda before: SecretKept.type if before else GameCreated.type,
)


def _check_created(created: GameCreated) -> None:
    if created.format != FORMAT:
        raise UnsupportedError(f"There is no log format {created.format}.")
    game = rules_of(created)
    if not ID.fullmatch(created.id):
        raise InputError(f"A game's id is 16 hex digits, not {quoted(created.id)}.")
    if not DIGEST.fullmatch(created.commitment):
        raise InputError(f"A commitment is 64 hex digits, not {quoted(created.commitment)}.")
    parent = created.parent
    if parent and not (ID.fullmatch(parent.id) and DIGEST.fullmatch(parent.head) and parent.turn >= 0):
        raise InputError("A fork names its parent by an id, a head hash and a turn.")
    if created.turn_seconds is not None and not 1 <= created.turn_seconds <= LONGEST_TURN:
        raise InputError(f"A turn timer runs from 1 to {LONGEST_TURN:,} seconds.")
    if created.played_on is not None:
        _check_reported(created, created.played_on)
    elif created.totals_only:
        raise InputError("Only a game with real cards can be given by its final totals.")
    check_game_name(created.name)
    if created.league is not None:
        check_league_name(created.league)
    _check_seats(game, created.seats)
    if not set(created.built_in).issubset(_later_bots(game, created.seats)):
        raise InputError("Only a later bot that has a seat can be marked as built in.")
    each(partial(_check_option, game), created.options, created.options.values())


def _check_reported(created: GameCreated, played_on: str) -> None:
    checked_date(played_on)
    dealt_here = (created.seeded, created.stacked, created.simulated, created.awaits_words, created.parent)
    if any(dealt_here) or created.turn_seconds or any(map(is_bot, created.seats)):
        raise InputError("A game with real cards has no bots, seed, deck or timer.")


def _check_kept(created: GameCreated, kept: SecretKept) -> None:
    if not DIGEST.fullmatch(kept.secret) or commitment(kept.secret) != created.commitment:
        raise InputError("The secret is not the one that the game committed to.")
    if kept.seed is not None and abs(kept.seed) > LARGEST_SEED:
        raise InputError(f"A seed runs from -{LARGEST_SEED} to {LARGEST_SEED}.")
    if kept.seed is not None and kept.secret != seeded_secret(kept.seed):
        raise InputError("The secret is not the one that the seed gives.")
    if created.seeded != (kept.seed is not None):
        raise InputError("A game must be labelled as seeded exactly when it has a seed.")
    if created.parent is None and len(kept.decks) != int(created.stacked):
        raise InputError("A game must be labelled as stacked exactly when its first deal is.")
    game = rules_of(created)
    if any(kept.decks) or created.stacked:
        check_has_deck(game, setup_of(game, created))
    each(partial(_check_deck, game, setup_of(game, created)), kept.decks)


def _check_seats(game: AnyGame, seats: Names) -> None:
    if len(seats) not in game.players:
        fewest, most = game.players[0], game.players[-1]
        allowed = str(most) if fewest == most else f"{fewest} to {most}"
        raise InputError(f"{game.wording.title} takes {allowed} seats, not {len(seats)}.")
    each(check_player_name, seats)
    twice = first(duplicates_everseen(filterfalse(is_bot, seats)), None)
    if twice is not None:
        raise InputError(f"{quoted(twice)} has two seats; give each person a name of their own.")


def _check_option(game: AnyGame, name: str, value: OptionValue) -> None:
    option = find(lambda known: known.name == name, game.options)
    if option is None:
        names = tuple(map(lambda known: known.name, game.options))
        remedy = f"it has {listed(names)}" if names else "leave it out"
        raise InputError(f"{game.wording.title} has no option {quoted(name)}; {remedy}.")
    if isinstance(value, str) and not option.choices:
        kind = "a whole number" if option.most else "true or false"
        raise InputError(f"The option {name} must be {kind}, not the text {quoted(value)}.")
    if not _allows(option, value):
        allowed = f"from 1 to {option.most:,}" if option.most else listed(option.choices or ("true", "false"), "or")
        raise InputError(f"The option {name} must be {allowed}, not {quoted(str(value))}.")


def _allows(option: Option, value: OptionValue) -> bool:
    if option.most:
        return type(value) is int and 1 <= value <= option.most
    return value in option.choices if option.choices else isinstance(value, bool)


def _check_deck(game: AnyGame, setup: Setup, deck: Deck) -> None:
    cards, needed = game.cards(setup), game.cards_needed(setup)
    unknown = first(filterfalse(among(set(cards)), deck), None)
    if unknown is not None:
        raise InputError(f"The deck has {quoted(unknown)}, but the cards run from {cards[0]} to {cards[-1]}.")
    missing = tuple(filterfalse(among(set(deck)), cards)) if needed == len(cards) else ()
    lacking = f" and lacks {_some(missing)}" if missing else ""
    doubled = first(duplicates_everseen(deck), None)
    if doubled is not None:
        raise InputError(f"The deck has {doubled} twice{lacking}; list each card once.")
    if len(deck) < needed:
        raise InputError(f"The deck has {counted(len(deck), 'card')}{lacking}; this game needs {needed}.")


def _some(cards: Deck, most: int = 12) -> str:
    return listed(cards if len(cards) <= most else (*cards[:most], f"{len(cards) - most} more"))
