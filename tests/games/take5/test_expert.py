"""The Take5 expert, from a seat's view to its move."""

import random
import subprocess
import sys
from itertools import islice
from statistics import fmean, stdev

import numpy as np
import pytest
from msgspec.structs import replace

from gamestore.game import Setup, Viewer
from gamestore.games.take5 import TAKE5
from gamestore.games.take5.events import CardChosen, CardsDealt, CardsRevealed, RowChosen
from gamestore.games.take5.expert import search
from gamestore.games.take5.expert.endings import forced_wins
from gamestore.games.take5.expert.guessing import guess
from gamestore.games.take5.expert.reading import read, unseen_cards
from gamestore.games.take5.expert.styles import GREEDY, NAMES

GREEDY_TABLE = ("greedy",) * 4
BOTS = {
    **TAKE5.bots,
    "rising": lambda _view, moves, _seed: moves[0],
    "falling": lambda _view, moves, _seed: moves[-1],
}


def choices(bots, seed, rules="official", tactics=False):
    """Play one deal, giving the state each time that seat 1 must choose, and then the last state."""
    chance = random.Random(seed)
    setup = Setup(len(bots), {"rules": rules, "tactics": tactics, "deals": 1})
    deck = tuple(sorted(TAKE5.cards(setup), key=lambda _card: chance.random()))
    state = TAKE5.initial(setup)
    while not TAKE5.outcome(state).over:
        events = TAKE5.follow(state) or TAKE5.deal(state, lambda _deal: deck)
        if not events:
            seat = next(seat for seat in range(1, len(bots) + 1) if TAKE5.moves(state, seat))
            if seat == 1:
                yield state
            events = (BOTS[bots[seat - 1]](*asked(state, seat), int(chance.random() * 2**53)),)
        for event in events:
            state = TAKE5.evolve(state, event)
    yield state


def asked(state, seat=1):
    return TAKE5.view(state, Viewer(seat)), TAKE5.moves(state, seat)


def after_turns(turns, bots, seed, **options):
    return next(state for state in choices(bots, seed, **options) if state.turn == turns)


def stacked(hands, rows, scores=None, **length):
    start = TAKE5.initial(Setup(len(hands), {"rules": "official", "tactics": False, **(length or {"deals": 1})}))
    return replace(TAKE5.evolve(start, CardsDealt(1, hands, rows)), scores=scores or start.scores)


def choosing_a_row(cards, *position, **more):
    return TAKE5.evolve(stacked(*position, **more), CardsRevealed(cards))


@pytest.mark.parametrize(
    ("players", "rules", "tactics"),
    [(2, "official", True), (3, "simple", False), (7, "simple", True), (10, "official", False)],
)
def test_every_move_is_appraised_best_first(players, rules, tactics):
    *states, _end = choices(("random", *("greedy", "random") * 5)[:players], 5, rules, tactics)

    assert len(states) >= 10
    for state in states:
        view, moves = asked(state)
        appraisals = TAKE5.appraise(view, moves)
        losses = [appraisal.loss for appraisal in appraisals]
        assert sorted(moves.index(appraisal.move) for appraisal in appraisals) == list(range(len(moves)))
        assert losses == sorted(losses)
        assert (losses[0], appraisals[0].stderr, appraisals[0].kind) == (0, 0, "")
        for appraisal in appraisals:
            assert 0 <= appraisal.expected <= 171 and 0 <= appraisal.win <= 1
            assert appraisal.move.answer in appraisal.why and appraisal.why.endswith(".")
            assert bool(appraisal.kind) == bool(appraisal.loss)


def test_the_expert_plays_the_move_that_it_appraises_best():
    view, moves = asked(after_turns(4, GREEDY_TABLE, 1))

    assert TAKE5.bots["expert"](view, moves, 9) == TAKE5.appraise(view, moves)[0].move


