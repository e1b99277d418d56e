"""A seeded game, played in memory by its rules alone."""

from collections.abc import Iterator
from functools import partial
from hashlib import sha256
from itertools import accumulate, chain, islice, takewhile
from typing import Any

from more_itertools import iterate
from msgspec import Struct

from gamestore.core.event import Event
from gamestore.game import PUBLIC, AnyGame, Deck, Move, Names, Setup, Viewer
from gamestore.play.shuffle import seeded_secret, shuffled
from gamestore.sequences import put

MOST_STEPS = 20_000


class Swap(Struct, frozen=True):
    """Two places in one deal's deck, counted from 1 at the front."""

    deal: int
    one: int
    other: int


class Trial(Struct, frozen=True):
    game: AnyGame
    setup: Setup
    seed: int
    swap: Swap | None = None

    @property
    def seats(self) -> range:
        return range(1, self.setup.players + 1)

    @property
    def names(self) -> Names:
        return tuple(map("Player {}".format, self.seats))

    @property
    def viewers(self) -> tuple[Viewer, ...]:
        """All from whom something may be hidden."""
        return PUBLIC, *map(Viewer, self.seats)

    def deck(self, deal: int) -> Deck:
        deck = shuffled(self.game.cards(self.setup), seeded_secret(self.seed), (), deal)
        swap = self.swap
        if swap is None or swap.deal != deal:
            return deck
        return put(put(deck, swap.one, deck[swap.other - 1]), swap.other, deck[swap.one - 1])

    def moves(self, state: Any) -> tuple[Move, ...]:
        """Of all the seats."""
        return tuple(chain.from_iterable(map(partial(self.game.moves, state), self.seats)))


class Step(Struct, frozen=True):
    """One move, or one batch from `follow` or `deal`."""

    number: int
    before: Any
    events: tuple[Event, ...]
    states: tuple[Any, ...]  # after each event

    @property
    def after(self) -> Any:
        return self.states[-1] if self.states else self.before

    @property
    def move(self) -> Move | None:
        return self.events[0] if isinstance(self.events[0], Move) else None


def require(holds: object, complaint: str) -> None:
    """Unlike `assert`, this works under `python -O` too."""
    if not holds:
        raise AssertionError(complaint)


def played(trial: Trial) -> tuple[Step, ...]:
    steps = tuple(islice(playing(trial), MOST_STEPS))
    require(steps, "Nothing happens: `moves`, `follow` and `deal` all give nothing at the start.")
    require(len(steps) < MOST_STEPS, f"Random play has not ended the game after {MOST_STEPS:,} steps.")
    return steps


def playing(trial: Trial) -> Iterator[Step]:
    start = Step(0, trial.game.initial(trial.setup), (), ())
    return takewhile(lambda step: step.events, iterate(partial(_next_step, trial), _next_step(trial, start)))


def stepped(game: AnyGame, number: int, state: Any, events: tuple[Event, ...]) -> Step:
    return Step(number, state, events, tuple(accumulate(events, game.evolve, initial=state))[1:])


def _next_step(trial: Trial, last: Step) -> Step:
    game, state, number = trial.game, last.after, last.number + 1
    events = game.follow(state) or game.deal(state, trial.deck) or _random_move(trial, number, state)
    return stepped(game, number, state, events)


def _random_move(trial: Trial, number: int, state: Any) -> tuple[Move, ...]:
    """Each move draws its own lot, so a trial with two cards swapped makes the same moves for as long as it can."""

    def lot(move: Move) -> bytes:
        return sha256(f"{trial.seed} {number} {move.seat} {move.answer}".encode()).digest()

    return tuple(sorted(trial.moves(state), key=lot)[:1])
