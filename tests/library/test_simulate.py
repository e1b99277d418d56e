"""Functions as bots."""

import pytest

import gamestore
from gamestore import GamestoreError


def lowest(_view, moves):
    return moves[0]


def figures(seats):
    return [(seat.mean, seat.stderr, seat.win_rate) for seat in seats]


def test_it_gives_what_the_command_gives(console):
    printed = console.json("simulate", "take5", "--games", 5, "--seed", 3, "--rules", "official")
    results = gamestore.simulate("take5", games=5, seed=3, rules="official")
    assert (results.games, results.seed) == (printed["games"], printed["seed"])
    assert figures(results.seats) == [(seat["mean"], seat["stderr"], seat["win_rate"]) for seat in printed["seats"]]


def test_a_function_plays_as_it_would_through_play():
    deck = range(24, 0, -1)
    game = gamestore.start("take5", seats=["bot:lowest", "bot:greedy"], deck=deck)
    while game.waiting_for:
        game = game.play(1, lowest(game.view(1), game.moves(1)))
    results = gamestore.simulate("take5", seats=[lowest, "bot:greedy"], games=1, deck=deck)
    assert tuple(seat.mean for seat in results.seats) == game.scores


@pytest.mark.parametrize("kind", ["take5", "match15"])
def test_a_function_gets_plain_data_and_no_hidden_card(kind):
    views = []

    def spy(view, moves):
        views.append(view)
        return moves[-1]

    def is_plain(value):
        if isinstance(value, dict | tuple | list):
            return all(map(is_plain, value.values() if isinstance(value, dict) else value))
        return isinstance(value, str | int | None)

    gamestore.simulate(kind, seats=[spy, "bot:greedy", spy, "bot:random"], games=2, seed=1)
    assert views and all(is_plain(view) and not any(vars(view).values()) for view in views)
    assert not {field for view in views for field in view} & {"hands", "deck", "seed", "secret"}


def test_each_function_has_a_name_of_its_own():
    def greedy(view, _moves):
        return view.hand[0]

    seats = [greedy, "bot:greedy", lambda _, moves: moves[0], lambda _, moves: moves[-1], greedy]
    names = [seat.player for seat in gamestore.simulate("take5", seats=seats, games=1).seats]
    assert names == ["bot:greedy-2", "bot:greedy", "bot:lambda", "bot:lambda-2", "bot:greedy-2"]


def test_a_functions_own_error_is_raised_as_it_is():
    with pytest.raises(ZeroDivisionError):
        gamestore.simulate("take5", seats=[lambda *_: 1 / 0, lowest])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"seats": [lambda *_: None, lowest]}, "bot:lambda answered 'None'.*That was game 1"),
        ({"seats": [lowest, "ann"]}, "Only bots"),
        ({"seats": [lowest, 7]}, "seats"),
        ({"seats": lowest}, "list of bots"),
        ({"seats": []}, "seats, not 0"),
        ({"games": 0}, "from 1 to 1,000,000"),
        ({"workers": "2"}, "whole number"),
        ({"rules": "mine"}, "option rules"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, cause):
    with pytest.raises(GamestoreError, match=cause):
        gamestore.simulate("take5", **arguments)


def test_a_functions_stop_iteration_does_not_pass_for_the_end_of_a_game():
    def high(_view, moves):
        return next(move for move in moves if int(move) > 50)

    with pytest.raises(RuntimeError, match="bot:high raised StopIteration") as raised:
        gamestore.simulate("take5", seats=[high, "bot:greedy"], games=2, seed=1)
    assert isinstance(raised.value.__cause__, StopIteration)


def test_a_functions_failure_names_no_flag():
    with pytest.raises(GamestoreError, match=r"That was game 1 with seed 4\.$"):
        gamestore.simulate("take5", seats=[lambda *_: 0, lowest], seed=4)


def test_results_print_a_line_for_each_bot():
    lines = str(gamestore.simulate("take5", seats=[lowest, lowest], games=2, seed=1)).splitlines()
    assert [line.split(": ")[0] for line in lines] == ["2 games, seed 1.", "bot:lowest#1", "bot:lowest#2"]


def test_rows_name_the_bots_as_the_ranking_does(console):
    words = ("simulate", "take5", "--seats", "bot:random,bot:greedy,bot:random", "--players", 2, "--games", 3)
    results = console.json(*words, "--seed", 1, "--per-game")
    printed = console.lines(*words, "--seed", 1, "--per-game")
    names = {1: "bot:random#1", 2: "bot:greedy", 3: "bot:random#3"}
    for row, line in zip(results["per_game"], printed[1:4], strict=True):
        assert line.endswith(", ".join(map("{} {}".format, map(names.get, row["entrants"]), row["scores"])))
