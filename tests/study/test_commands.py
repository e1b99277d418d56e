"""review, replay --review and practice."""

import re
from collections import Counter

import pytest

from gamestore.games.take5 import TAKE5
from gamestore.play.creation import Plan
from tests.console import Console, duel_deck, match15_deck
from tests.league.season import reported
from tests.support import play_on


@pytest.fixture
def console(tmp_path):
    return Console(tmp_path)


@pytest.fixture(scope="module")
def lost(tmp_path_factory):
    """Ann has always played her highest card against a bot. The review of her seat comes with it."""
    console = Console(tmp_path_factory.mktemp("lost"))
    console.run("new", "take5", "--name", "lost", "--seed", 3, "--seats", "bot:greedy,ann")
    console.run("resume", answers=console.json("show", "lost", "--as", 2)["hand"][::-1])
    mistakes = [one for one in console.json("review", "lost", "--seat", 2, "--worst", 9)["choices"] if one["mistake"]]
    assert len(mistakes) >= 3
    return console, mistakes


def test_worst_keeps_the_costliest_in_order(lost):
    console, _ = lost
    losses = [choice["loss"] for choice in console.json("review", "lost")["choices"]]
    worst = console.json("review", "lost", "--worst", 4)
    assert [choice["loss"] for choice in worst["choices"]] == sorted(losses, reverse=True)[:4]
    assert [seat["choices"] for seat in worst["seats"]] == [9, 9]
    headlines = [
        line[3:].split(":")[0] for line in console.lines("review", "lost", "--worst", 4) if line[3:8] == "Turn "
    ]
    assert headlines == [f"Turn {choice['turn']}" for choice in worst["choices"]]
    console.run("review", "lost", "--worst", 0, status=2)


def test_a_review_opens_on_the_persons_three_worst_moves_and_the_positions_before_them(lost):
    console, mistakes = lost
    lines = console.lines("review", "lost")
    headlines = [line[3:].split(" chose")[0] for line in lines if line[3:].startswith("Turn ")]
    assert headlines == [f"Turn {choice['turn']}: ann" for choice in mistakes[:3]]
    worst = mistakes[0]
    before = console.lines("show", "lost", "--as", 2, "--turn", worst["turn"] - 1)
    assert lines[1].strip() == worst["why"] and set(lines[2:8]) <= set(before)
    assert [move.strip("[]") for move in lines[8].split()[1:]] == [option["move"] for option in worst["options"]]
    assert f"[{worst['played']}]" in lines[8]


def test_a_review_gives_the_mean_loss_and_no_total(lost):
    console, _ = lost
    (seat,) = console.json("review", "lost", "--seat", 2)["seats"]
    row = next(line for line in console.lines("review", "lost", "--seat", 2) if line.startswith("ann "))
    assert row.split()[1:4] == [str(seat["points"]), f"{seat['loss'] / 9:.2f}", f"{seat['luck']:+z.1f}"]


def test_practice_asks_the_worst_first_and_grades_each_answer(lost):
    console, (first, second, *_) = lost
    done = console.run("practice", "--limit", 3, answers=["x", "", "?", "h", first["best"], second["played"]])
    assert f"1 of 3: lost, turn {first['turn']}" in done.stdout
    assert "'x' is not a card in your hand" in done.stderr
    assert f"You chose {first['best']}: the best choice." in done.stdout
    assert "You made the same move in the game." in done.stdout
    assert done.stdout.splitlines()[-1] == "You found a good move in 1 of 2."
    assert "q to stop" in done.stderr and "save" not in done.stdout + done.stderr
    assert "rules: simple" in done.stdout and "Loss weighs winning" in done.stdout
    assert "bot:greedy holds" not in done.stdout


def test_practice_needs_a_game_that_has_ended(console):
    assert "Nobody has played" in console.refusal("practice")
    console.run("play", "take5", "--seats", "ann,bo", "--deck", console.deck(duel_deck()), answers=[21, 61])
    assert "no ended game" in console.refusal("practice", "ann")


def test_a_tie_is_as_good_as_the_best(console):
    """Bo's cards are next to each other, and nothing can come between them."""
    console.run("play", "take5", "--seats", "ann,bo", "--deck", console.deck(duel_deck()), answers=_duel_answers())
    ties = [one for one in console.json("review", "last")["choices"] if one["grade"] == "best"]
    tie = next(one for one in ties if one["played"] != one["best"])
    assert any(line.endswith(f"as good as {tie['best']}") for line in console.lines("review", "last"))


def _duel_answers():
    return [card for pair in zip((*range(21, 30), 1), range(70, 60, -1), strict=True) for card in pair]


def test_hidden_cards_do_not_change_a_judgement(console):
    deck = duel_deck()
    other_hand = (*deck[:10], "61", *map(str, range(91, 100)), *deck[20:])
    found = []
    for cards in (deck, other_hand):
        console.run("play", "take5", "--seats", "ann,bo", "--seed", 1, "--deck", console.deck(cards), answers=[29, 61])
        console.run("resume", answers=[1, cards[11]])
        found.append(console.json("review", "last", "--seat", 1)["choices"])
    assert len(found[0]) == 2 and found[0] == found[1]


