"""A database from release 1.0.0 has today's ratings as soon as it is opened."""

from contextlib import closing

import pytest
from alembic.config import main as alembic
from sqlalchemy import select

from gamestore.games import GAMES
from gamestore.store.schema import endings, events
from gamestore.store.sql.database import Database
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


@pytest.mark.parametrize(
    ("times", "imported", "order"),
    [
        ([("10:00", "12:00"), ("10:30", "11:00"), ("11:30", "11:45")], (), [2, 3, 1]),
        ([("10:00", "10:10"), ("10:20", "10:30"), ("10:40", "09:50"), ("09:52", "09:55")], (), [1, 2, 3, 4]),
        ([("20:00", "21:00"), ("10:00", "12:00"), ("10:30", "11:00")], (1,), [3, 2, 1]),
    ],
    ids=["games that overlap", "a clock that is set back", "an import from a fast clock"],
)
def test_the_upgrade_keeps_games_in_the_order_in_which_they_ended(any_database, times, imported, order):
    upgrade = ["-c", str(ALEMBIC_INI), "-x", f"db={any_database}", "upgrade"]
    alembic([*upgrade, "gamestore_0001"])
    with closing(Database(any_database)) as database:
        with database.writing() as connection:
            run = connection.exec_driver_sql
            for number, moments in enumerate(times, 1):
                run(f"INSERT INTO games VALUES ({number}, '{number:016}', 'g{number}', {number in imported})")
                run(f"INSERT INTO summaries VALUES ({number}, 'take5', 'finished', false, '{{}}')")
                for seq, moment in enumerate(moments, 1):
                    event = {"at": f"2026-03-06T{moment}:00.000Z", "type": "any", "data": "{}", "hash": bytes(32)}
                    connection.execute(events.insert(), {"game_number": number, "seq": seq, **event})
        alembic([*upgrade, "gamestore_0002"])  # the journal then follows this order; see test_second_release.py
        with database.connection() as connection:
            assert connection.scalars(select(endings.c.game_number).order_by(endings.c.position)).all() == order


def test_old_look_alike_names_are_one_player(command):
    seats = command.json("show", "look-alikes")["seats"]
    (game,) = (one for one in command.json("standings", "--player", seats[0])["games"] if one["name"] == "look-alikes")
    assert game["unrated"] == "one person has two seats"


def test_games_whose_rules_are_missing_keep_their_results(command, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delitem(GAMES, "match15")
        assert "match15" in {row["game"] for row in command.json("stats")}
    assert command.json("audit")["ok"]


def test_the_upgrade_hides_no_damage_and_puts_no_wrong_cache_in_the_journal(command, tmp_path):
    hinted = "game_number = (SELECT number FROM games WHERE name = 'hinted')"
    tamper(
        tmp_path / "games.db",
        f"""UPDATE summaries SET summary = replace(summary, '"turn":', '"turn":1') WHERE {hinted}""",
        "UPDATE events SET data = '{}' WHERE seq = 9 AND game_number = (SELECT number FROM games WHERE name = 'tie')",
    )
    assert {game["name"]: game["turn"] for game in command.json("list")}["hinted"] == 10
    assert [name for name, game in reports(tmp_path / "games.db").items() if not game["ok"]] == ["tie"]


def test_a_database_that_has_lost_its_caches_can_still_be_upgraded_and_reindexed(command, tmp_path):
    tamper(tmp_path / "games.db", "DROP TABLE results", "DROP TABLE summaries")
    command.run("reindex")
    assert command.json("audit")["ok"] and command.json("standings")
