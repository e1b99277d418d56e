from contextlib import closing
from statistics import fmean

import pytest
from openskill.models import PlackettLuce

from gamestore.analysis.stats import stats
from gamestore.core.stream import Draft
from gamestore.gameplay.creation import Plan, opening
from gamestore.gameplay.decisions import Hint, abandon
from gamestore.gameplay.game_stream import first_draft
from gamestore.gameplay.referee import moves, waiting_for
from gamestore.gameplay.replay import fork
from gamestore.projections.ratings import Rating, rated
from gamestore.writer import Writer
from tests.console import Console, duel_deck
from tests.support import draft, play_on, played

PAIR = ("ann", "bo")


def finish(writer, **plan):
    return play_on(writer, writer.create(Plan(**{"game": "take5", "seats": PAIR, **plan})).after)


def ended_on(day):
    """The same unlabelled game for the same day, ready to store."""
    game_id, secret = f"{day:016x}", f"{day:064x}"
    plan = Plan(game="take5", name=f"day{day}", seats=PAIR)
    start = opening(plan, game_id, secret)
    at = f"2030-01-{day:02}T00:00:00.000Z"
    whole = first_draft(start, (), at)
    while not (stream := whole.change.after).state.ended:
        step = draft(stream, moves(stream.state, waiting_for(stream.state)[0])[:1], at)
        whole = Draft(whole.change.then(step.change), whole.records + step.records)
    return whole


def test_figures_and_ratings_follow_the_results(any_writer):
    games = [ended_on(day) for day in range(1, 5)]
    any_writer.append(games)
    scores = [game.change.after.state.outcome.scores for game in games]
    model = PlackettLuce()
    teams, trend = [[model.rating()], [model.rating()]], []
    for pair in scores:
        teams = model.rate(teams, ranks=list(pair))
        trend.append(teams[0][0].ordinal())
    (ann,) = stats(any_writer, "ann", simulated=False)
    assert (ann.games, ann.rated_games, ann.mean) == (4, 4, fmean(own for own, _ in scores))
    assert ann.wins == sum((own < other) + (own == other) / 2 for own, other in scores)
    assert ann.trend == pytest.approx(trend) and ann.rating == ann.trend[-1]


def test_ratings_follow_the_order_of_ending_and_reindex_gives_the_same(any_writer, tmp_path):
    with closing(Writer(str(tmp_path / "ordered.db"))) as ordered:
        ordered.append([ended_on(day) for day in (1, 2, 3, 4, 5)])
        expected = stats(ordered, "ann", simulated=False)
    any_writer.append([ended_on(day) for day in (4, 2, 5, 1, 3)])
    assert stats(any_writer, "ann", simulated=False) == expected
    any_writer.reindex()
    assert stats(any_writer, "ann", simulated=False) == expected


def test_only_fair_unaided_games_played_here_are_rated(writer):
    parent = finish(writer, seed=1)
    finish(writer, decks=(duel_deck(),))
    start = fork(writer.load(parent.ref), 2, None, None)
    play_on(writer, writer.create(start.plan, start.events).after)
    writer.import_log(played(Plan(game="take5", seats=PAIR)))
    plain = Plan(game="take5", seats=PAIR)
    play_on(writer, writer.execute(writer.create(plain).after, Hint(1, "1-card")).after)
    writer.execute(writer.create(plain).after, abandon)
    writer.create(plain)
    assert [(row.games, row.rated_games, row.rating) for row in stats(writer, None, False)] == [(5, 0, None)] * 2
    finish(writer)
    assert [(row.games, row.rated_games) for row in stats(writer, None, False)] == [(6, 1)] * 2


def test_games_and_rules_are_kept_apart(writer):
    finish(writer)
    finish(writer, options={"rules": "official", "deals": 1})
    finish(writer, game="match15", seats=("ann", "b", "c", "d"))
    rows = [(row.game, row.rules, row.games, len(row.trend)) for row in stats(writer, "ann", False)]
    assert rows == [("match15", "standard", 1, 1), ("take5", "official, 1 deal", 1, 1), ("take5", "simple", 1, 1)]


def test_a_bot_with_two_seats_gets_the_mean_of_their_ratings():
    apart = rated(("a", "b", "c"), (Rating(),) * 3, (1, 2, 3))
    together = rated(("bot:x", "b", "bot:x"), (Rating(),) * 3, (1, 2, 3))
    assert apart["a"].mu > apart["b"].mu > apart["c"].mu
    assert together["bot:x"].mu == pytest.approx((apart["a"].mu + apart["c"].mu) / 2)


def test_a_players_trend_is_drawn_with_a_column_for_each_game(writer, tmp_path):
    writer.append([ended_on(day) for day in range(1, 6)])
    console = Console(tmp_path)
    (row,) = console.json("stats", "ann")
    title, *chart = console.lines("stats", "ann")[3:]
    assert title == "Rating over the last 5 rated games of take5, simple:"
    assert (chart[0].split()[0], chart[-1].split()[0]) == (f"{max(row['trend']):.1f}", f"{min(row['trend']):.1f}")
    assert chart[0].split("|")[1][row["trend"].index(max(row["trend"]))] == "█"
    assert len(chart[-1].split("|")[1]) == 5
