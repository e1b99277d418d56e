"""Schemathesis against the server's own OpenAPI page. A new route is tried as soon as the page lists it."""

import json
import subprocess
import sys
from collections import defaultdict
from importlib.util import find_spec

import pytest

from tests.web.server.serving import token_of
from tests.web.server.tables import InThread

pytestmark = pytest.mark.environment

SCHEMATHESIS = (sys.executable, "-m", "schemathesis.cli")
# No schema can say which names, seats and moves the rules allow, so a well-formed request may be refused.
CHECKS = ("--checks=all", "--exclude-checks=positive_data_acceptance")
REAL = {
    "path.game": "games",
    "path.table": "tables",
    "path.seat": "seats",
    "body.game": "kinds",
    "body.question": "questions",
    "body.name": "people",
}


def config(**values):
    dictionaries = [f"dictionaries.{name}.values = {json.dumps(found)}" for name, found in values.items()]
    uses = [f'parameters."{place}" = {{ dictionary = "{name}", probability = 0.8 }}' for place, name in REAL.items()]
    return "\n".join(dictionaries + uses)


def recording(statuses):
    """Notes the statuses that each route gives."""

    def wrap(app):
        async def note(request, response):
            if resource := request.match_info.route.resource:
                statuses[request.method.lower(), resource.canonical].add(response.status)

        app.on_response_prepare.append(note)
        return app

    return wrap


def real_games(server):
    """A game in play, with a seat's token and the host's, then one that has ended and one that has not begun."""
    playing = server.create(seats=["ann", "bot:greedy"], options={"deals": 1})
    ended = server.create(seats=["żółw", "bot:random"], options={"deals": 1})
    with server.connect(playing["invites"]["1"]) as ann:
        ann.answer()
        ann.answer()
    with server.connect(ended["invites"]["1"]) as player:
        while player.until(lambda state: state["question"] or state.get("receipt"))["question"]:
            asked = player.state["question"]["id"]
            player.answer()
            player.until(lambda state, asked=asked: (state["question"] or {}).get("id") != asked)
    tokens = {"seat": token_of(playing["invites"]["1"]), "host": token_of(playing["host"])}
    return [playing["id"], ended["id"], server.create("match15")["id"]], tokens


def real_tables(server, token):
    """The token is the host's at the first, and has a seat at one in play and at one that waits."""
    tables = [
        server.api("POST", "/tables", {"game": "take5", "secret": secret, "people": people})["id"]
        for secret, people in ((token, None), (None, 1), (None, None))
    ]
    for table in tables[1:]:
        server.api("POST", f"/tables/{table}/seats", {"name": "ann"}, token)
    return tables


@pytest.mark.parametrize(
    ("any_database", "role"), [("sqlite", "seat"), ("postgres", "host")], indirect=["any_database"]
)
def test_the_api_keeps_to_its_openapi_page(any_database, role, tmp_path, unavailable):
    if not find_spec("schemathesis"):
        unavailable("no schemathesis: install the environments extra")
    statuses = defaultdict(set)
    with InThread(any_database, recording(statuses), rate=1_000_000) as server:
        games, tokens = real_games(server)
        real = config(
            games=games,
            tables=real_tables(server, tokens[role]),
            seats=["1", "2"],
            kinds=["take5", "match15"],
            questions=["1-card", "2-card"],
            people=["ann"],
        )
        (tmp_path / "schemathesis.toml").write_text(real)
        options = ["--seed=1", "--max-examples=40", "--no-color", f"--header=Authorization: Bearer {tokens[role]}"]
        words = [*SCHEMATHESIS, "run", f"{server.url}/api/v1/openapi.json", *CHECKS, *options]
        done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, timeout=400)
        paths = server.api("GET", "/openapi.json")["paths"]
    print(done.stdout, done.stderr, *statuses.items(), sep="\n")
    assert done.returncode == 0
    of_a_game = [
        (method, path) for path in paths for method in paths[path] if "/games/{game}" in path or "{table}" in path
    ]
    assert [route for route in of_a_game if statuses[route] <= {400, 404}] == [], "never tried on a real game or table"
