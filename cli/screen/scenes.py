"""From a game's transitions to what the screen shows."""

from collections.abc import Iterable
from itertools import accumulate, islice, takewhile

from gamestore.game import PUBLIC, Viewer
from gamestore.play.events import MoveTakenBack
from gamestore.play.replay import Transition
from gamestore.play.views.narration import narrate
from gamestore.play.views.visibility import fields
from gamestore.web.protocol.messages import Step

from .boards.board import RECENT, Scene


def step_of(transition: Transition) -> Step:
    """The result and the secret have places of their own, so they are left out of the story."""
    event, after = transition.event, transition.after
    return Step(
        transition.seq, event.type, dict(fields(after, event, PUBLIC)), () if after.ended else narrate(transition)
    )


def trails(earlier: tuple[Step, ...], steps: Iterable[Step]) -> Iterable[tuple[Step, ...]]:
    """The recent steps after each of these."""
    return islice(accumulate(steps, _extended, initial=earlier), 1, None)


def scenes(earlier: tuple[Step, ...], transitions: Iterable[Transition], viewer: Viewer) -> tuple[Scene, ...]:
    def scene(transition: Transition, trail: tuple[Step, ...]) -> Scene:
        return Scene(transition.after.names, transition.after.view(viewer), trail)

    happened = tuple(transitions)
    return tuple(map(scene, happened, trails(earlier, map(step_of, happened))))


def _extended(trail: tuple[Step, ...], step: Step) -> tuple[Step, ...]:
    """What is taken back leaves the story."""
    kept_until = step.data["since"] if step.type == MoveTakenBack.type else step.seq
    return (*takewhile(lambda earlier: earlier.seq < kept_until, trail), step)[-RECENT:]
