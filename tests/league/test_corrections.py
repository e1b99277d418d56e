import json

import pytest

from gamestore.league.rules import CORRECTIONS_ID
from gamestore.web.server.routes import readings
from tests.console import Console
from tests.evidence import reports, tamper
from tests.league.season import reported, spring
from tests.web.server.tables import InThread


def figures(console):
    return console.json("standings", "spring"), console.json("standings"), console.json("stats", "bo")


def games(console):
    return {row["player"]: row["games"] for row in console.json("standings")}


def test_a_void_game_is_as_if_never_played_until_it_is_restored(any_writer, any_database, tmp_path):
    console = Console(tmp_path)
    console.env["GAMESTORE_DB"] = any_database
    spring(any_writer)
    before = figures(console)
    reported(any_writer, {"Bo": 1, "Ann": 30}, league="spring", name="twice")
    wrong, log = figures(console), console.events("twice")
    console.run("void", "twice", "--reason", "entered twice", "--by", "Ann")
    for _ in ("before", "after"):
        assert figures(console) == before != wrong
        assert console.json("list")[0]["labels"] == ["reported", "void"] and console.json("audit")["ok"]
        console.run("reindex")
    console.run("restore", "twice")
    assert (figures(console), console.events("twice")) == (wrong, log) and console.json("audit")["ok"]
    game = log[0]["data"]["id"]
    assert f"void twice ({game})" in console.run("corrections").stdout
    assert [(line["type"], line["data"]) for line in console.json("corrections")] == [
        ("game_voided", {"game": game, "reason": "entered twice", "by": "Ann"}),
        ("game_restored", {"game": game}),
    ]


def test_a_void_game_says_so_wherever_it_is_shown(console, tmp_path):
    console.run("void", "one", "--reason", "entered twice")
    notice = "This game is void, and counts in no standings or ratings: entered twice"
    assert notice in console.run("audit", "one").stdout
    with InThread(tmp_path / "games.db") as server:
        for source in ((), ("--server", server.url)):
            for words in (("show", "one"), ("show", "one", "--turn", 1), ("replay", "one", "--from", 1)):
                assert notice in console.run(*source, *words).output
            assert console.json(*source, "show", "one")["labels"] == ["reported", "void"]
            assert '"void_reason":"entered twice"' in console.run(*source, "export", "one", "--format", "html").stdout
            assert "void" not in console.run(*source, "show", "two").output
            audited = console.json(*source, "audit")["games"]
            assert [game["name"] for game in audited if "void" in game["labels"]] == ["one"]
            (tmp_path / "kept.txt").write_text(console.run(*source, "receipts", "one").stdout)
            assert notice in console.run(*source, "audit", "two", "--receipts", "kept.txt").stdout


def test_no_games_receipt_is_taken_for_the_clubs(console, tmp_path):
    console.run("void", "one", "--reason", "slip")
    kept = tmp_path / "receipts.txt"
    kept.write_text(console.run("receipts").stdout + f"{'0' * 16} 1 {'0' * 64}")
    assert [name for name, found in reports(tmp_path / "games.db", "--receipts", kept).items() if not found["ok"]] == [
        "0" * 16
    ]


def test_a_rename_merges_for_good_and_can_be_undone(console, writer):
    before = games(console)
    assert "now one player" in console.run("rename", "anne", "Ann").stdout
    console.run("rename", "Ann", "Annie")
    assert games(console) == {"Annie": 3, "Bo": 3, "Cy": 2, "Di": 2, "Ed": 1}
    assert console.json("standings", "--player", "anne")["names"] == ["Ann", "ann", "Anne"]
    assert "two players again" in console.run("rename", "Anne", "Anne").stdout
    console.run("rename", "Annie", "Ann")
    assert games(console) == before
    reported(writer, {"annie": 1, "Bo": 30})
    assert games(console)["Ann"] == 3


def test_undoing_a_merge_brings_back_the_names_that_were_merged_before_it(console):
    console.run("rename", "Ed", "Ann")
    before = games(console)
    console.run("rename", "Ann", "Anne")
    assert "counts as 'Anne' already" in console.refusal("rename", "Ed", "Anne")
    console.run("rename", "Ann", "Ann")
    assert games(console) == before == {"Ann": 3, "Anne": 1, "Bo": 3, "Cy": 2, "Di": 2}


