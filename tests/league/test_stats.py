from statistics import fmean

import pytest
from openskill.models import BradleyTerryFull

from gamestore.league.ratings import Entrant, Rating, rated
from gamestore.league.stats import stats
from gamestore.play.creation import Plan
from gamestore.play.decisions import Answer, Hint, Timeout, abandon
from gamestore.play.referee import moves, question_id, waiting_for
from gamestore.play.replay import fork
from gamestore.play.views.summary import summarise
from tests.console import Console, duel_deck
from tests.league.season import reported
from tests.support import play_on, played

PAIR = ("ann", "bo")
RESULTS = ((3, 9), (8, 2), (1, 7), (4, 6), (5, 3))


def finish(writer, **plan):
    return play_on(writer, writer.create(Plan(**{"game": "take5", "seats": PAIR, **plan})).after)


def duels(writer):
    for scores in RESULTS:
        reported(writer, dict(zip(PAIR, scores, strict=True)))


def by_player(writer):
    return {row.player: row for row in stats(writer, None, False)}


def expected_ratings(stream, aided=()):
    game = summarise(stream)
    after = rated([Entrant(Rating(), game.rank(seat), seat in aided) for seat in range(1, len(game.seats) + 1)])
    return {player: pytest.approx(rating.ordinal) for player, rating in zip(game.seats, after, strict=True)}


def timed(writer, seats, is_idle):
    """A game in which the timer moves whenever `is_idle(seat, turn)`."""
    stream = writer.create(Plan(game="take5", seats=seats, turn_seconds=1)).after
    while not stream.state.ended:
        seat = waiting_for(stream.state)[0]
        move = moves(stream.state, seat)[0]
        idle = is_idle(seat, stream.state.outcome.turns)
        decision = Timeout(seat, question_id(stream.state, move)) if idle else Answer(seat, move.answer)
        stream = writer.execute(stream, decision).after
    return stream


def test_figures_and_ratings_follow_the_results(any_writer):
    duels(any_writer)
    model = BradleyTerryFull()
    teams, trend = [[model.rating()], [model.rating()]], []
    for pair in RESULTS:
        teams = model.rate(teams, ranks=list(pair))
        trend.append(teams[0][0].ordinal())
    (ann,) = stats(any_writer, "ANN", simulated=False)
    assert (ann.games, ann.rated_games, ann.wins, ann.mean) == (5, 5, 3, fmean(own for own, _ in RESULTS))
    assert ann.trend == pytest.approx(trend) and ann.rating == ann.trend[-1]


def test_ratings_follow_the_order_of_storing_whatever_the_clock_says(any_writer, monkeypatch):
    started_first = any_writer.create(Plan(game="take5", seats=PAIR)).after
    trend = ()
    for hour, stream in ((12, None), (13, None), (11, started_first), (10, None)):
        monkeypatch.setattr(any_writer, "now", lambda hour=hour: f"2030-01-01T{hour}:00:00.000Z")
        play_on(any_writer, stream or any_writer.create(Plan(game="take5", seats=PAIR)).after)
        (ann,) = stats(any_writer, "ann", simulated=False)
        assert ann.trend[:-1] == trend
        trend = ann.trend
    any_writer.reindex()
    assert stats(any_writer, "ann", simulated=False) == (ann,)


def test_only_fair_games_played_here_are_rated(writer):
    parent = finish(writer, seed=1)
    finish(writer, decks=(duel_deck(),))
    start = fork(writer.load(parent.ref), 2, None, None)
    play_on(writer, writer.create(start.plan, start.events).after)
    writer.import_log(played(Plan(game="take5", seats=PAIR)), "a test")
    plain = Plan(game="take5", seats=PAIR)
    writer.execute(writer.create(plain).after, abandon)
    writer.create(plain)
    assert [(row.games, row.rated_games, row.rating) for row in stats(writer, None, False)] == [(4, 0, None)] * 2
    finish(writer)
    assert [(row.games, row.rated_games) for row in stats(writer, None, False)] == [(5, 1)] * 2


