from gamestore.history.listing import newest
from gamestore.league.abandoned import note_who_abandoned
from gamestore.league.leagues import Scope, season_of
from gamestore.play.creation import Plan
from gamestore.play.decisions import abandon
from gamestore.play.views.summary import Filter
from tests.support import play_on


def test_a_league_shows_who_abandoned_a_game_and_the_scores_then(writer):
    plan = Plan(game="take5", seats=("ann", "bo"), league="friday", unlisted=True)
    game = writer.execute(play_on(writer, writer.create(plan).after, turns=9), abandon).after
    note_who_abandoned(writer, game, "bo")
    season = season_of(writer, Scope(league="Friday"))
    shown = [(one.id, one.name, one.by, one.turn, one.scores) for one in season.abandoned]
    assert (season.standings, shown) == ((), [(None, None, "bo", 9, game.state.outcome.scores)])
    assert [one.abandoned_by for one in newest(writer.database, Filter(league="friday"))] == ["bo"]
    assert season_of(writer, Scope(league="friday", game="match15")).abandoned == ()
    assert writer.load(game.ref).records[-1] == game.last
