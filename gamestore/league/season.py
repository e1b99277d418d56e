"""The games behind a table, so that each of its figures can be traced."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import chain, starmap
from operator import itemgetter

from more_itertools import map_reduce, unique_everseen
from msgspec import Struct

from gamestore.game import Names
from gamestore.league.rules import Corrections
from gamestore.league.standings import SINGLE_POOL, Ranking, StandingsRow, standings
from gamestore.league.totals import AllTotals, Finished, counted, league_points, seats_by_player, why_unrated
from gamestore.play.names import player_key
from gamestore.play.views.summary import Summary
from gamestore.sequences import keyed, places

MOST_GAMES_SHOWN = 1_000


class SeasonSeat(Struct, frozen=True, kw_only=True):
    player: str  # as the table has it
    seated_as: str
    points: int
    rank: int
    win: float
    league_points: float
    aided: bool
    rating: float | None  # afterwards, if the game was rated
    rating_change: float | None


class SeasonGame(Struct, frozen=True, kw_only=True):
    id: str | None  # this and the name of an unlisted game are hidden from the public
    name: str | None
    game: str
    league: str | None
    date: str
    labels: tuple[str, ...]
    voided: str | None  # the reason
    unrated: str | None  # the reason
    seats: tuple[SeasonSeat, ...]
    replaces: bool = False  # it has the place of an earlier game
    replaced: bool = False


class AbandonedGame(Struct, frozen=True, kw_only=True):
    id: str | None  # this and the name are hidden for an unlisted game
    name: str | None
    game: str
    date: str
    by: str | None
    turn: int
    seats: Names
    scores: tuple[int, ...]


class ToldCorrection(Struct, frozen=True, kw_only=True):
    date: str  # in UTC
    type: str
    effect: str  # a sentence
    reason: str
    by: str


class HeadToHead(Struct, frozen=True):
    opponent: str
    ahead: int
    tied: int
    behind: int


class Season(Struct, frozen=True, kw_only=True):
    league: str | None
    standings: tuple[StandingsRow, ...]
    games: tuple[SeasonGame, ...]  # the latest, in the order in which they count, and void ones too
    earlier_games: int  # how many were left out
    player: str | None = None  # if one was asked for, `games` are that player's
    names: Names = ()  # every name under which that player sat
    former_names: Names = ()  # those of them that count for that player by a rename
    head_to_head: tuple[HeadToHead, ...] = ()
    abandoned: tuple[AbandonedGame, ...] = ()  # a league's latest, newest first; they count for nothing
    corrections: tuple[ToldCorrection, ...] = ()  # the latest that touch a league, newest first
    unlisted_left_out: bool = False  # true of any table but a league's, whether or not there are such games


def season(
    corrections: Corrections,
    games: Sequence[Finished],
    league: str | None,
    player: str | None,
    ranking: Ranking,
    public: bool = True,
) -> Season:
    key = player and corrections.key(player)
    summaries = map(lambda finished: finished.as_counted(corrections), games)
    own = tuple(filter(lambda game: not key or key in map(corrections.key, game.seats), summaries))
    shown = frozenset(map(lambda game: game.id, own[-MOST_GAMES_SHOWN:]))

    def followed(so_far: _Followed, finished: Finished) -> _Followed:
        before, after = so_far.all_totals, counted(corrections, so_far.all_totals, finished)
        if finished.summary.id not in shown:
            return _Followed(after, so_far.games)
        return _Followed(after, (*so_far.games, _season_game(corrections, finished, before, after, public)))

    end = reduce(followed, games, _Followed({}, ()))
    seated = chain.from_iterable(
        map(lambda one: zip(one.summary.seats, one.as_counted(corrections).seats, strict=True), games)
    )
    own_names = map(itemgetter(0), filter(lambda names: corrections.key(names[1]) == key, seated)) if key else ()
    names = tuple(dict.fromkeys(own_names))
    renamed = filter(lambda name: corrections.is_former_name(name) and corrections.key(name) == key, names)
    return Season(
        league=league,
        standings=standings(corrections, games, end.all_totals, ranking),
        games=end.games,
        earlier_games=len(own) - len(end.games),
        # With no game to show, a new name would give away a rename among unlisted games.
        player=_name(corrections, end.all_totals, player) if player and own else player,
        names=names,
        former_names=tuple(unique_everseen(renamed, player_key)),
        head_to_head=_head_to_head(corrections, end.all_totals, own, key) if key else (),
        unlisted_left_out=league is None,
    )


class _Followed(Struct, frozen=True):
    all_totals: AllTotals
    games: tuple[SeasonGame, ...]


def _name(corrections: Corrections, all_totals: AllTotals, player: str) -> str:
    totals = all_totals.get((corrections.key(player), SINGLE_POOL))
    return totals.player if totals else corrections.counted_as(player)


def _season_game(
    corrections: Corrections, finished: Finished, before: AllTotals, after: AllTotals, public: bool
) -> SeasonGame:
    game = finished.as_counted(corrections)
    is_hidden = public and game.unlisted
    voided, unrated = corrections.voided.get(game.id), why_unrated(game, seats_by_player(corrections, game))

    def season_seat(seat: int, player: str) -> SeasonSeat:
        at = (corrections.key(player), SINGLE_POOL)
        rating = None if voided or unrated else after[at].rating.ordinal
        return SeasonSeat(
            player=_name(corrections, after, player),
            seated_as=finished.summary.seats[seat - 1],
            points=game.scores[seat - 1],
            rank=game.rank(seat),
            win=game.win(seat),
            league_points=league_points(game, seat),
            aided=game.is_aided(seat),
            rating=rating,
            rating_change=None if rating is None else rating - (before[at].rating.ordinal if at in before else 0),
        )

    return SeasonGame(
        id=None if is_hidden else game.id,
        name=None if is_hidden else game.name,
        game=game.game,
        league=game.league,
        date=finished.day,
        labels=game.labels,
        voided=voided,
        unrated=unrated,
        seats=tuple(map(season_seat, places(game.seats), game.seats)),
        replaces=game.id in corrections.originals,
        replaced=corrections.holder(game.id) != game.id,
    )


def _head_to_head(
    corrections: Corrections, all_totals: AllTotals, games: Iterable[Summary], key: str
) -> tuple[HeadToHead, ...]:
    """The most often met first."""

    def meetings(game: Summary) -> Iterator[tuple[str, int]]:
        """Each opponent, and by how many places they were behind. A bot is judged by its best seat."""
        seats = seats_by_player(corrections, game)
        ranks = keyed(lambda other: min(map(game.rank, seats[other])), seats)
        return map(lambda other: (other, ranks[other] - ranks[key]), ranks.keys() - {key})

    def record(opponent: str, gaps: list[int]) -> HeadToHead:
        ahead, tied = sum(map(lambda gap: gap > 0, gaps)), gaps.count(0)
        return HeadToHead(all_totals[opponent, SINGLE_POOL].player, ahead, tied, len(gaps) - ahead - tied)

    met = chain.from_iterable(map(meetings, filter(lambda game: game.id not in corrections.voided, games)))
    gaps = map_reduce(met, itemgetter(0), itemgetter(1))
    return tuple(starmap(record, sorted(gaps.items(), key=lambda item: (-len(item[1]), item[0]))))
