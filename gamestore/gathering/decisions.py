"""What people decide at a gathering, and who may. Asking again for what is already so gives no events."""

from itertools import filterfalse

from more_itertools import first
from msgspec import Struct
from msgspec.structs import replace

from gamestore.core.decider import Events
from gamestore.errors import DeniedError, InputError, MoveError, StaleError
from gamestore.games import game_named
from gamestore.gathering.absence import Scene
from gamestore.gathering.events import BotAdded, GameEnded, Opened, RematchAsked, SeatLeft, SeatTaken, StartAsked
from gamestore.gathering.state import Gathering
from gamestore.play.creation import Plan, opening
from gamestore.play.names import BOT, as_bot, check_visible, is_bot, tidied
from gamestore.text import quoted


class Open(Struct, frozen=True):
    """The plan's seats are bots. With `people`, more are added if the game needs them."""

    id: str
    host_digest: str
    plan: Plan
    people: int | None = None

    def __call__(self, state: Gathering) -> Events:
        events = self._events()
        if state.opened and state.opened != events[0]:
            raise InputError("This secret has opened another table already; make a new secret for each table.")
        return () if state.opened else events

    def _events(self) -> Events:
        game, named = game_named(self.plan.game), tuple(map(tidied, self.plan.seats or ()))
        fewest, most = game.players[0], game.players[-1]
        person = first(filterfalse(is_bot, named), None)
        if person is not None:
            raise InputError(f"People give their own names when they sit down, so leave out {quoted(person)}.")
        if self.people is not None and not 1 <= self.people <= most:
            raise InputError(f"{game.wording.title} takes 1 to {most} people, not {self.people}.")
        bots = (*named, *(BOT + game.stand_in,) * (fewest - len(named) - (self.people or fewest)))
        self._check_plan(min(max(len(bots) + (self.people or 1), fewest), most))
        sizes = tuple(filter(self._suits, game.players)) if self.plan.decks else game.players
        opened = Opened(
            id=self.id,
            host_digest=self.host_digest,
            plan=replace(self.plan, seats=None, name=self.plan.name and tidied(self.plan.name)),
            fewest=sizes[0],
            most=sizes[-1],
            bots=tuple(map(as_bot, game.bots)),
            people=self.people,
        )
        return opened, *map(BotAdded, bots)

    def _check_plan(self, players: int) -> None:
        """A trial game, so that a bad option is refused now and not when everyone has come."""
        opening(replace(self.plan, seats=(f"{BOT}trial",) * players), self.id, fresh_secret="0" * 64)

    def _suits(self, players: int) -> bool:
        """A stacked deck may have too few cards for a full table."""
        try:
            self._check_plan(players)
        except InputError:
            return False
        return True


class Sit(Struct, frozen=True):
    digest: str
    name: str
    may_wait: bool = False  # for the next game, if one is being played

    def __call__(self, state: Gathering) -> Events:
        if state.chair_of(self.digest):
            return ()
        if self.digest == state.terms.host_digest:
            raise InputError("A seat needs a secret of its own, not the host's.")
        if state.playing and not self.may_wait:
            raise StaleError("The game has started without you. You can watch it, and sit down for the next.")
        check_visible(tidied(self.name))
        namesake = state.person_named(self.name)
        if namesake and namesake not in state.chairs:
            raise StaleError(f"The name {quoted(namesake.name)} is taken at this table until this game has ended.")
        return *state.making_room(), SeatTaken(tidied(self.name), self.digest)


class AddBot(Struct, frozen=True):
    asker: str | None
    name: str
    bots_seen: int | None = None  # so that a repeated request adds only one
    scene: Scene | None = None

    def __call__(self, state: Gathering) -> Events:
        _check_host(state, self.scene, self.asker, "add a bot")
        return () if self.bots_seen is not None and state.bot_count > self.bots_seen else (BotAdded(self.name),)


class Unseat(Struct, frozen=True):
    asker: str | None
    chair: int
    scene: Scene | None = None

    def __call__(self, state: Gathering) -> Events:
        leaving = state.chair(self.chair)
        if leaving is None:
            return ()
        if leaving != state.chair_of(self.asker):
            _check_host(state, self.scene, self.asker, "remove someone else")
        if self.scene and not replace(self.scene, state=state).may_remove(self.asker, leaving):
            raise DeniedError(f"{leaving.name} is playing and has not gone, so only the host's link can remove them.")
        return (SeatLeft(self.chair),)


class Start(Struct, frozen=True):
    asker: str | None
    scene: Scene | None = None

    def __call__(self, state: Gathering) -> Events:
        _check_host(state, self.scene, self.asker, "start the game")
        return () if state.playing else (StartAsked(),)


class AskRematch(Struct, frozen=True):
    asker: str | None
    after: str | None = None  # the game that has just ended, so that a late repeat asks for nothing more

    def __call__(self, state: Gathering) -> Events:
        own = state.chair_of(self.asker)
        if own is None:
            raise DeniedError("Only someone with a seat can ask for another game; sit down first.")
        if not state.rounds:
            raise MoveError("No game has been played at this table yet; the host starts the first.")
        if own.id in state.ready or self.after not in (None, state.rounds[-1].game):
            return ()
        if state.playing:
            raise StaleError("A game is being played at this table; ask again when it has ended.")
        return (RematchAsked(own.id),)


class NoteEnd(Struct, frozen=True):
    game: str
    ended: GameEnded

    def __call__(self, state: Gathering) -> Events:
        return (self.ended,) if state.playing and state.playing.game == self.game else ()


def _check_host(state: Gathering, scene: Scene | None, asker: str | None, action: str) -> None:
    """Without a scene, nobody is known to have gone."""
    if not (replace(scene, state=state).may_manage(asker) if scene else asker == state.terms.host_digest):
        raise DeniedError(f"Only the table's host can {action}, or a seated player once the host has gone.")