def test_a_view_gives_the_same_figures_everywhere():
    view, moves = asked(after_turns(6, ("greedy", "random", "greedy", "random"), 2))

    figures = [(appraisal.move.card, round(appraisal.expected, 3)) for appraisal in TAKE5.appraise(view, moves)]

    assert figures == [(101, 14.234), (22, 15.164), (4, 16.407), (3, 16.49)]


def test_what_the_others_hold_or_have_chosen_changes_nothing():
    state = after_turns(3, GREEDY_TABLE, 2)
    view, moves = asked(state)
    later = TAKE5.evolve(state, CardChosen(2, state.hands[1][0]))

    assert TAKE5.appraise(TAKE5.view(later, Viewer(1, everything=True)), moves) == TAKE5.appraise(view, moves)


def test_a_certain_loss_is_counted_exactly():
    state = stacked(hands=((56,), (90,)), rows=((51, 52, 53, 54, 55), (10,), (20,), (30,)))
    view, moves = asked(state)

    (only,) = TAKE5.appraise(replace(view, seen=tuple(range(1, 56))), moves)

    assert (only.expected, only.due, only.win, only.loss) == (11, 11, 0, 0)


def test_a_sixth_card_is_named_as_the_reason():
    state = stacked(hands=((3, 56, 58), (90, 91, 92)), rows=((51, 52, 53, 54, 55), (2,), (20,), (30,)))
    view, moves = asked(state)

    worst = TAKE5.appraise(replace(view, seen=tuple(range(1, 56))), moves)[-1]

    assert (worst.move.card, worst.kind, worst.due) == (56, "sixth card", 11)
    assert worst.why == (
        "56 would be the sixth card on row 1, and takes its 11 heads. "
        "3 is safer: it goes after 2 on row 2, and nobody can slip in between."
    )


def test_the_last_row_of_a_lost_game_costs_just_its_heads():
    state = choosing_a_row((1, 99), hands=((), ()), rows=((55,), (10,), (21, 23), (33,)))

    appraisals = TAKE5.appraise(*asked(state))

    assert [(one.move.row, one.expected, one.due) for one in appraisals] == [(3, 2, 0), (2, 3, 1), (4, 5, 3), (1, 7, 5)]
    assert appraisals[-1].why == "Take the cheaper row: row 3 costs 2 heads, and row 1 costs 7."
    assert [one.loss for one in appraisals] == [0, 1, 3, 5]


# Taking row 2 costs more than row 3, but sends 87 to the full row 1.
AMBUSH = {"cards": (4, 87), "hands": ((), ()), "rows": ((60, 61, 62, 63, 64), (85, 86), (101,), (102, 104))}


def test_a_dearer_row_that_wins_is_best():
    best, *others = TAKE5.appraise(*asked(choosing_a_row(**AMBUSH, scores=(6, 6))))

    assert (best.move, best.expected, best.win, best.loss) == (RowChosen(1, 2), 3, 1, 0)
    assert best.why == "Row 2 wins the game by force, whatever the others do."
    assert {(one.win, one.kind) for one in others} == {(0, "missed win")}
    assert min(one.loss for one in others) > 8


def test_no_move_that_wins_by_force_loses_anything():
    appraisals = TAKE5.appraise(*asked(choosing_a_row(**AMBUSH, scores=(0, 30))))

    assert {(one.win, one.loss, one.kind) for one in appraisals} == {(1, 0, "")}


def test_a_tie_is_half_a_win():
    assert TAKE5.appraise(*asked(choosing_a_row(**AMBUSH, scores=(10, 6))))[0].win == 0.5


@pytest.mark.parametrize(("scores", "ends_it"), [((50, 60), True), ((64, 57), False)])
def test_the_game_is_ended_only_from_in_front(scores, ends_it):
    best = TAKE5.appraise(*asked(choosing_a_row(**AMBUSH, scores=scores, target=66)))[0]

    assert best.move.row == (2 if ends_it else 3)
    assert (best.win == 1) == ends_it


