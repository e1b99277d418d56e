"""Given a board and hands, when the players move, expect these events."""

import pytest
from msgspec.structs import replace

from gamestore.game import PUBLIC, Setup, TurnEnded, Viewer
from gamestore.games.take5 import TAKE5
from gamestore.games.take5.board import heads, total_heads
from gamestore.games.take5.events import CardChosen, CardPlaced, CardsDealt, CardsRevealed, RowChosen
from gamestore.play.creation import Plan
from gamestore.play.replay import stream_at
from tests.support import played

ROWS = ((10, 11), (20,), (30, 31, 32, 33, 34), (55,))
NAMES = ("ann", "bo")


def given(*hands, rows=ROWS, **options):
    state = TAKE5.initial(Setup(len(hands), TAKE5.with_defaults(options)))
    return TAKE5.evolve(state, CardsDealt(1, hands, rows))


def when(state, *moves):
    """The state afterwards, and the events that the rules added."""
    followed = []
    for move in moves:
        assert move in TAKE5.moves(state, move.seat)
        state = TAKE5.evolve(state, move)
        while batch := TAKE5.follow(state):
            for event in batch:
                followed.append(event)
                state = TAKE5.evolve(state, event)
    return state, followed


def test_bull_heads():
    assert [heads(card) for card in (55, 11, 99, 10, 100, 5, 95, 1, 104)] == [7, 5, 5, 3, 3, 2, 2, 1, 1]
    assert total_heads(range(1, 105)) == 171


def test_the_deal_gives_ten_cards_a_seat_and_then_starts_the_rows():
    state = TAKE5.initial(Setup(2, TAKE5.with_defaults({})))
    dealt = TAKE5.deal(state, lambda _deal: tuple(map(str, range(104, 0, -1))))
    assert dealt == (CardsDealt(1, (tuple(range(95, 105)), tuple(range(85, 95))), ((84,), (83,), (82,), (81,))),)


def test_nothing_is_revealed_until_all_have_chosen_and_nobody_chooses_twice():
    state, followed = when(given((21, 22), (23, 24)), CardChosen(2, 23))
    assert followed == []
    assert TAKE5.moves(state, 2) == ()
    assert TAKE5.moves(state, 1) == (CardChosen(1, 21), CardChosen(1, 22))


def test_cards_are_placed_lowest_first():
    state, followed = when(given((25,), (22,)), CardChosen(1, 25), CardChosen(2, 22))
    assert followed == [
        CardsRevealed((25, 22)),
        CardPlaced(2, 22, 2, (), 0),
        CardPlaced(1, 25, 2, (), 0),
        TurnEnded(1),
    ]
    assert state.rows[1] == (20, 22, 25)


def test_the_sixth_card_takes_the_row_and_spares_the_next_player():
    state, followed = when(given((35,), (36,)), CardChosen(1, 35), CardChosen(2, 36))
    assert followed[1:3] == [CardPlaced(1, 35, 3, ROWS[2], 11), CardPlaced(2, 36, 3, (), 0)]
    assert (state.rows[2], state.scores) == ((35, 36), (11, 0))


def test_under_simple_rules_a_low_card_takes_the_row_that_ends_lowest():
    state, followed = when(given((2,), (3,)), CardChosen(1, 2), CardChosen(2, 3))
    assert followed[1:3] == [CardPlaced(1, 2, 1, (10, 11), 8), CardPlaced(2, 3, 1, (), 0)]
    assert state.rows == ((2, 3), *ROWS[1:])


def test_under_official_rules_its_player_chooses_and_the_others_wait():
    state, followed = when(given((56,), (2,), rules="official"), CardChosen(1, 56), CardChosen(2, 2))
    assert followed == [CardsRevealed((56, 2))]
    assert TAKE5.moves(state, 1) == ()
    assert TAKE5.moves(state, 2) == tuple(RowChosen(2, row) for row in (1, 2, 3, 4))
    state, followed = when(state, RowChosen(2, 4))
    assert followed == [CardPlaced(2, 2, 4, (55,), 7), CardPlaced(1, 56, 3, ROWS[2], 11), TurnEnded(1)]


