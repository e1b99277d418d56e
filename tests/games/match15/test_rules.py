"""Given a deck, when Player 1 answers, expect these events and these sentences."""

from itertools import takewhile

import pytest

from gamestore import Queue, Stack
from gamestore.game import EVERYTHING, TurnEnded
from gamestore.games.match15 import MATCH15
from gamestore.games.match15.cards import DECK
from gamestore.games.match15.events import (
    CardEnqueued,
    CardPopped,
    CardsDealt,
    CardsSwapped,
    DiscardChosen,
    MatchMade,
    MatchMissed,
    SwapChosen,
    TableRefilled,
)
from gamestore.play.creation import Plan, opening
from gamestore.play.decisions import Answer, bot_move
from gamestore.play.game_stream import first_addition
from gamestore.play.replay import transitions
from gamestore.play.views.narration import narrate
from tests.console import match15_deck
from tests.support import NOON, addition, played

TABLE = "1G 12P 12O 5G"
QUESTION = "No Matches for Player 1, would you like to Discard(D/d) the card or swap (S/s)?"


def given(top, front):
    plan = Plan(game="match15", decks=(match15_deck(top, front, TABLE),))
    return first_addition(opening(plan, "0" * 16, "0" * 64), (), NOON).change


def first_turn(change, *answers):
    for answer in answers:
        change = change.then(addition(change.after, Answer(1, answer)(change.after.state), NOON).change)
    return list(takewhile(lambda step: step.turn <= 1, transitions(change)))[1:]


def expect(turn, events, sentences):
    assert [step.event for step in turn] == [*events, TurnEnded(1)]
    said = [line for step in turn for line in narrate(step) if line and not line.startswith(" ")]
    assert said == ["Round: 1, Player 1 is playing.", *sentences]


def test_the_deal_fills_real_stacks_and_queues():
    start = MATCH15.initial(None)
    (dealt,) = MATCH15.deal(start, lambda _deal: DECK)
    state = MATCH15.evolve(start, dealt)
    assert isinstance(dealt, CardsDealt)
    assert state.stacks == tuple(Stack(5, DECK[n : n + 5]) for n in (0, 10, 20, 30))
    assert state.queues == tuple(Queue(5, DECK[n : n + 5]) for n in (5, 15, 25, 35))
    assert (state.stacks[0].peek(), state.queues[0].peek()) == ("5R", "6R")
    assert (state.table, state.deck) == (DECK[40:44], Queue(52, DECK[44:]))


def test_a_match_takes_the_first_table_card_that_fits_and_asks_nothing():
    turn = first_turn(given(top="3R", front="4R"))
    expect(
        turn,
        [
            CardPopped(1, "3R"),
            MatchMade(1, "3R", "12P", place=2, points=15),
            CardEnqueued(1, "3R", "deck"),
            CardEnqueued(1, "12P", "deck"),
            TableRefilled(2, "7P"),
        ],
        ["Player 1 gets 15 points by matching 3R from hand and 12P from the table.", "Table: 1G 7P 12O 5G"],
    )
    assert turn[-1].after.game_state.scores == (15, 0, 0, 0)
    assert turn[-1].after.view(EVERYTHING).deck[-2:] == ("3R", "12P")


@pytest.mark.parametrize("answer", "Dd")
def test_a_discard_goes_to_the_deck(answer):
    expect(
        first_turn(given(top="4R", front="3R"), answer),
        [CardPopped(1, "4R"), MatchMissed(1, "4R", False), DiscardChosen(1), CardEnqueued(1, "4R", "deck")],
        [QUESTION, "Player 1 discarded the card on hand!", f"Table: {TABLE}"],
    )


@pytest.mark.parametrize("answer", "Ss")
def test_a_swap_tries_the_front_of_the_queue(answer):
    turn = first_turn(given(top="4R", front="10R"), answer)
    expect(
        turn,
        [
            *(CardPopped(1, "4R"), MatchMissed(1, "4R", False), SwapChosen(1)),
            *(CardsSwapped(1, "4R", "10R"), CardEnqueued(1, "4R", "queue"), MatchMade(1, "10R", "5G", 4, 15)),
            *(CardEnqueued(1, "10R", "deck"), CardEnqueued(1, "5G", "deck"), TableRefilled(4, "7P")),
        ],
        [
            QUESTION,
            "Player 1 swaps the card [10R] from the queue.",
            "Player 1 gets 15 points by matching 10R from hand and 5G from the table.",
            "Table: 1G 12P 12O 7P",
        ],
    )
    assert turn[-1].after.game_state.queues[0].items[-1] == "4R"


def test_a_swap_that_misses_is_discarded():
    expect(
        first_turn(given(top="4R", front="9R"), "s"),
        [
            *(CardPopped(1, "4R"), MatchMissed(1, "4R", False), SwapChosen(1)),
            *(CardsSwapped(1, "4R", "9R"), CardEnqueued(1, "4R", "queue")),
            *(MatchMissed(1, "9R", True), CardEnqueued(1, "9R", "deck")),
        ],
        [
            QUESTION,
            "Player 1 swaps the card [9R] from the queue.",
            "No Matches for Player 1, discarded the card on hand!",
            f"Table: {TABLE}",
        ],
    )


def test_each_turn_shows_the_card_the_table_both_piles_and_the_scores():
    assert narrate(first_turn(given(top="4R", front="9R"))[0])[2:] == (
        "  Popped  4R",
        f"  Table   {TABLE}",
        "  Stack     top > 5R 3R 2R 1R",
        "  Queue   front > 9R 6R 7R 8R 10R",
        "  Scores  Player 1: 0, Player 2: 0, Player 3: 0, Player 4: 0",
    )


def test_five_rounds_of_four_turns_and_the_most_points_win():
    log = played(Plan(game="match15"), seed=1)
    position = log.position
    assert [event.seat for event in log.events if isinstance(event, CardPopped)] == [1, 2, 3, 4] * 5
    scores = position.outcome.scores
    assert position.winners == tuple(seat for seat in (1, 2, 3, 4) if scores[seat - 1] == max(scores))


def test_cards_are_painted_in_their_colours():
    painted = "Table: \033[41m1R\033[0m \033[42m10G\033[0m [\033[43m3O\033[0m] \033[105m13P\033[0m 14R"
    assert MATCH15.wording.paint("Table: 1R 10G [3O] 13P 14R") == painted


@pytest.mark.parametrize(("front", "answer"), [("10R", "s"), ("9R", "d")])
def test_greedy_swaps_only_when_the_front_of_its_queue_matches(front, answer):
    assert bot_move(given("4R", front).after.state, 1, "greedy").answer == answer


def test_random_gives_both_answers():
    moves = (DiscardChosen(1), SwapChosen(1))
    assert {MATCH15.bots["random"](None, moves, seed) for seed in range(4)} == set(moves)