def can_force_a_win(state):
    """By the real rules, where all cards are known. The opponent answers seat 1's card."""
    while events := TAKE5.follow(state):
        state = TAKE5.evolve(state, *events)
    if TAKE5.outcome(state).over:
        return state.scores[0] < state.scores[1]
    if own := TAKE5.moves(state, 1):
        return any(can_force_a_win(TAKE5.evolve(state, move)) for move in own)
    return all(can_force_a_win(TAKE5.evolve(state, move)) for move in TAKE5.moves(state, 2))


@pytest.mark.parametrize("rules", ["official", "simple"])
def test_the_wins_that_are_proved_are_those_that_the_rules_force(rules):
    verdicts = set()
    for seed in range(15):
        *states, _end = choices(("greedy", "greedy"), seed, rules, tactics=True)
        for state in [state for state in states if state.turn >= 7]:
            view, moves = asked(state)
            forcing = {index for index, move in enumerate(moves) if can_force_a_win(TAKE5.evolve(state, move))}
            assert forced_wins(view) == forcing
            verdicts.add((bool(forcing), len(forcing) == len(moves)))
    assert len(verdicts) == 3


def test_a_dearer_row_is_taken_when_that_saves_the_last_card():
    # Left alone, row 2 is filled by 54, and then 55 is its sixth card.
    state = choosing_a_row((1, 54), hands=((55,), (99,)), rows=((71,), (49, 51, 52, 53), (82,), (93,)))

    assert TAKE5.bots["expert"](*asked(state), 0) == RowChosen(1, 2)


def test_the_stated_error_is_the_spread_between_seeds(monkeypatch):
    view, moves = asked(after_turns(7, ("greedy", "random", "random", "random"), 3))
    seeds = iter(range(30))
    monkeypatch.setattr(search, "bits_for", lambda *_position: np.random.PCG64(next(seeds)))
    runs = [TAKE5.appraise(view, moves) for _ in range(30)]
    assert len({(run[0].move, run[-1].move) for run in runs}) == 1

    assert stdev(run[-1].loss for run in runs) == pytest.approx(fmean(run[-1].stderr for run in runs), rel=0.35)


@pytest.mark.parametrize("rules", ["official", "simple"])
def test_styles_are_read_from_play(rules):
    table = ("greedy", "random", "greedy", "rising", "falling")
    readings = [read(asked(after_turns(7, table, seed, rules=rules))[0]) for seed in range(10)]

    for player, name in enumerate(table):
        assert fmean(reading.styles[player, NAMES.index(name)] for reading in readings) > 0.6


def test_a_greedy_players_cards_are_likelier_than_the_rest():
    for state in islice(choices(GREEDY_TABLE, 4), 2, 8):
        view = asked(state)[0]
        for holdings, hand in zip(read(view).holdings[1:, GREEDY], state.hands[1:], strict=True):
            assert holdings[list(hand)].min() > 1 / len(unseen_cards(view))


@pytest.mark.parametrize("tactics", [False, True])
def test_guessed_hands_are_unseen_cards_each_dealt_once(tactics):
    view, _moves = asked(after_turns(4, GREEDY_TABLE, 6, tactics=tactics))

    hands = guess(np.random.PCG64(0), view, read(view), deals=50).hands.cards

    for deal in hands[:, 1:].reshape(18, 50).T.tolist():
        assert len(set(deal)) == 18
        assert set(deal) <= unseen_cards(view)


@pytest.mark.slow
def test_the_expert_takes_fewer_heads_than_greedy_would():
    def heads(bot):
        return sum([*choices((bot, "greedy", "greedy", "greedy"), seed)][-1].scores[0] for seed in range(8))

    assert heads("expert") < 0.75 * heads("greedy")


def test_listing_the_games_does_not_load_numpy():
    check = "import sys, gamestore.games; print('numpy' in sys.modules)"

    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "False"
