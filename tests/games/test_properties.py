"""Cards are conserved, and hidden cards stay hidden."""

from itertools import chain

from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from gamestore import Queue
from gamestore.game import EVERYTHING, PUBLIC, Viewer
from gamestore.games.match15 import MATCH15
from gamestore.games.match15.cards import DECK
from gamestore.games.take5 import TAKE5
from gamestore.games.take5.board import total_heads
from gamestore.games.take5.events import CardChosen, CardPlaced, CardsDealt
from gamestore.play.creation import Plan
from gamestore.play.replay import as_change, transitions
from tests.support import played

seeds = st.integers(0, 10**6)


@st.composite
def take5_logs(draw):
    seats = tuple(f"p{n}" for n in range(draw(st.integers(2, 10))))
    options = {"rules": draw(st.sampled_from(["simple", "official"])), "deals": 2, "tactics": draw(st.booleans())}
    return played(Plan(game="take5", seats=seats, options=options), draw(seeds))


@given(seeds)
def test_match15_has_all_52_cards_after_every_event(seed):
    for step in transitions(as_change(played(Plan(game="match15"), seed))):
        state = step.after.game_state
        cards = chain(state.deck, *state.stacks, *state.queues, filter(None, state.table), state.held)
        assert sorted(cards) == sorted(DECK)


@given(take5_logs())
def test_take5_has_every_dealt_card_after_every_event(log):
    heads = 0
    for step in transitions(as_change(log)):
        event, state = step.event, step.after.game_state
        if isinstance(event, CardsDealt):
            dealt, taken = sorted(chain(*event.hands, *event.rows)), []
            assert len(set(dealt)) == 10 * len(state.hands) + 4
        if isinstance(event, CardPlaced):
            taken += event.taken
            heads += total_heads(event.taken)
        in_play = chain(*state.hands, filter(None, state.choices), state.unplaced or (), *state.rows)
        assert sorted(chain(in_play, taken)) == dealt
        assert sum(state.scores) == heads


@given(seeds, st.randoms(use_true_random=True))
def test_the_order_of_the_match15_deck_shows_in_no_view(seed, rng):
    log = played(Plan(game="match15"), seed)
    state = rng.choice(list(transitions(as_change(log)))).after.game_state
    other = replace(state, deck=Queue(52, reversed(state.deck.items)))
    dealt = log.events[0]
    for viewer in (PUBLIC, *map(Viewer, (1, 2, 3, 4))):
        assert MATCH15.view(other, viewer) == MATCH15.view(state, viewer)
        assert MATCH15.disclose(replace(dealt, deck=dealt.deck[::-1]), viewer) == MATCH15.disclose(dealt, viewer)
    assert MATCH15.view(other, EVERYTHING) != MATCH15.view(state, EVERYTHING)


@given(take5_logs(), st.randoms(use_true_random=True))
def test_one_seats_take5_cards_show_in_no_other_view(log, rng):
    step = rng.choice([step for step in transitions(as_change(log)) if isinstance(step.event, CardChosen)])
    chosen, state, dealt = step.event, step.after.game_state, log.events[0]
    seat = chosen.seat

    def with_own(items, own):
        return (*items[: seat - 1], own, *items[seat:])

    def altered(hands):
        return with_own(hands, tuple(card % 104 + 1 for card in hands[seat - 1]))

    other_choice = replace(chosen, card=chosen.card % 104 + 1)
    other = replace(state, hands=altered(state.hands), choices=with_own(state.choices, other_choice.card))
    other_deal = replace(dealt, hands=altered(dealt.hands))
    for viewer in (PUBLIC, EVERYTHING, *map(Viewer, range(1, len(state.hands) + 1))):
        differences = {
            TAKE5.view(other, viewer) != TAKE5.view(state, viewer),
            TAKE5.disclose(other_choice, viewer) != TAKE5.disclose(chosen, viewer),
            TAKE5.disclose(other_deal, viewer) != TAKE5.disclose(dealt, viewer),
        }
        assert differences == {viewer.sees(seat)}
