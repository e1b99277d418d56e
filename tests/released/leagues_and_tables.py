"""Programs written against release 3225496. Each starts on a copy of its frozen database. See `scripts.py`."""

import json

from tests.released.frozen import SECOND, masked, shape

WORDING = ("error", "prompt", "lines", "recap", "introduction", "link", "updated_at", "receipt", "effect", "notes")
KEY = "a-long-enough-key"


def _rounded(value):
    return json.loads(json.dumps(value), parse_float=lambda number: round(float(number), 6))


def tables_of_players(command):
    """Every rating is here, since no upgrade may move one."""
    asked = (
        "standings",
        "standings spring",
        "standings autumn --game take5",
        "standings spring --since 2026-03-10 --until 2026-03-31",
        "standings spring --player Anne",
        "stats",
        "stats --league spring",
        "leagues",
        "corrections",
        "list --simulated",
    )
    rows = command.run("results", "--format", "jsonl", "--void").stdout.splitlines()
    seen = {words: command.json(*words.split()) for words in asked}
    return _rounded(seen | {"results": [json.loads(row) for row in rows]})


def correcting(command):
    (command.folder / "sheet.csv").write_text("Anne,bo,eve\n12,0,23\n60,7,4\n")
    steps = (
        "restore twice",
        "void march-6 --reason slip --by bo",
        "rename cy Cyril",
        "record take5 sheet.csv --name late --league spring --date 2026-03-27",
    )
    seen = {step: shape(command.json(*step.split())) for step in steps}
    return seen | {"standings": _rounded(command.json("standings", "spring"))}


def open_sheet_and_running_table(server):
    secrets, seen = json.loads((SECOND / "secrets.json").read_bytes()), {}

    def ask(request, body=None, token=None):
        method, path = request.split()
        status, reply = server.request(method, f"/api/v1{path}", body, token)
        found = json.loads(reply)
        seen[f"{len(seen)} {request}"] = [status, _rounded(masked(found, *WORDING))]
        return found

    table, sheet = f"/tables/{secrets['table']}", f"/sheets/{secrets['sheet']}/entries"
    ask(f"POST {sheet}", {"turn": 1, "action": "report", "deal": 2, "points": [60, 1]}, KEY)
    ask(f"POST {sheet}", {"turn": 2, "action": "confirm"}, KEY)
    game = ask(f"GET {table}", token=secrets["ann"])["games"][-1]
    seen.popitem()  # who may be gone on without depends on the clock
    for _turn in range(10):
        for token in (secrets["ann"], secrets["bo"]):
            question = server.api("GET", f"/games/{game}", token=token)["question"]
            if question:
                move = {"question": question["id"], "answer": question["moves"][0]}
                server.api("POST", f"/games/{game}/moves", move, token)
    ask(f"GET {table}", token=secrets["host"])
    ask(f"POST {table}/rematch", {"after": game}, secrets["ann"])
    ask(f"POST {table}/rematch", {"after": game}, secrets["bo"])
    for path in ("/leagues", "/standings?league=spring"):
        ask(f"GET {path}")
    return seen