@pytest.mark.parametrize(
    ("options", "deal", "turn", "highest", "over"),
    [
        ({}, 1, 10, 0, True),
        ({}, 1, 9, 99, False),
        ({"rules": "official"}, 3, 30, 65, False),
        ({"rules": "official"}, 3, 30, 66, True),
        ({"rules": "official"}, 3, 29, 80, False),
        ({"rules": "official", "deals": 5}, 3, 30, 80, False),
        ({"target": 20}, 1, 10, 19, False),
        ({"deals": 2, "target": 20}, 1, 10, 20, True),
        ({"deals": 2, "target": 20}, 2, 20, 19, True),
    ],
)
def test_when_a_game_ends(options, deal, turn, highest, over):
    state = replace(given((), (), **options), deal=deal, turn=turn, scores=(0, highest))
    assert TAKE5.outcome(state).over is over


def test_tactics_uses_every_card_up_to_ten_a_player_and_four():
    log = played(Plan(game="take5", seats=("a", "b", "c"), options={"tactics": True}))
    assert log.position.view(PUBLIC).seen == tuple(range(1, 35))


def test_each_deal_is_freshly_shuffled_and_turns_count_on():
    log = played(Plan(game="take5", seats=NAMES, options={"deals": 2}))
    first, second = (event for event in log.events if isinstance(event, CardsDealt))
    assert first.hands != second.hands
    assert stream_at(log, 10).state.view(Viewer(1)).hand == ()
    assert log.position.outcome.turns == 20


@pytest.mark.parametrize(
    ("options", "variant"),
    [
        ({"deals": 1}, "simple"),
        ({"rules": "official", "target": 66}, "official"),
        ({"deals": 3, "tactics": True}, "simple, 3 deals, tactics"),
        ({"rules": "official", "deals": 1, "target": 30}, "official, 1 deal, to 30"),
    ],
)
def test_a_variant_names_whatever_makes_scores_incomparable(options, variant):
    assert TAKE5.variant(TAKE5.with_defaults(options)) == variant


def choice(bot, state, seed=0):
    return TAKE5.bots[bot](TAKE5.view(state, Viewer(1)), TAKE5.moves(state, 1), seed).answer


@pytest.mark.parametrize(
    ("hand", "card"),
    [
        pytest.param((2, 19, 35), "19", id="fewest heads"),
        pytest.param((12, 29), "29", id="then the shortest row"),
        pytest.param((29, 56), "56", id="then the smallest gap"),
        pytest.param((21, 56), "21", id="then the lowest card"),
        pytest.param((2, 35), "2", id="a low card counts the cheapest row"),
    ],
)
def test_greedy_plays_the_most_comfortable_card(hand, card):
    assert choice("greedy", given(hand, (100,))) == card


def test_random_can_play_any_card():
    assert {choice("random", given((2, 19, 35), (100,)), seed) for seed in range(9)} == {"2", "19", "35"}


@pytest.mark.parametrize("bot", ["greedy", "random"])
def test_plain_bots_take_the_cheapest_row(bot):
    state, _ = when(given((2,), (56,), rules="official"), CardChosen(1, 2), CardChosen(2, 56))
    assert {choice(bot, state, seed) for seed in range(4)} == {"2"}


def test_the_board_shows_heads_and_marks_a_full_row():
    assert TAKE5.wording.draw(TAKE5.view(given((2,), (56,)), Viewer(1)), NAMES) == (
        "  Row 1 | 10(3)  11(5)   .      .      .    | 8 heads",
        "  Row 2 | 20(3)   .      .      .      .    | 3 heads",
        "  Row 3 | 30(3)  31(1)  32(1)  33(5)  34(1) | 11 heads  FULL",
        "  Row 4 | 55(7)   .      .      .      .    | 7 heads",
        "  Heads  ann: 0, bo: 0",
        "  ann holds 2(1)",
    )


@pytest.mark.parametrize(("rules", "cost"), [("simple", "takes 8 "), ("official", "takes 3+")])
def test_the_prompt_says_where_each_card_would_go(rules, cost):
    prompt = TAKE5.wording.prompt(TAKE5.view(given((2, 21, 35), (56,), rules=rules), Viewer(1)), NAMES)
    assert prompt[2] == f"   2(1) too low, {cost}   21(1) row 2               35(2) row 3, takes 11"


def test_the_narration_says_who_played_what_and_who_took_what():
    state, followed = when(given((35,), (2,)), CardChosen(1, 35), CardChosen(2, 2))
    view = TAKE5.view(replace(state, turn=0), PUBLIC)
    assert [TAKE5.wording.narrate(view, event, NAMES)[-1] for event in followed[:3]] == [
        "Turn 1: bo plays 2, ann plays 35.",
        "  bo takes row 1, as 2 is too low. 8 heads: 10(3) 11(5)",
        "  ann takes row 3, as 35 is the sixth card. 11 heads: 30(3) 31(1) 32(1) 33(5) 34(1)",
    ]
