import pytest

from gamestore.errors import InputError
from gamestore.play.creation import Plan
from gamestore.play.effects import fresh_opening
from gamestore.play.names import player_key


@pytest.mark.parametrize(
    "spellings",
    [("Odile", "odile", "ODILE", "\uff2fdile", "odile\u200b"), ("Straße", "STRASSE"), ("Jo Ann", "jo\xa0 ann")],
)
def test_one_person_has_one_key(spellings):
    assert len(set(map(player_key, spellings))) == 1


def test_different_players_have_different_keys():
    names = ("ann", "änn", "anna", "bot:greedy", "Bot:greedy", "\u200b")
    assert len(set(map(player_key, names))) == len(names)


@pytest.mark.parametrize("unseen", "\u200b\u200c\u200d\u2060\xad\u034f\u3164\u2800\ufe0f\U000e0041")
def test_a_new_name_may_not_hold_what_draws_nothing(unseen):
    for name in (unseen, f"oda{unseen}", f"o{unseen}da"):
        for field in ({"seats": ("oda", name)}, {"name": name}, {"league": name}):
            with pytest.raises(InputError, match=rf"U\+{ord(unseen):04X}.*draws nothing"):
                fresh_opening(Plan(game="take5", **field))


@pytest.mark.parametrize("name", ["علی\u200cمحمد", "ann ❤\ufe0f", "👩\u200d🚀", "🏳\ufe0f\u200d🌈", "Zoë", "美咲"])
def test_a_mark_that_shapes_its_neighbours_is_allowed(name):
    assert fresh_opening(Plan(game="take5", seats=("bo", name))).created.seats[1] == name