def test_a_hint_on_the_last_card_costs_only_its_taker(writer):
    stream = play_on(writer, writer.create(Plan(game="take5", seats=(*PAIR, "cy"))).after, turns=9)
    stream = play_on(writer, writer.execute(stream, Hint(2, "10-card")).after)
    assert summarise(stream).hinted_seats == (2,)
    assert {name: row.rating for name, row in by_player(writer).items()} == expected_ratings(stream, aided=(2,))


def test_a_seat_is_absent_when_the_timer_made_half_of_its_moves(writer):
    stream = timed(writer, (*PAIR, "cy"), lambda seat, turn: turn >= {1: 99, 2: 6, 3: 5}[seat])
    assert (summarise(stream).absent_seats, summarise(stream).labels) == ((3,), ())
    assert {name: row.rating for name, row in by_player(writer).items()} == expected_ratings(stream, aided=(3,))


def test_a_game_played_wholly_by_timeouts_is_not_rated(writer):
    stream = timed(writer, (*PAIR, "bot:greedy"), lambda seat, _turn: seat < 3)
    assert summarise(stream).labels == ("unattended",)
    assert [(row.games, row.rating) for row in by_player(writer).values()] == [(1, None)] * 3


def test_one_person_is_one_player_and_a_game_that_seats_them_twice_is_not_rated(writer):
    reported(writer, {"Odile": 3, "bo": 9})
    reported(writer, {"odile": 3, "bo": 9})
    reported(writer, {"ODILE": 3, "odile": 5, "bo": 9})
    assert {name: (row.games, row.rated_games) for name, row in by_player(writer).items()} == {
        "Odile": (3, 2),
        "bo": (3, 2),
    }


def test_games_and_rules_are_kept_apart(writer):
    finish(writer)
    finish(writer, options={"rules": "official", "deals": 1})
    finish(writer, game="match15", seats=("Ann", "b", "c", "d"))
    rows = [(row.player, row.game, row.rules, row.games, len(row.trend)) for row in stats(writer, "ann", False)]
    assert rows == [
        ("ann", "match15", "standard", 1, 1),
        ("ann", "take5", "official, 1 deal", 1, 1),
        ("ann", "take5", "simple", 1, 1),
    ]


def test_a_bot_with_two_seats_gets_the_mean_of_their_ratings(writer):
    game = summarise(finish(writer, seats=("bot:x", "bo", "bot:x")))
    first, _, third = rated([Entrant(Rating(), game.rank(seat)) for seat in (1, 2, 3)])
    bot = by_player(writer)["bot:x"]
    assert (bot.games, bot.mu) == (1, pytest.approx((first.mu + third.mu) / 2))


def test_a_players_trend_is_drawn_with_a_column_for_each_game(writer, tmp_path):
    duels(writer)
    console = Console(tmp_path)
    (row,) = console.json("stats", "ann")
    title, *chart = console.lines("stats", "ann")[3:]
    assert title == f"Rating over the last 5 rated games of take5, {row['rules']}:"
    assert (chart[0].split()[0], chart[-1].split()[0]) == (f"{max(row['trend']):.1f}", f"{min(row['trend']):.1f}")
    assert chart[0].split("|")[1][row["trend"].index(max(row["trend"]))] == "█"
    assert len(chart[-1].split("|")[1]) == 5


def test_it_says_that_unlisted_games_are_left_out(tmp_path):
    console = Console(tmp_path)
    console.run("new", "take5", "--seats", "bot:greedy,bot:random", "--unlisted", "--league", "club")
    done = console.run("stats")
    assert done.stdout.startswith("No listed game") and "leaves out 1 unlisted game." in done.stderr
    assert "leaves out 1 unlisted" in console.run("stats", "bot:greedy", status=1).stderr
    assert "unlisted" not in console.run("stats", "ann", status=1).stderr
    assert console.run("stats", "--league", "club").stderr == ""
