"""Going on without someone who has gone, so that a table never depends on one person, not even its host."""

from datetime import datetime, timedelta
from itertools import filterfalse

from msgspec import Struct

from gamestore.core.decider import Events
from gamestore.core.stream import Stream
from gamestore.errors import StaleError
from gamestore.games import game_named
from gamestore.gathering.events import BotAdded, RematchAsked, SeatLeft
from gamestore.gathering.state import Chair, Gathering
from gamestore.play import decisions
from gamestore.play.game_stream import GameStream
from gamestore.play.names import BOT
from gamestore.play.position import Position
from gamestore.play.referee import waiting_for

# How long nothing must have happened.
SECONDS_TO_ANSWER = 12  # an offer of another game
SECONDS_TO_COME = 30  # to the first deal, or back to a game after leaving its table
SECONDS_TO_RETURN = 180  # to a game with no timer, or to a table where only a newcomer waits

NOT_KEPT_WAITING = "Nobody has kept you waiting for long enough; give them a little more time."


class GoOn(Struct, frozen=True):
    """Between games: free these chairs, seat the bots that the game then needs, and ask for it."""

    asker: Chair
    without: tuple[Chair, ...]

    def __call__(self, state: Gathering) -> Events:
        if state.playing or self.asker not in state.chairs:
            return ()
        leaving = tuple(filter(lambda chair: chair in state.chairs and chair.id not in state.ready, self.without))
        bot = BotAdded(BOT + game_named(state.terms.plan.game).stand_in)
        bots = (bot,) * (state.terms.fewest - len(state.chairs) + len(leaving))
        asking = () if self.asker.id in state.ready else (RematchAsked(self.asker.id),)
        return *map(lambda chair: SeatLeft(chair.id), leaving), *bots, *asking


class GiveUp(Struct, frozen=True):
    """Abandon the game that was kept waiting, unless someone has moved since it was seen."""

    seen: Position

    def __call__(self, position: Position) -> Events:
        if position != self.seen:
            raise StaleError("Someone has just moved, so the game goes on as it is.")
        return decisions.abandon(position)


def may_go_on(table: Stream[Gathering], game: GameStream | None, digest: str | None, now: str) -> GoOn | None:
    """What this secret's holder may do, if they have waited long enough. `game` is the one that is being played."""
    own = table.state.chair_of(digest)
    if own is None or not table.state.rounds:
        return None
    if table.state.playing:
        return _in_a_game(table.state, game.state, own, _seconds(game.last.at, now)) if game else None
    return _between_games(table.state, own, _seconds(table.last.at, now))


def lacks_a_player(state: Gathering, position: Position) -> bool:
    """Whether someone has left the table before the first deal of its game, which could then never be played out."""
    people = filter(lambda chair: chair.digest, state.playing.chairs if state.playing else ())
    return position.status == "playing" and None in position.words and not set(people) <= set(state.chairs)


def _in_a_game(state: Gathering, position: Position, own: Chair, quiet: float) -> GoOn | None:
    chairs, is_dealt = state.rounds[-1].chairs, None not in position.words
    yet_to_act = map(lambda seat: chairs[seat - 1], waiting_for(position))
    awaited = tuple(filter(lambda chair: chair.digest, yet_to_act))
    if not awaited or own in awaited or (is_dealt and position.created.turn_seconds):
        return None
    may_be_thinking = is_dealt and not set(awaited).isdisjoint(state.chairs)
    patience = SECONDS_TO_COME if own in chairs and not may_be_thinking else SECONDS_TO_RETURN
    return GoOn(own, awaited) if quiet >= patience else None


def _between_games(state: Gathering, own: Chair, quiet: float) -> GoOn | None:
    patience = SECONDS_TO_ANSWER if own in state.rounds[-1].chairs else SECONDS_TO_RETURN
    unready = tuple(filterfalse(lambda chair: chair.id in state.ready, state.people))
    return GoOn(own, unready) if own.id in state.ready and quiet >= patience else None


def _seconds(since: str, now: str) -> float:
    try:
        return (datetime.fromisoformat(now) - datetime.fromisoformat(since)) / timedelta(seconds=1)
    except ValueError:  # the audit holds a stored time to its form, but not to the calendar
        return 0
