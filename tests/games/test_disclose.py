"""Which fields of each event a viewer gets."""

import pytest
from msgspec.structs import asdict

from gamestore.contract.trials import Trial, played
from gamestore.core.event import Event
from gamestore.game import EVERYTHING, PUBLIC, Setup, Viewer
from gamestore.games import GAMES
from gamestore_duel import DUEL


class Peeked(Event, frozen=True):
    type = "peeked"
    seat: int
    card: int


def without(fields, name):
    return {field: value for field, value in fields.items() if field != name}


def due_to(viewer, name, event):
    """Every field in its stored order, but for the hands, the deck and another seat's face-down card."""
    fields = asdict(event)
    match name, event.type:
        case _ if viewer.everything:
            return fields
        case "match15", "cards_dealt":
            return without(fields, "deck")
        case "take5", "cards_dealt":
            return without(fields, "hands") | ({"hand": event.hands[viewer.seat - 1]} if viewer.seat else {})
        case "take5", "card_chosen" if viewer.seat != event.seat:
            return without(fields, "card")
    return fields


@pytest.mark.parametrize(("name", "options"), [("match15", {}), ("take5", {"rules": "official", "deals": 1})])
def test_a_viewer_gets_every_field_but_the_hidden_cards(name, options):
    game = GAMES[name]
    events = [event for step in played(Trial(game, Setup(4, game.with_defaults(options)), 0)) for event in step.events]
    assert set(map(type, events)) == set(game.events)
    for viewer in (PUBLIC, Viewer(2), EVERYTHING, Viewer(2, everything=True)):
        for event in events:
            assert list(game.disclose(event, viewer).items()) == list(due_to(viewer, name, event).items())


@pytest.mark.parametrize("game", [*GAMES.values(), DUEL], ids=lambda game: game.name)
@pytest.mark.parametrize("viewer", [PUBLIC, Viewer(1), EVERYTHING])
def test_an_event_that_disclose_does_not_name_shows_nothing(game, viewer):
    assert game.disclose(Peeked(1, 55), viewer) == {}
