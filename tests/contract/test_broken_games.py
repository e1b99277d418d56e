"""Each condition of the contract catches a game that breaks it, and says how."""

import gc
import os
import random
import sys
import time
from datetime import date, datetime
from itertools import count
from pathlib import Path

import pytest
from msgspec import Struct
from msgspec.structs import asdict, replace

import gamestore_duel as duel
from gamestore.contract import check_game, trials
from gamestore.game import Option, TurnEnded
from gamestore.games import GAMES
from gamestore_duel import DUEL, Dealt, Hit, Thrust

TAKE5, MATCH15 = GAMES["take5"], GAMES["match15"]


class Wider(duel.View, frozen=True):
    extra: int | None


class Named(duel.View, frozen=True):
    status: str = "mine"


class Rematch(TurnEnded, frozen=True):
    type = "game_finished"


class Untyped(Struct, frozen=True):
    hand: object
    scores: tuple


def showing(extra):
    """Duel, with one more field in its view."""
    return replace(
        DUEL, view=lambda state, viewer: Wider(*asdict(duel.view(state, viewer)).values(), extra(state, viewer))
    )


def worded(**changes):
    return replace(DUEL, wording=replace(DUEL.wording, **changes))


def following_after(effect):
    """Duel, with a rule that does something else first and ignores the result."""
    return replace(DUEL, follow=lambda state: (effect(), duel.follow(state))[1])


def disclosing(kind):
    return replace(
        DUEL, disclose=lambda event, viewer: asdict(event) if type(event) is kind else duel.disclose(event, viewer)
    )


def highest_of_seat_2(state):
    return max(state.hands[1], default=None) if state.hands else None


def scoring_in_place(state, event):
    if isinstance(event, Hit):
        state.scores[event.seat - 1] += 1
        return state
    return duel.evolve(state, event)


def moves_that_peek(state, seat):
    """Seat 1 may not play its first card while seat 2 holds the 10."""
    moves = duel.moves(state, seat)
    return moves[1:] or moves if seat == 1 and highest_of_seat_2(state) == 10 else moves


def take5_showing_one_card(state, viewer):
    view = TAKE5.view(state, viewer)
    return replace(view, choice=state.hands[-1][-1]) if viewer.seat is None and state.hands[-1] else view


def match15_showing_the_next_card(state, viewer):
    return replace(MATCH15.view(state, viewer), deck=state.deck.items[:1])


SECRECY = {
    "another seat's card in a view": (
        showing(lambda state, viewer: highest_of_seat_2(state) if viewer.seat else None),
        "leaks to seat 1 through `view`",
    ),
    "a card in the public view": (
        showing(lambda state, viewer: None if viewer.seat else highest_of_seat_2(state)),
        "leaks to the public through `view`",
    ),
    "a card that leaks only late": (
        showing(lambda state, _: highest_of_seat_2(state) if state.turn == 2 else None),
        "through `view`, at hit",
    ),
    "all hands disclosed": (disclosing(Dealt), "through `disclosed`, at dealt"),
    "a secret answer disclosed": (disclosing(Thrust), "through `disclosed`, at thrust"),
    "a secret answer in a view": (showing(lambda state, _: state.played[0]), "through `view`, at thrust"),
    "hands in the narration": (
        worded(narrate=lambda _, event, __: (str(event.hands),) if isinstance(event, Dealt) else ()),
        "through `narration`, at dealt",
    ),
    "a hidden answer that is not among secret_asks, and is told": (
        replace(
            worded(narrate=lambda _, event, __: (str(event),) if isinstance(event, Thrust) else ()), secret_asks=()
        ),
        "through `narration`, at thrust",
    ),
    "a question that depends on another hand": (replace(DUEL, moves=moves_that_peek), "seat 1 through `question`"),
    "a secret answer that changes a private view": (
        showing(lambda state, viewer: state.played.count(None) if viewer.seat else None),
        "may change only the public view, but .* own view",
    ),
    "a secret answer that changes a prompt": (
        replace(
            showing(lambda state, _: state.played.count(None)),
            wording=replace(DUEL.wording, prompt=lambda view, _: (f"{view.extra} to go. Which?",)),
        ),
        "may change only the public view, but .* question",
    ),
    "one card of Take5": (replace(TAKE5, view=take5_showing_one_card), "the public through `view`"),
    "the top of Match 15's deck": (replace(MATCH15, view=match15_showing_the_next_card), "through `view`"),
}

