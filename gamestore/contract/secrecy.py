"""Secrecy: change what a viewer may not know, and nothing that the viewer is given may change.

A game says twice what a viewer may know, in `disclose` and in `view`, and each is held to the other.
So a card that both give away counts as face up, unless it is the answer to one of the `secret_asks`.
"""

from collections.abc import Iterator
from functools import cache, partial
from itertools import chain, cycle, filterfalse, islice
from random import Random
from typing import Any

from more_itertools import first, iterate
from msgspec import to_builtins

from gamestore.contract.sights import Sight, is_secret, question, sight
from gamestore.contract.trials import Step, Swap, Trial, playing, require, stepped
from gamestore.game import PUBLIC, Move, Viewer
from gamestore.sequences import among, each, without

SIGHTS = 3_000  # about how many a trial's swaps may take, so that a short game gets many swaps
FEWEST_SWAPS = 6
MOST_ANSWERS = 40  # checked in each trial, spread over its length


def check_hidden_cards(trial: Trial, steps: tuple[Step, ...]) -> None:
    """Play again with two cards swapped, and follow each viewer until the two games may look different to them."""

    @cache
    def original(number: int, viewer: Viewer) -> Sight:
        return sight(trial, steps[number - 1], viewer)

    def check_swap(swap: Swap) -> None:
        twin = Trial(trial.game, trial.setup, trial.seed, swap)
        change = f"cards {swap.one} and {swap.other} of deal {swap.deal}'s deck are swapped"
        twin_steps = islice(playing(twin), len(steps))

        def is_unaware(step: Step, viewer: Viewer) -> bool:
            return _look_alike(original(step.number, viewer), sight(twin, step, viewer), step, viewer, change)

        def still_unaware(viewers: tuple[Viewer, ...]) -> tuple[Viewer, ...]:
            step = first(twin_steps, None)
            if step is None:
                return ()
            return viewers if step == steps[step.number - 1] else tuple(filter(partial(is_unaware, step), viewers))

        all(iterate(still_unaware, trial.viewers))

    affordable = SIGHTS // (len(steps) * len(trial.viewers))
    fewest = 2 * trial.game.cards_needed(trial.setup) if trial.seed == 0 else FEWEST_SWAPS  # once, every card
    each(check_swap, islice(_swaps(trial, trial.game.outcome(steps[-1].after).deals), max(affordable, fewest)))


def check_answers(trial: Trial, steps: tuple[Step, ...]) -> None:
    """Set moves beside others that their seats could have made."""
    answered = tuple(filter(lambda step: step.move, steps))

    def check(step: Step) -> None:
        move = step.move
        if move is None:
            return
        others = without(trial.game.moves(step.before, move.seat), move)
        onlookers = without(trial.viewers, Viewer(move.seat))
        each(partial(_check_other_answer, trial, step, onlookers), others[:1] + others[1:][-1:])
        if is_secret(trial.game, move):
            each(partial(_check_only_public_change, trial, step), without(tuple(trial.seats), move.seat))

    each(check, answered[:: len(answered) // MOST_ANSWERS + 1])


def _swaps(trial: Trial, deals: int) -> Iterator[Swap]:
    """Each dealt card in turn goes to the back of the deck, where it is seldom seen, and then anywhere."""
    chance, size = Random(trial.seed), len(trial.game.cards(trial.setup))
    dealt = range(1, trial.game.cards_needed(trial.setup) + 1) if deals else range(0)

    def swaps_of(place: int) -> tuple[Swap, ...]:
        deal = chance.randint(1, deals)
        return Swap(deal, place, size), Swap(deal, place, chance.randint(1, size))

    return chain.from_iterable(map(swaps_of, cycle(chance.sample(dealt, len(dealt)))))


def _look_alike(one: Sight, other: Sight, step: Step, viewer: Viewer, change: str) -> bool:
    """They may differ only where the disclosed fields do, and those only along with something that is shown."""
    differing = _differing(one, other)
    if not differing:
        return True
    if "disclosed" not in differing:
        raise _leak(one, other, step, viewer, f"{change}, though `disclose` keeps that from them")
    if differing == ("disclosed",) and step.move is None:
        raise _leak(one, other, step, viewer, f"{change}, though `view` and the narration keep that from them")
    return False


def _check_other_answer(trial: Trial, step: Step, onlookers: tuple[Viewer, ...], answer: Move) -> None:
    instead = stepped(trial.game, step.number, step.before, (answer,))

    def check(viewer: Viewer) -> None:
        one, other = sight(trial, step, viewer), sight(trial, instead, viewer)
        if is_secret(trial.game, answer) and one != other:
            raise _leak(one, other, step, viewer, f"the secret answer is {answer} instead")
        _look_alike(one, other, step, viewer, f"the move is {answer} instead")

    each(check, onlookers)


def _check_only_public_change(trial: Trial, step: Step, seat: int) -> None:
    """After a secret answer the server sends the other seats just the public fields that changed."""
    game = trial.game

    def fields(state: Any, viewer: Viewer) -> dict[str, Any]:
        return dict(to_builtins(game.view(state, viewer)))

    changed = dict(filterfalse(among(fields(step.before, PUBLIC).items()), fields(step.after, PUBLIC).items()))
    rule = f"A secret answer may change only the public view, but {step.move} changes"
    require(game.outcome(step.after) == game.outcome(step.before), f"{rule} the outcome.")
    own = Viewer(seat)
    require(fields(step.after, own) == fields(step.before, own) | changed, f"{rule} seat {seat}'s own view.")
    require(question(trial, step.after, seat) == question(trial, step.before, seat), f"{rule} seat {seat}'s question.")


def _differing(one: Sight, other: Sight) -> tuple[str, ...]:
    return tuple(filter(lambda part: getattr(one, part) != getattr(other, part), Sight.__struct_fields__))


def _leak(one: Sight, other: Sight, step: Step, viewer: Viewer, cause: str) -> AssertionError:
    part = _differing(one, other)[0]
    who = f"seat {viewer.seat}" if viewer.seat else "the public"
    heading = f"A secret leaks to {who} through `{part}`, at {step.events[0].type}. It changes when {cause}:"
    return AssertionError(f"{heading}\n  {getattr(one, part)}\n  {getattr(other, part)}")
