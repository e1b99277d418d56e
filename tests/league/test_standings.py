import time
from itertools import pairwise

import pytest

from gamestore.league import renames, season
from gamestore.league.correcting import Renaming, enact, proposal
from gamestore.league.events import PlayerRenamed
from gamestore.league.leagues import Scope, season_of
from gamestore.league.rules import NO_CORRECTIONS
from gamestore.play.creation import Plan
from tests.console import Console
from tests.league.season import reported
from tests.support import play_on, time_zone
from tests.web.server.tables import InThread


def points(console, *words):
    return {row["player"]: row["league_points"] for row in console.json("standings", *words)}


def test_a_leagues_table(console):
    table = console.json("standings", "spring")
    fields = ["rank", "player", "games", "wins", "league_points", "mean", "rating", "counted", "average", "mixed"]
    assert [list(row) for row in table] == [fields] * 5
    assert [tuple(row.values())[:6] for row in table] == [
        (1, "Cy", 2, 1, 1.5, 7.5),
        (1, "Bo", 3, 1, 1.5, pytest.approx(23 / 3)),
        (3, "Ann", 2, 1, 1, 7.5),
        (4, "Anne", 1, 0, 0.5, 7),
        (5, "Di", 1, 0, 0, 20),
    ]
    assert [tuple(row.values())[7:] for row in table] == [
        (games, average, False) for games, average in ((2, 0.75), (3, 0.5), (2, 0.5), (1, 0.5), (1, 0))
    ]
    ratings = {row["player"]: row["rating"] for row in console.json("stats", "--league", "spring")}
    assert ratings == {row["player"]: row["rating"] for row in table}
    assert console.json("leagues") == [{"name": "Spring", "games": 3}]


def test_a_mistyped_league_is_noted_and_goes_with_its_game(console, tmp_path):
    (tmp_path / "sheet.csv").write_text("Ann,Bo\n3,9\n")
    slip = console.run("record", "take5", "sheet.csv", "--league", "Sprng", "--name", "slip")
    assert "League: Sprng." in slip.stdout and slip.stderr == "'Sprng' is a new league, but close to 'Spring'.\n"
    console.run("void", "slip", "--reason", "wrong league")
    assert console.run("record", "take5", "sheet.csv", "--league", "SPRING").stderr == ""
    assert "new league" not in console.run("new", "take5", "--league", "spring").stderr
    assert console.json("leagues") == [{"name": "Spring", "games": 4}]
    assert {line.split(",")[4] for line in console.lines("results", "--league", "spring")[1:]} == {"Spring"}


def test_dates_include_both_ends(console):
    assert points(console, "--since", "2026-03-13", "--until", "2026-03-13") == {"Bo": 1, "ann": 0}
    assert points(console, "--since", "2026-03-20") == {"Cy": 1, "Di": 1, "Anne": 0.5, "Bo": 0, "Ed": 0}
    assert points(console, "--until", "2026-03-05") == points(console, "--game", "match15") == {}
    assert "run backwards" in console.refusal("standings", "--since", "2026-04-01", "--until", "2026-03-01")
    assert "no league 'sprung'" in console.refusal("standings", "sprung")


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="Windows cannot change its time zone")
def test_a_game_keeps_the_day_of_the_time_zone_in_which_it_ended(writer, tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "now", lambda: "2026-03-07T02:00:00.000Z")
    with time_zone("EST5"):
        play_on(writer, writer.create(Plan(game="take5", seats=("ann", "bo"))).after)
    for zone in ("EST5", "JST-9"):
        with time_zone(zone):
            Console(tmp_path).run("reindex")
            assert len(points(Console(tmp_path), "--until", "2026-03-06")) == 2
            assert ",2026-03-06," in Console(tmp_path).lines("results")[1]