FILE, calls = Path(__file__), count()
PURITY = {
    "datetime.now": (following_after(lambda: datetime.now()), r"`follow` .* the clock \(datetime.now\)"),  # noqa: DTZ005
    "date.today": (following_after(lambda: date.today()), "the clock"),  # noqa: DTZ011
    "time": (following_after(lambda: time.time()), "the clock"),
    "random": (following_after(lambda: random.choice("ab")), "the global random generator"),
    "entropy": (following_after(lambda: os.urandom(1)), "the system"),
    "environment": (following_after(lambda: os.environ.get("CHEAT")), "the environment"),
    "file": (following_after(lambda: FILE.read_bytes()), "a file"),
    "counter": (showing(lambda *_: next(calls)), "`view` .* two results"),
    "unseeded generator": (worded(draw=lambda *_: (str(random.Random().random()),)), "`draw` .* two results"),
    "bot": (
        replace(DUEL, bots={**DUEL.bots, "mine": lambda _, moves, __: random.choice(moves)}),
        "`bot:mine` .* random",
    ),
    "mutation": (
        replace(DUEL, initial=lambda _: duel.State(3, scores=[0, 0]), evolve=scoring_in_place),
        "`evolve` .* changes its arguments",
    ),
}

CONDUCT = {
    "a variant made anew each time": (replace(DUEL, for_options=lambda _: replace(DUEL)), "the same object each time"),
    "a shared type": (replace(DUEL, events=(*DUEL.events, Rematch)), "Two events have the type 'game_finished'"),
    "no TurnEnded": (replace(DUEL, events=(Dealt, Thrust, Hit)), "must include TurnEnded"),
    "an unlisted event": (replace(DUEL, events=(Dealt, Thrust, TurnEnded)), "Hit is missing"),
    "a misspelt secret": (replace(DUEL, secret_asks=("cards",)), "secret_asks"),
    "an option of ours": (replace(DUEL, options=(Option("seed", "A seed."),)), "gamestore itself uses"),
    "a cheating bot": (replace(DUEL, bots={**DUEL.bots, "greedy": lambda *_: Thrust(1, 99)}), "not one of its moves"),
    "too many seats": (replace(DUEL, default_seats=("a", "b", "c")), "default_seats"),
    "no aim": (worded(rules="Play."), "The most points win"),
    "wide rules": (worded(rules="The most points win" + "!" * 70), "under 80"),
    "no question": (worded(prompt=lambda *_: ("Play.",)), "must end with a question"),
    "escapes": (worded(narrate=lambda *_: ("\033[2J",)), "no control codes"),
    "no drawing": (worded(draw=lambda *_: ()), "`draw` gives nothing"),
    "two sources": (
        replace(DUEL, moves=lambda state, seat: duel.moves(state, seat) if state.hands else (Thrust(seat, 1),)),
        "At most one of",
    ),
    "one answer twice": (replace(DUEL, moves=lambda state, seat: duel.moves(state, seat) * 2), "the same answer"),
    "stuck": (replace(DUEL, follow=lambda _: ()), "stuck after thrust"),
    "lost points": (replace(DUEL, points=lambda _: None), "`points` adds up to"),
    "a taken field": (
        replace(DUEL, view=lambda state, viewer: Named(**asdict(duel.view(state, viewer)))),
        r"may not have the fields \['status'\]",
    ),
    "a view that JSON changes": (
        replace(DUEL, view=lambda state, viewer: Untyped(**asdict(duel.view(state, viewer)))),
        "sent as JSON",
    ),
}
BROKEN = SECRECY | PURITY | CONDUCT


@pytest.mark.parametrize(("game", "complaint"), BROKEN.values(), ids=BROKEN)
def test_a_broken_game_is_caught(game, complaint):
    with pytest.raises(AssertionError, match=complaint):
        check_game(game)


def test_a_game_that_never_ends_is_caught(monkeypatch):
    monkeypatch.setattr(trials, "MOST_STEPS", 50)
    with pytest.raises(AssertionError, match="not ended the game after 50 steps"):
        check_game(replace(DUEL, follow=lambda state: (TurnEnded(state.turn + 1),)))


def test_a_breach_names_its_setup_and_leaves_the_process_as_it_was():
    before = sys.getprofile(), gc.isenabled(), random.getstate()
    with pytest.raises(AssertionError, match=r"In duel for 2, with options \{'turns': 3"):
        check_game(following_after(lambda: time.time()))
    assert (sys.getprofile(), gc.isenabled(), random.getstate()) == before
