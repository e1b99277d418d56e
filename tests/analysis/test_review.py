import pytest
from msgspec.structs import replace

from gamestore.analysis import review as reviews
from gamestore.game import Appraisal
from gamestore.gameplay.creation import Plan
from gamestore.gameplay.referee import moves
from gamestore.gameplay.replay import stream_at
from tests.console import Console, duel_deck, match15_deck
from tests.support import played

DUEL = Plan(game="take5", seats=("ann", "bo"), options={"deals": 2})


@pytest.fixture
def console(tmp_path):
    return Console(tmp_path)


@pytest.mark.parametrize(
    ("loss", "stderr", "mistake", "words"),
    [
        (2.0, 0.5, True, "a mistake"),
        (2.0, 0.7, False, "close"),
        (0.4, 0.0, False, "close"),
        (0.0, 0.0, False, "as good as"),
    ],
)
def test_a_mistake_is_a_loss_beyond_the_sampling_error(monkeypatch, loss, stderr, mistake, words):
    step = reviews.decisions(played(DUEL, turns=1), [1])[0]
    best = next(move for move in moves(step.before, 1) if move != step.event)
    ranked = Appraisal(best, 5, 0, 0.5, 0, 0, "", ""), Appraisal(step.event, 5, stderr, 0.4, loss, 0, "", "")
    monkeypatch.setattr(reviews, "appraisals", lambda *_: ranked)
    choice = reviews.judge(step)
    assert (choice.best, choice.played, choice.loss, choice.mistake) == (best.answer, step.event.answer, loss, mistake)
    assert words in reviews.comment(choice, "ann")


def judged(log, promises):
    """Seat 1's choices, each losing 1, with `promises` as the score expected at the end of each deal."""
    found = []
    for step in reviews.decisions(log, [1]):
        deal = step.before.outcome.deals
        expected = promises[deal - 1] if deal not in [choice.deal for choice in found] else 999
        found.append(reviews.Choice(step.turn, deal, step.seq, 1, "card", "1", "2", expected, 1, 0, True))
    return found


def test_luck_is_what_the_deals_promised_less_the_result_and_the_losses():
    log = played(DUEL)
    halfway, end = stream_at(log, 10).state.outcome.scores[0], log.position.outcome.scores[0]
    (seat,) = reviews.summed_up(log, [1], judged(log, [4, halfway + 6])).seats
    assert (seat.points, seat.expected, seat.choices, seat.mistakes, seat.loss) == (end, 10, 18, 18, 18)
    assert seat.luck == 10 + 18 - end


def test_luck_counts_the_other_way_where_the_most_points_win():
    log = played(Plan(game="match15"))
    (seat,) = reviews.summed_up(log, [1], judged(log, [40])).seats
    assert seat.expected == 40 and seat.loss > 0
    assert seat.luck == seat.points - (40 - seat.loss)


def test_an_unfinished_game_has_no_luck_yet():
    log = played(DUEL, turns=3)
    (seat,) = reviews.summed_up(log, [1], judged(log, [4])).seats
    assert (seat.expected, seat.luck, seat.loss) == (None, None, 3)
    assert reviews.summary_of(seat) == "loose play"
    assert reviews.summary_of(replace(seat, loss=0, luck=-5)) == "sound play, bad luck"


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
    lines = console.lines("review", "last", "--seat", 1)
    assert lines[1].split()[3:6] == ["swap", "d", "s"] and lines[1].endswith("MISTAKE")
    assert max(map(len, lines)) <= 80
    remark = console.lines("replay", "last", "--to", 1, "--as", 1, "--review")[-1]
    assert remark.startswith("  Review: Player 1 chose d: a mistake, s was better by ")


def test_a_hint_is_logged_agrees_with_the_review_and_leaves_the_game_unrated(console):
    hand = console.json("show", console.json("new", "take5", "--seats", "ann,bot:greedy")["id"], "--as", 1)["hand"]
    hint = next(line for line in console.lines("resume", answers=["h", *hand]) if line.startswith("Hint: "))
    assert [event["data"] for event in console.events("last") if event["type"] == "hint_taken"] == [{"seat": 1}]
    assert hint.split()[1] == console.json("review", "last", "--seat", 1)["choices"][0]["best"]
    assert console.json("show", "last")["labels"] == ["hinted"]
    assert [(row["games"], row["rating"]) for row in console.json("stats")] == [(1, None), (1, None)]
