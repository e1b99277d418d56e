import json
from collections import Counter
from itertools import permutations
from math import sqrt

import pytest

from gamestore.errors import MoveError
from gamestore.play.creation import Plan
from gamestore.play.decisions import Answer
from gamestore.play.shuffle import bot_seed, commitment, seeded_secret, shuffled
from tests.evidence import run

CARDS = tuple(map(str, range(1, 105)))
SECRET = "0" * 64


def deviations(counts, cells, freedom):
    """How many standard deviations Pearson's chi-square is from what a uniform source gives."""
    expected = counts.total() / len(cells)
    chi_square = sum((counts[cell] - expected) ** 2 / expected for cell in cells)
    return abs(chi_square - freedom) / sqrt(2 * freedom)


@pytest.mark.parametrize(
    "inputs",
    [lambda n: (seeded_secret(n), ("", ""), 1), lambda n: (SECRET, ("", ""), n), lambda n: (SECRET, (str(n), ""), 1)],
    ids=["secrets", "deals", "words"],
)
def test_every_order_of_five_cards_is_as_likely(inputs):
    orders = Counter(shuffled(CARDS[:5], *inputs(n)) for n in range(12_000))
    assert deviations(orders, list(permutations(CARDS[:5])), 119) < 4


def test_every_card_is_as_likely_in_every_place():
    places = Counter(pair for n in range(1_500) for pair in enumerate(shuffled(CARDS, seeded_secret(n), (), 1)))
    assert deviations(places, [(place, card) for place in range(104) for card in CARDS], 104 * 103) < 4


def test_the_values_are_the_same_on_every_python():
    assert commitment(SECRET) == "5e31ed6af69fd405bcfa7c83c5b4156cc63b9bece9b528fa98fb50854f12f66d"
    assert seeded_secret(7) == "052568db984f1dd6aa71ff61ca16f25b7a9f3ede797607658aa7ea334d35bda0"
    assert " ".join(shuffled(CARDS, SECRET, ("", ""), 1)[:10]) == "99 57 6 34 75 67 48 79 53 49"
    assert " ".join(shuffled(CARDS, SECRET, ("żółw", ""), 2)[:10]) == "91 38 55 26 98 83 74 102 5 57"
    assert bot_seed(SECRET, 2, "1-card") == 17130997375030647254


def test_nothing_is_dealt_until_every_person_has_given_a_word_and_each_word_counts(writer):
    def first_deal(*words):
        stream = writer.create(Plan(game="take5", seats=("ann", "bo", "bot:random"), seed=1, awaits_words=True)).after
        stream = writer.execute(stream, Answer(2, "ready", word=words[1])).after
        assert stream.state.outcome.deals == 0
        with pytest.raises(MoveError):
            writer.execute(stream, Answer(2, "ready", word="again"))
        writer.execute(stream, Answer(1, "ready", word=words[0]))
        return writer.load(stream.ref).records[-1].data

    deals = [first_deal(*words) for words in (("a", "b"), ("b", "a"), ("ab", ""), ("", ""), ("a", "b"))]
    assert len(set(deals)) == 4 and deals[0] == deals[-1]


def test_a_fair_game_commits_to_a_fresh_secret_and_shows_it_only_at_the_end(tmp_path):
    db = tmp_path / "games.db"
    promised = [json.loads(run(db, "new", "take5", "--json").stdout)["commitment"] for _ in range(2)]
    looks = (("log",), ("show", "--json"), ("audit", "--json"), ("export", "--format", "json"), ("replay",))
    before = "".join(run(db, *words, "last").stdout for words in looks)
    run(db, "abandon", "last")
    secret = json.loads(run(db, "log", "last", "--json").stdout.splitlines()[-1])["data"]["secret"]
    assert promised[0] != promised[1] == commitment(secret)
    assert secret not in before and "Fair deals" in before


@pytest.mark.parametrize("label", ["seeded", "stacked"])
def test_a_game_that_is_not_fair_says_so_wherever_it_is_shown(tmp_path, label):
    db, deck = tmp_path / "games.db", tmp_path / "deck.txt"
    deck.write_text(" ".join(CARDS))
    setup = ("--seed", 1) if label == "seeded" else ("--deck", deck)
    shown = [run(db, "play", "take5", *setup).stdout, run(db, "list").stdout, run(db, "audit").stdout]
    shown += [run(db, verb, "last").stdout for verb in ("show", "replay", "resume", "audit")]
    assert [text for text in shown if label not in text or "Fair" in text] == []