def test_a_review_is_not_a_hint_for_the_turn_under_way(console):
    console.run("play", "take5", "--seats", "ann,bo", "--deck", console.deck(duel_deck()), answers=[21, 61, 22])
    assert [choice["turn"] for choice in console.json("review", "last", "--seat", 1)["choices"]] == [1]
    assert [choice["seat"] for choice in console.json("review", "last", "--reveal")["choices"]] == [1, 2]


def test_a_discarded_match_is_a_mistake_in_the_review_and_the_replay(console):
    deck = console.deck(match15_deck("4R", "10R", "1G 12P 12O 5G"))
    console.run("play", "match15", "--seed", 1, "--deck", deck, answers="d" * 20)
    row = next(line for line in console.lines("review", "last", "--seat", 1) if line.startswith("   1  Player 1"))
    assert row.split()[3:6] == ["swap", "d", "s"] and row.endswith(("MISTAKE", "BLUNDER"))
    remark = console.lines("replay", "last", "--to", 1, "--as", 1, "--review")[-1]
    assert remark.startswith("  Review: Player 1 chose discard: a ") and "Swap for the match: 10R" in remark


def test_a_hint_is_logged_and_agrees_with_the_review(console):
    hand = console.json("show", console.json("new", "take5", "--seats", "ann,bot:greedy")["id"], "--as", 1)["hand"]
    hint = next(line for line in console.lines("resume", answers=["h", *hand]) if line.startswith("Hint: "))
    assert [event["data"] for event in console.events("last") if event["type"] == "hint_taken"] == [{"seat": 1}]
    best = console.json("review", "last", "--seat", 1)["choices"][0]["options"][0]
    assert hint == f"Hint: {best['move']} looks best. {best['why']}"
    assert console.json("show", "last")["labels"] == ["hinted"]


def test_stats_gives_a_players_loss_per_choice_and_commonest_mistake(lost):
    console, mistakes = lost
    (seat,), (row,) = console.json("review", "lost", "--seat", 2)["seats"], console.json("stats", "ANN", "--review")
    kinds = [next(one["kind"] for one in choice["options"] if one["move"] == choice["played"]) for choice in mistakes]
    assert row["improvement"]["losses"] == [pytest.approx(seat["loss"] / 9, abs=0.002)]
    assert row["improvement"]["mistakes"] == Counter(kinds)
    kind, count = next(iter(row["improvement"]["mistakes"].items()))
    assert count == max(Counter(kinds).values())
    lines = console.lines("stats", "ann")
    assert lines[-2:] == [f"  Commonest mistake: {kind} ({count} of {len(kinds)}).", f"  {TAKE5.wording.advice[kind]}"]
    assert not any("over the last" in line for line in lines)
    assert [row["improvement"] for row in console.json("stats")] == [None, None]
    assert console.json("stats", "ann")[0]["improvement"] is None


def test_only_games_that_count_are_studied(console, writer):
    for name, seats in (("kept", ("ann", "bo")), ("hidden", ("ann", "bo")), ("slip", ("cy", "ann"))):
        play_on(writer, writer.create(Plan(game="take5", name=name, seats=seats, unlisted=name == "hidden")).after)
    console.run("void", "slip", "--reason", "a test")
    reported(writer, {"di": 1, "ed": 9})
    assert len(console.json("stats", "ann", "--review")[0]["improvement"]["losses"]) == 1
    opening = console.lines("practice")[0]
    assert "ann " in opening and "2 recent games" in opening


def test_a_match15_review_names_the_players_and_the_moves(console):
    deck = console.deck(match15_deck("4R", "10R", "1G 12P 12O 5G"))
    console.run("play", "match15", "--seats", "ann,bo,cy,di", "--seed", 1, "--deck", deck, answers="d" * 20)
    text = console.run("review", "last", "--seat", 1, "--worst", 1).stdout
    assert "swap was better" in text and "[discard]" in text and "Loss weighs winning" in text
    assert "  ann  stack" in text and "Player 1" not in text


def test_the_worst_of_a_faultless_game_says_that_it_had_no_mistakes(console):
    console.run("new", "match15", "--seed", 1, "--seats", "bot:expert,bot:random,bot:random,bot:random")
    assert console.lines("review", "last", "--seat", 1, "--worst", 2)[0].startswith("No mistakes in ")


def test_a_tie_is_never_explained_as_a_loss(lost):
    options = [one for choice in lost[0].json("review", "lost")["choices"] for one in choice["options"][1:]]
    ties = [one["why"] for one in options if one["grade"] == "best"]
    assert ties and all("about the same" in why or "as good as won" in why or "by force" in why for why in ties)


def test_an_awkward_hand_names_the_card_that_later_took_heads(lost):
    choices = lost[0].json("review", "lost")["choices"]
    found = [(one, choice["view"]["hand"]) for choice in choices for one in choice["options"]]
    awkward = [(one, hand) for one, hand in found if one["kind"] == "awkward hand"]
    assert awkward
    for option, hand in awkward:
        played, kept = re.match(r"\D+(\d+)(?:.* on row \d that |\D+)(\d+)", option["why"]).groups()
        assert played == option["move"] != kept and int(kept) in hand
