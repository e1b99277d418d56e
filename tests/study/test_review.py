"""The review of a log in memory. No figure of the expert's is pinned here."""

from contextlib import closing

import pytest
from msgspec.structs import replace

from gamestore.features import open_writer
from gamestore.games import GAMES
from gamestore.play.creation import Plan
from gamestore.play.decisions import Answer, Timeout
from gamestore.play.referee import moves, question_id, waiting_for
from gamestore.play.replay import fork
from gamestore.study import choices
from gamestore.study.choices import Effort, grade_of, judged, played_moves
from gamestore.study.review import costliest, review, summed_up
from tests.support import play_on, played

DUEL = Plan(game="take5", seats=("ann", "bo"), options={"deals": 2})


@pytest.mark.parametrize(
    ("game", "losses"),
    [("take5", (0.04, 0.06, 0.74, 0.76, 1.9, 2, 3.9, 4)), ("match15", (0, 0.6, 1.9, 2, 4.9, 5, 9.9, 10))],
)
def test_a_grade_follows_the_size_of_the_loss(game, losses):
    grades = ["best", "good", "good", "inaccuracy", "inaccuracy", "mistake", "mistake", "blunder"]
    assert [grade_of(GAMES[game], loss) for loss in losses] == grades


def test_a_choice_holds_the_position_before_it_and_every_legal_move():
    log = played(DUEL, turns=11)
    *_, choice = review(log, [2]).choices
    assert (choice.turn, choice.deal, len(choice.view.hand), choice.view.hands) == (11, 2, 10, None)
    assert sorted(int(option.move) for option in choice.options) == list(choice.view.hand)
    assert (choice.options[0].move, choice.options[0].loss) == (choice.best, 0)
    assert all(0 <= option.win <= 1 and option.expected >= choice.score for option in choice.options)
    assert choice.why.endswith(".") and choice.mistake == (choice.grade not in ("best", "good"))


def with_figures(log, loss, due):
    """Seat 1's review, if every move had these."""
    faced = played_moves(log, [1])
    option = choices.JudgedMove("", 0, 0.5, loss, 0, due, "inaccuracy", "", "")
    return summed_up(log, [1], faced, [(replace(option, move=one.move.answer),) for one in faced])


def test_luck_is_the_heads_that_were_due_less_those_that_came():
    log = played(DUEL)
    (seat,) = with_figures(log, loss=1, due=0.5).seats
    assert (seat.choices, seat.mistakes, seat.loss, seat.grades) == (18, 18, 18, {"inaccuracy": 18})
    assert seat.luck == 9 - seat.points
    assert seat.points == seat.expected + seat.loss - seat.luck


def test_luck_counts_the_other_way_where_the_most_points_win():
    found = with_figures(played(Plan(game="match15")), loss=2, due=4)
    (seat,) = found.seats
    assert seat.choices and seat.luck == seat.points - found.choices[0].score - 4 * seat.choices
    assert seat.points == seat.expected - seat.loss + seat.luck


def test_an_unfinished_game_has_no_luck_yet():
    (seat,) = with_figures(played(DUEL, turns=3), loss=1, due=1).seats
    assert (seat.expected, seat.luck, seat.loss) == (None, None, 3)


def test_a_fork_judges_its_past_alike_and_charges_it_to_nobody(writer):
    parent = played(Plan(game="take5", seats=("ann", "bo")))
    branch = fork(parent, 6, None, ("cy", "di"))
    stream = play_on(writer, writer.create(branch.plan, branch.events).after, seed=5)
    before, after = review(parent, [1]), review(writer.load(stream.ref), [1])
    assert [choice.options for choice in after.choices[:7]] == [choice.options for choice in before.choices[:7]]
    assert [choice.made_by for choice in after.choices] == ["parent"] * 6 + ["player"] * 3
    (seat,) = after.seats
    assert (seat.choices, seat.loss) == (3, pytest.approx(sum(one.loss for one in after.choices[6:]), abs=0.01))
    assert {choice.turn for choice in costliest(after.choices)} == {7, 8, 9}


def test_the_timers_moves_are_not_the_players(writer):
    stream = writer.create(Plan(game="take5", seats=("ann", "bo"), turn_seconds=60)).after
    while stream.state.outcome.turns < 3:
        seat = waiting_for(stream.state)[0]
        move = moves(stream.state, seat)[0]
        is_late = (seat, stream.state.outcome.turns) == (1, 1)
        decision = Timeout(seat, question_id(stream.state, move)) if is_late else Answer(seat, move.answer)
        stream = writer.execute(stream, decision).after
    found = review(writer.load(stream.ref), [1, 2])
    assert [(one.turn, one.seat) for one in found.choices if one.made_by == "timer"] == [(2, 1)]
    assert [seat.choices for seat in found.seats] == [2, 3]


@pytest.mark.parametrize("choices_a_process", [1, 100])
def test_all_cores_give_what_one_does_and_report_their_progress(monkeypatch, choices_a_process):
    monkeypatch.setattr(choices, "cores", lambda: 2)
    monkeypatch.setattr(choices, "can_fork", lambda: False)
    monkeypatch.setattr(choices, "CHOICES_A_NEW_PROCESS", choices_a_process)
    faced, totals = played_moves(played(DUEL, turns=2), [1, 2]), []
    effort = Effort(all_cores=True, progress=lambda rankings, total: totals.append(total) or rankings)
    assert list(judged(faced, effort)) == list(judged(faced, Effort()))
    assert totals == [4]


@pytest.mark.slow
def test_the_command_shares_out_a_review_and_gives_what_one_core_does(cli):
    cli.run("new", "take5", "--deals", 2, "--seats", "bot:random,bot:greedy")
    with closing(open_writer(cli.db)) as writer:
        alone = review(writer.load(writer.find("last")), [1])
    shared = cli.json("review", "last", "--seat", 1)["choices"]
    assert [(one["best"], one["loss"]) for one in shared] == [(one.best, one.loss) for one in alone.choices]
    assert len(shared) == 18
