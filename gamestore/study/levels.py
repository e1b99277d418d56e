"""The ladder of opponents, and when a player is ready for its next step."""

from collections.abc import Sequence
from functools import partial
from itertools import takewhile

from gamestore.play.names import as_bot, player_key
from gamestore.play.views.summary import Summary
from gamestore.sequences import find, places

LEVELS = ("greedy", "medium", "hard", "expert")
RECENT_GAMES = 5
WINS_NEEDED = 3
KNOWN_CARDS = frozenset(("seeded", "stacked", "forked"))  # labels of games whose deals the player may have seen


def suggested_level(games: Sequence[Summary], player: str) -> str | None:
    """The next level, for a player who has won three of their last five games at this one. `games` is newest first.

    The latest game against the ladder says which kind of game and which level count.
    """
    level_of = partial(_level, player)
    climbed = tuple(filter(level_of, games))
    level = level_of(climbed[0]) if climbed else None
    if level is None or level == LEVELS[-1]:
        return None
    same_kind = filter(lambda game: game.game == climbed[0].game, climbed)
    recent = tuple(takewhile(lambda game: level_of(game) == level, same_kind))[:RECENT_GAMES]
    wins = sum(map(partial(_is_own_win, player), recent))
    return LEVELS[LEVELS.index(level) + 1] if wins >= WINS_NEEDED else None


def _level(player: str, game: Summary) -> str | None:
    """The weakest opponent's, in a finished game of this player against the ladder alone."""
    seat = _seat(player, game)
    if seat is None or game.status != "finished":
        return None
    opponents = {*game.seats[: seat - 1], *game.seats[seat:]}
    is_ladder = opponents.issubset(map(as_bot, LEVELS))
    return find(lambda level: as_bot(level) in opponents, LEVELS) if is_ladder else None


def _is_own_win(player: str, game: Summary) -> bool:
    seat = _seat(player, game) or 0
    return seat in game.winners and not game.is_aided(seat) and KNOWN_CARDS.isdisjoint(game.labels)


def _seat(player: str, game: Summary) -> int | None:
    return find(lambda seat: player_key(game.seats[seat - 1]) == player_key(player), places(game.seats))
