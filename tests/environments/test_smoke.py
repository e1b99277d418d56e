"""One pass through the product, which CI repeats on the oldest libraries and on the newest Python."""

import sys

import pytest

from tests.support import COMMAND, EVERY_CARD, Cli
from tests.web.server.serving import Served

pytestmark = pytest.mark.environment

WITHOUT_UVLOOP = (
    sys.executable,
    "-c",
    "import sys; sys.modules['uvloop'] = None; from gamestore.cli.main import run; run()",
)


@pytest.mark.parametrize(
    ("any_database", "command"),
    [("sqlite", (COMMAND,)), ("postgres", (COMMAND,)), ("sqlite", WITHOUT_UVLOOP)],
    ids=["SQLite", "PostgreSQL", "no uvloop"],
    indirect=["any_database"],
)
def test_games_an_audit_and_the_server(any_database, command, tmp_path):
    cli = Cli(tmp_path, any_database)
    cli.run("play", "match15", answers="d" * 20)
    cli.run("audit", "--scores", "game_score.txt")
    cli.run("simulate", "take5", "--seats", "bot:expert,bot:greedy", "--deals", 1, "--games", 2, "--workers", 2)
    with Served(any_database, command=command) as server:
        created = cli.json("--server", server.url, "new", "take5", "--seats", "żółw,bot:expert", "--deals", 1)
        assert "Receipt:" in cli.run("join", created["invites"]["1"], answers=EVERY_CARD).stdout
        for path in ("/", "/api/v1/openapi.json", "/api/v1/games/last/review", "/api/v1/games/last/export?format=html"):
            assert server.request("GET", path)[0] == 200
    assert "żółw" in cli.run("stats").stdout
    assert [game["ok"] for game in cli.json("audit")["games"]] == [True, True]
