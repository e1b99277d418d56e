from itertools import permutations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from openskill.models import BradleyTerryFull

from gamestore.league.ratings import Entrant, Rating, bradley_terry, rated

ROUNDING = 1e-9
ratings = st.builds(Rating, st.floats(-10, 60), st.floats(0.5, 25 / 3))
tables = st.lists(st.builds(Entrant, ratings, st.integers(1, 6)), min_size=2, max_size=10)
thorough = settings(max_examples=150)


def gains(entrants):
    return [after.ordinal - entrant.before.ordinal for entrant, after in zip(entrants, rated(entrants), strict=True)]


def assert_in_order(entrants, earned):
    for (one, own), (other, others) in permutations(zip(entrants, earned, strict=True), 2):
        assert one.rank > other.rank or own >= others - ROUNDING


def test_joint_winners_earn_more_than_third_place():
    first, joint, third, last = gains([Entrant(Rating(), rank) for rank in (1, 1, 3, 4)])
    assert first == joint > third > last


def test_newcomers_get_just_what_the_model_gives_in_every_finishing_order():
    for ranks in product(range(4), repeat=4):
        entrants = [Entrant(Rating(), rank) for rank in ranks]
        assert gains(entrants) == pytest.approx([after.ordinal for after in bradley_terry(entrants)])


@given(st.lists(ratings, min_size=2, max_size=10))
def test_the_model_agrees_with_openskill(before):
    model = BradleyTerryFull()
    teams = model.rate([[model.rating(one.mu, one.sigma)] for one in before])
    ours = bradley_terry([Entrant(one, rank) for rank, one in enumerate(before)])
    assert [(one.mu, one.sigma) for one in ours] == [pytest.approx((one.mu, one.sigma)) for (one,) in teams]


@thorough
@given(tables)
def test_whatever_the_ratings_a_better_place_never_earns_less_and_a_tie_earns_the_same(entrants):
    assert_in_order(entrants, gains(entrants))


@thorough
@given(tables, st.sampled_from([0.5, 1, 2, 6]))
def test_nobody_earns_less_by_finishing_higher(entrants, places):
    own, *others = entrants
    assert gains([replace(own, rank=own.rank - places), *others])[0] >= gains(entrants)[0] - ROUNDING


@thorough
@given(tables)
def test_an_aided_seat_keeps_its_loss_gains_nothing_and_costs_the_others_nothing(entrants):
    own, *others = entrants
    aided, *with_aid = gains([replace(own, aided=True), *others])
    unaided, *as_played = gains(entrants)
    by_themselves = gains(others) if len(others) > 1 else [0]
    assert aided == pytest.approx(min(unaided, 0), abs=ROUNDING)
    assert with_aid == pytest.approx(list(map(max, as_played, by_themselves)), abs=ROUNDING)
    assert_in_order(others, with_aid)