def test_a_merge_unrates_a_game_that_seated_both(console):
    assert "one player, Di. They sat together in 1 game," in console.json("rename", "Ed", "DI")["effect"]
    assert [(row["games"], row["rated_games"]) for row in console.json("stats", "di")] == [(2, 1)]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("void", "one", "--reason", "again"), "void already, for the reason 'slip'"),
        (("void", "two", "--reason", " "), "only with a reason"),
        (("void", "two", "--reason", "x" * 501), "may have 500 characters"),
        (("void", "two", "--reason", "\x1b[2J"), "printable"),
        (("void", "open", "--reason", "x"), "no result to void"),
        (("restore", "two"), "not void"),
        (("rename", "nobody", "Bo"), "has finished no game"),
        (("rename", "Bo", "bot:greedy"), "cannot count as a bot's"),
        (("rename", "Bo", "B\u200bo"), "draws nothing"),
        (("rename", "Bo", " "), "cannot be empty"),
        (("rename", "Anne", "Ann"), "already"),
        (("rename", "Bo", "Anne"), "now counts as 'Ann'"),
    ],
)
def test_a_refused_correction_stores_nothing(console, words, cause):
    console.run("new", "take5", "--name", "open")
    console.run("void", "one", "--reason", "slip")
    console.run("rename", "Anne", "Ann")
    assert cause in console.refusal(*words)
    assert len(console.json("corrections")) == 2


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("UPDATE stream_events SET data = replace(data, 'slip', 'cheat')", "the hash"),
        ("DELETE FROM stream_events WHERE seq = 2", "2 events, as on the receipt"),
        ("DELETE FROM stream_events", "2 events, as on the receipt"),
        ("DELETE FROM voids", "to be void for"),
        ("INSERT INTO renames VALUES ('zed', 'Ann')", "the names"),
    ],
)
def test_audit_receipts_and_backup_cover_the_corrections(console, tmp_path, statement, expected):
    console.run("void", "one", "--reason", "slip")
    receipt = console.json("rename", "Anne", "Ann")["receipt"]
    kept = tmp_path / "receipts.txt"
    kept.write_text(console.run("receipts").stdout)
    assert receipt in kept.read_text().splitlines()
    console.run("backup", "copy.db")
    tamper(tmp_path / "games.db", statement)
    for named in ((), ("two",)):
        assert expected in reports(tmp_path / "games.db", *named, "--receipts", kept)["club"]["faults"][0]["expected"]
    audited = console.lines("--db", "copy.db", "audit", "--receipts", kept)
    assert f"OK    club ({CORRECTIONS_ID}): 2 events, matches its receipt" in audited


def test_a_server_gives_standings_to_anyone_and_takes_corrections_only_with_its_key(console, writer, tmp_path):
    hidden = reported(writer, {"Di": 1, "Zed": 30}, league="spring", unlisted=True, name="hush").ref.id
    reported(writer, {"Di": 1, "Bo": 30}, league="secret", unlisted=True)
    with InThread(tmp_path / "games.db", key="sesame") as server:
        remote = ("--server", server.url)
        for words in (("void", "two", "--reason", "x"), ("restore", "two"), ("rename", "Bo", "B"), ("corrections",)):
            assert "needs its key" in console.refusal(*remote, *words, "--key", "guess")
        assert "no game 'hush'" in console.refusal(*remote, "void", "hush", "--reason", "x", "--key", "sesame")
        console.run(*remote, "void", hidden, "--reason", "a test", "--key", "sesame")
        console.run(*remote, "rename", "Anne", "Ann", "--key", "sesame")
        for words in (
            ("standings",),
            ("standings", "spring", "--since", "2026-03-07"),
            ("standings", "--player", "bo"),
        ):
            assert console.json(*remote, *words) == console.json(*words)
        season = json.dumps(server.api("GET", "/season?league=spring"))
        assert "a test" in season and hidden[:6] not in season and "hush" not in season
        server.api("GET", "/season?league=spring&reveal=true", status=403)
        assert hidden in json.dumps(server.api("GET", "/season?league=spring&reveal=true", token="sesame"))
        assert console.json(*remote, "leagues") == [{"name": "Spring", "games": 3}]
        assert server.api("POST", "/games", {"game": "take5", "seats": ["Zedd", "Cyd"]}, "sesame")["notes"] == [
            "'Cyd' is a new player, but close to 'Cy'; a rename can merge the two."
        ]
        server.api("GET", "/standings?since=soon", status=400)

        assert "corrections are left out" in console.run(*remote, "receipts").stderr
        (tmp_path / "kept.txt").write_text(console.run(*remote, "receipts", "--key", "sesame").stdout)
        assert "club" in console.run(*remote, "audit", "--receipts", "kept.txt", "--key", "sesame").stdout
        tamper(tmp_path / "games.db", "DELETE FROM stream_events WHERE seq = 2")
        console.run(*remote, "audit", "--receipts", "kept.txt", "--key", "sesame", status=1)


def test_a_large_database_is_folded_in_a_worker(console, tmp_path, monkeypatch):
    monkeypatch.setattr(readings, "MOST_GAMES_ON_A_THREAD", 0)
    with InThread(tmp_path / "games.db") as server:
        console.run("--server", server.url, "void", "one", "--reason", "slip")
        for words in (("standings", "spring"), ("standings", "--player", "bo")):
            assert console.json("--server", server.url, *words) == console.json(*words)
        assert "no league" in console.refusal("--server", server.url, "standings", "sprung")


def test_a_server_without_a_key_takes_corrections_only_from_its_own_machine(console, tmp_path):
    with InThread(tmp_path / "games.db") as server:
        body = {"game": "one", "reason": "slip"}
        assert server.request("POST", "/api/v1/club/void", body, headers={"X-Forwarded-For": "192.0.2.1"})[0] == 403
        server.api("POST", "/club/void", body)
        server.api("POST", "/club/void", body, status=409)