def test_a_players_games_add_up_to_their_row(console, monkeypatch):
    found = console.json("standings", "spring", "--player", "BO")
    row = next(row for row in found["standings"] if row["player"] == found["player"] == "Bo")
    own = [seat for game in found["games"] for seat in game["seats"] if seat["player"] == "Bo"]
    assert sum(seat["league_points"] for seat in own) == row["league_points"]
    assert sum(seat["rating_change"] for seat in own) == pytest.approx(row["rating"])
    assert [tuple(met.values()) for met in found["head_to_head"]] == [
        ("Ann", 1, 0, 1),
        ("Cy", 0, 1, 1),
        ("Anne", 0, 0, 1),
        ("Di", 1, 0, 0),
    ]
    assert "2026-03-13  two    1 of 2" in console.run("standings", "spring", "--player", "bo").stdout
    assert "has no game" in console.refusal("standings", "spring", "--player", "Ed")
    monkeypatch.setattr(season, "MOST_GAMES_SHOWN", 2)
    shorter = console.json("standings", "spring", "--player", "Bo")
    assert shorter == found | {"games": found["games"][1:], "earlier_games": 1}


def test_an_unlisted_game_counts_only_in_its_own_league(console, writer):
    before = console.json("standings"), console.json("stats")
    hidden = reported(writer, {"Di": 1, "Bo": 30}, league="spring", unlisted=True)
    assert (console.json("standings"), console.json("stats")) == before
    assert points(console, "spring")["Di"] == 1
    assert hidden.ref.id[:6] not in console.run("standings", "spring", "--player", "di", "--json").stdout


def test_a_guest_at_a_table_is_told_of_a_close_name(console, tmp_path):
    with InThread(tmp_path / "games.db") as server:
        table = server.api("POST", "/tables", {"game": "take5"})["id"]
        (note,) = server.api("POST", f"/tables/{table}/seats", {"name": "Cyd"}, "s" * 32)["notes"]
    assert "close to 'Cy'" in note


def test_a_renamed_players_old_games_are_still_studied(writer, tmp_path):
    play_on(writer, writer.create(Plan(game="take5", seats=("ann", "bo"), seed=1)).after)
    console = Console(tmp_path)
    before = console.lines("practice", "ann", "--limit", 1)
    console.run("rename", "ann", "Anne")
    assert console.lines("practice", "anne", "--limit", 1)[1:] == before[1:] != []


def test_the_list_finds_a_player_under_any_of_their_names(console):
    console.run("new", "take5", "--name", "open", "--seats", "ANNE,bo")
    console.run("rename", "anne", "Ann")
    assert [game["name"] for game in console.json("list", "--player", "ann")] == ["open", "three", "two", "one"]


@pytest.mark.parametrize(
    ("seats", "note"),
    [
        ("Anna,bo", "'Anna' is a new player, but close to 'Ann'; a rename can merge the two."),
        ("Dï,bo", "'Dï' is a new player, but close to 'Di'; a rename can merge the two."),
        ("Bo,BO", "'Bo' and 'BO' are one player, so this game will not be rated."),
        ("Ed,Bo", "'Ed' has been renamed, so this game counts for 'Edward'."),
        ("ANN,Anne,Zoe,bot:greedy,bot:greedy", ""),
        ("Cy,Cyd,player 12", ""),
    ],
)
def test_a_name_that_may_be_a_slip_gets_a_note(console, writer, seats, note):
    reported(writer, {"player 11": 1, "Bo": 30})
    console.run("rename", "Ed", "Edward")
    assert console.run("new", "take5", "--seats", seats).stderr.strip() == note


def test_a_season_gives_away_no_rename_among_unlisted_games(writer):
    reported(writer, {"Old": 3, "Bo": 10}, unlisted=True)
    enact(writer, proposal(writer, Renaming(old="Old", new="Secret")))
    assert "Secret" not in repr(season_of(writer, Scope(), "Old"))


def test_the_table_of_renames_agrees_with_their_fold(any_writer):
    names, stream = ("Ann", "ANN", "Bo", "Cy", "Di", "Ed", "Flo"), NO_CORRECTIONS
    chained = [*pairwise(names), ("Cy", "Cy"), ("Flo", "FLO"), ("Cy", "Flo")]
    for old, new in chained:
        stream = any_writer.execute(stream, lambda _, old=old, new=new: (PlayerRenamed(old=old, new=new),)).after
        with any_writer.database.connection() as connection:
            found = [renames.of_players(connection, (name, "\0", "\udc80")).counted_as(name) for name in names]
        assert found == [stream.state.counted_as(name) for name in names]
