"""A small stream that is not a game: people sit down, and the door shuts when both chairs are taken."""

from gamestore.core.decider import Decider
from gamestore.core.event import Event
from gamestore.core.stream import Category
from gamestore.errors import MoveError


class SatDown(Event, frozen=True):
    type = "sat_down"
    name: str


class DoorShut(Event, frozen=True):
    type = "door_shut"


def check(seated, event):
    if event.name in seated or len(seated) > 1:
        raise MoveError(f"There is no chair for {event.name}.")


CHAIRS = Category(
    "chairs",
    Decider(
        events=(SatDown, DoorShut),
        evolve=lambda seated, event: (*seated, getattr(event, "name", "shut")),
        check=check,
        automatic=frozenset({DoorShut}),
        due=lambda seated: (DoorShut(),) if len(seated) == 2 else (),
    ),
    initial=(),
)


def sit(name):
    return lambda _seated: (SatDown(name),)
