"""Going on without those who have gone: a bot plays on for them, or their game is given up for the next."""

from itertools import filterfalse

from msgspec import Struct

from gamestore.core.decider import Events
from gamestore.errors import StaleError
from gamestore.games import game_named
from gamestore.gathering.absence import Scene
from gamestore.gathering.events import BotAdded, RematchAsked, SeatLeft
from gamestore.gathering.state import Chair, Gathering
from gamestore.play import decisions
from gamestore.play.names import BOT
from gamestore.play.position import Position
from gamestore.play.referee import waiting_for

NOBODY_HAS_GONE = "Nobody has gone. Someone has gone once they have left, or are waited for and silent for 30 seconds."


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


class CallOff(Struct, frozen=True):
    """Abandon a game that someone has left before its first deal, when there is nothing yet to save."""

    table: Gathering

    def __call__(self, position: Position) -> Events:
        if position.ended or None not in position.words or self.table.everyone == self.table.people:
            raise StaleError("This game has been dealt, or has all of its players.")
        return decisions.abandon(position)


def may_stand_in_for(scene: Scene, asker: str | None) -> tuple[Chair, ...]:
    """The players for whom this secret's holder may have a bot play on."""
    if not (scene.state.playing and scene.position and scene.state.chair_of(asker)):
        return ()
    gone = filter(scene.has_gone, scene.state.playing.chairs)
    return tuple(filterfalse(lambda chair: scene.is_stood_in_for(chair.digest), gone))


def may_go_on(scene: Scene, asker: str | None) -> GoOn | None:
    """What this secret's holder may do, if everyone who is waited for has gone."""
    state, own = scene.state, scene.state.chair_of(asker)
    if own is None or not state.rounds:
        return None
    if state.playing:
        return _in_a_game(scene, scene.position, own) if scene.position else None
    unready = tuple(filterfalse(lambda chair: chair.id in state.ready, state.people))
    return GoOn(own, unready) if own.id in state.ready and all(map(scene.has_gone, unready)) else None


def _in_a_game(scene: Scene, position: Position, own: Chair) -> GoOn | None:
    """A timer is left to finish its game. No newcomer gives up a league game, or a loser could come back as one."""
    is_dealt, created = None not in position.words, position.created
    if is_dealt and (created.turn_seconds or (created.league and scene.state.seat_of(own.digest) is None)):
        return None
    yet_to_act = map(lambda seat: scene.state.rounds[-1].chairs[seat - 1], waiting_for(position))
    awaited = tuple(filter(lambda chair: chair.digest and not scene.is_stood_in_for(chair.digest), yet_to_act))
    return GoOn(own, awaited) if awaited and all(map(scene.has_gone, awaited)) else None
