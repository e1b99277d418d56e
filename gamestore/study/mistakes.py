"""The mistakes in one player's recent games: which to practise, which is commonest, and their trend."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, chain, takewhile
from math import sqrt
from statistics import fmean, variance
from typing import Literal, TypeAlias

from more_itertools import first, map_except, map_reduce
from msgspec import Struct
from msgspec.structs import replace

from gamestore.errors import DamagedError, UnsupportedError
from gamestore.game import AnyGame
from gamestore.history import listing
from gamestore.league.rules import NO_CORRECTIONS, Corrections
from gamestore.play.position import Position
from gamestore.play.views.summary import Filter, Summary
from gamestore.sequences import places
from gamestore.store.writer import Writer
from gamestore.study.choices import Effort
from gamestore.study.review import Choice, Review, costliest
from gamestore.study.review_cache import Seating, kept_reviews

# These bound the wait of someone whose games have never been reviewed.
MOST_GAMES = 20
MOST_TURNS = 800

FEWEST_FOR_A_TREND = 4  # games
STANDARD_ERRORS = 1.5  # by which the later half of the games must differ from the earlier

ADVICE = {  # for the kinds of mistake that every game has
    "missed win": "Near the end, work out whether some move wins whatever the others do.",
    "ignored the scores": "Take risks when you are behind, and avoid them when you lead.",
}

Direction: TypeAlias = Literal["falling", "level", "rising"]
Pool: TypeAlias = tuple[str, str]  # a game and its rules


class Studied(Struct, frozen=True):
    """A game, with the choices that the player made in it."""

    name: str
    position: Position
    choices: tuple[Choice, ...]


class Puzzle(Struct, frozen=True):
    game: Studied
    choice: Choice


class Improvement(Struct, frozen=True):
    """In one game under one set of rules."""

    losses: tuple[float, ...]  # per choice, in each game, oldest first
    earlier: float | None  # per choice, in each half of those games
    later: float | None
    direction: Direction | None  # None while there are too few games to tell
    mistakes: dict[str, int]  # by kind, commonest first
    advice: str  # against the commonest


def recent_games(writer: Writer, wanted: Filter, effort: Effort, unlisted: bool = True) -> tuple[Studied, ...]:
    """The last games of `wanted.player` that have ended and can be reviewed, oldest first."""
    latest = _latest(writer, replace(wanted, limit=10 * MOST_GAMES), unlisted)
    seating = partial(_seating, writer, writer.load_stream(NO_CORRECTIONS).state, wanted.player or "")
    readable = map_except(seating, latest, DamagedError, UnsupportedError)
    seatings = tuple(filter(_has_expert, readable))
    studied = map(_studied, seatings, kept_reviews(writer, seatings, effort))
    return tuple(filter(lambda game: game.choices, studied))[::-1]


def can_be_studied(game: Summary) -> bool:
    """It was played here, has ended, and is not void."""
    has_ended = game.status in ("finished", "abandoned")
    return has_ended and 0 < game.turn <= MOST_TURNS and not game.played_on and "void" not in game.labels


def puzzles(games: Iterable[Studied]) -> tuple[Puzzle, ...]:
    """The mistakes, worst first. A loss is set against its own game's blunder, so that games compare."""

    def of_game(game: Studied) -> Iterator[Puzzle]:
        return map(partial(Puzzle, game), filter(lambda choice: choice.mistake, game.choices))

    found = chain.from_iterable(map(of_game, games))
    return tuple(sorted(found, key=lambda puzzle: -puzzle.choice.loss / puzzle.game.position.game.blunder))


def improvements(games: Iterable[Studied]) -> dict[Pool, Improvement]:
    return dict(map_reduce(games, _pool, reducefunc=improvement))


def improvement(games: Sequence[Studied]) -> Improvement:
    mistakes = filter(lambda choice: choice.mistake and choice.verdict.kind, _choices(games))
    kinds = dict(Counter(map(lambda choice: choice.verdict.kind, mistakes)).most_common())
    advice = advice_on(games[0].position.game, first(kinds)) if kinds else ""
    losses = tuple(map(lambda game: round(fmean(_losses((game,))), 3), games))
    if len(games) < FEWEST_FOR_A_TREND:
        return Improvement(losses, None, None, None, kinds, advice)
    earlier, later = _losses(games[: len(games) // 2]), _losses(games[len(games) // 2 :])
    return Improvement(
        losses, round(fmean(earlier), 3), round(fmean(later), 3), _direction(earlier, later), kinds, advice
    )


def advice_on(game: AnyGame, kind: str) -> str:
    """Empty for a kind of mistake that has no clear cause."""
    return {**ADVICE, **game.wording.advice}.get(kind, "")


def _latest(writer: Writer, wanted: Filter, unlisted: bool) -> tuple[Summary, ...]:
    newest = listing.newest(writer.database, wanted, public=not unlisted)
    games = tuple(filter(can_be_studied, newest))[:MOST_GAMES]
    affordable = tuple(takewhile(lambda turns: turns <= MOST_TURNS, accumulate(map(lambda game: game.turn, games))))
    return games[: len(affordable)]


def _seating(writer: Writer, corrections: Corrections, player: str, game: Summary) -> Seating:
    """A bot may sit more than once, and one of its seats is enough."""
    own = filter(lambda seat: corrections.key(game.seats[seat - 1]) == corrections.key(player), places(game.seats))
    return Seating(writer.load(writer.find(game.id)), (first(own),))


def _has_expert(seating: Seating) -> bool:
    return seating.log.position.game.appraise is not None


def _studied(seating: Seating, review: Review) -> Studied:
    return Studied(review.name, seating.log.position, costliest(review.choices))


def _pool(game: Studied) -> Pool:
    position = game.position
    return position.game.name, position.game.variant(position.setup.options)


def _choices(games: Iterable[Studied]) -> Iterator[Choice]:
    return chain.from_iterable(map(lambda game: game.choices, games))


def _losses(games: Iterable[Studied]) -> tuple[float, ...]:
    return tuple(map(lambda choice: choice.loss, _choices(games)))


def _direction(earlier: Sequence[float], later: Sequence[float]) -> Direction:
    change = fmean(later) - fmean(earlier)
    noise = sqrt(variance(earlier) / len(earlier) + variance(later) / len(later))
    return "level" if abs(change) <= STANDARD_ERRORS * noise else "falling" if change < 0 else "rising"
