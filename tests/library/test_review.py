import pytest
from msgspec import json

import gamestore
from tests.library.games import begun, played_out, stepped


def test_it_gives_what_the_command_gives(console):
    with gamestore.connect(console.folder / "games.db") as store:
        game = store.save(played_out(begun(deals=1)).at(3))
    found = gamestore.review(game, seat=1, worst=2)
    assert len(found.choices) == 2
    assert json.decode(json.encode(found)) == console.json("review", "last", "--seat", 1, "--worst", 2)


def test_it_is_no_hint_for_the_turn_being_played():
    assert gamestore.review(stepped(begun()), 1).choices == ()


@pytest.mark.parametrize(
    ("arguments", "cause"), [({}, "name a seat"), ({"seat": 4}, "no seat 4"), ({"seat": 1, "worst": 0}, "from 1")]
)
def test_bad_input_is_refused_with_its_cause(arguments, cause):
    with pytest.raises(gamestore.GamestoreError, match=cause):
        gamestore.review(begun(), **arguments)
