"""A database from release 1.0.0 has today's ratings as soon as it is opened."""

import pytest
from alembic.config import main as alembic

from gamestore.games import GAMES
from tests.evidence import reports, tamper
from tests.released.frozen import ALEMBIC_INI


@pytest.mark.parametrize("by_hand", [False, True])
def test_the_upgrade_gives_what_a_reindex_would(any_command, by_hand):
    if by_hand:
        alembic(["-c", str(ALEMBIC_INI), "-x", f"db={any_command.env['GAMESTORE_DB']}", "upgrade", "head"])
    upgraded = any_command.json("stats"), any_command.json("list", "--simulated")
    assert any_command.json("audit")["ok"]
    games = {game["name"]: game for game in upgraded[1]}
    assert games["hinted"]["hinted_seats"] == [1]
    any_command.run("reindex")
    assert (any_command.json("stats"), any_command.json("list", "--simulated")) == upgraded


def test_old_look_alike_names_are_one_player(command):
    seats = command.json("show", "look-alikes")["seats"]
    (game,) = (one for one in command.json("standings", "--player", seats[0])["games"] if one["name"] == "look-alikes")
    assert game["unrated"] == "one person has two seats"


def test_games_whose_rules_are_missing_keep_their_results(command, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delitem(GAMES, "match15")
        assert "match15" in {row["game"] for row in command.json("stats")}
    assert command.json("audit")["ok"]


def test_the_upgrade_hides_nothing_from_the_audit(command, tmp_path):
    hinted = "game_number = (SELECT number FROM games WHERE name = 'hinted')"
    tamper(
        tmp_path / "games.db",
        f"""UPDATE summaries SET summary = replace(summary, '"turn":', '"turn":1') WHERE {hinted}""",
    )
    assert [name for name, game in reports(tmp_path / "games.db").items() if not game["ok"]] == ["hinted"]


def test_a_database_that_has_lost_its_caches_can_still_be_upgraded_and_reindexed(command, tmp_path):
    tamper(tmp_path / "games.db", "DROP TABLE results", "DROP TABLE summaries")
    command.run("reindex")
    assert command.json("audit")["ok"] and command.json("standings")
