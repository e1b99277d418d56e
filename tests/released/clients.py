"""Programs written against the released server, which serves a copy of the frozen database. See `scripts.py`."""

import json

from tests.released.frozen import RELEASE, masked, shape
from tests.web.server.serving import token_of

WORDING = ("error", "prompt", "lines", "recap", "introduction")


def links():
    return json.loads((RELEASE / "links.json").read_bytes())


def stored_links(server):
    """Each link that the release gave out still gives its own view, and does what it did."""
    seen, link = {}, links()
    for name in ("ann", "bo", "host", "watch", "replaced", "not ready"):
        with server.connect(link[name]) as client:
            seen[name] = masked(client.received[0], *WORDING)

    def post(path, body, holder):
        status, reply = server.request("POST", f"/api/v1/games/{path}", body, token_of(link[holder]))
        return [status, masked(json.loads(reply), *WORDING, "link", "updated_at")]

    question = seen["bo"]["question"]
    move = {"question": question["id"], "answer": question["moves"][0]}
    return seen | {
        "move": post("served/moves", move, "bo"),
        "move again": post("served/moves", move, "bo"),
        "ready": post("gathering/moves", {"question": "1-word", "answer": "ready", "word": "hi"}, "not ready"),
        "a seat abandons": post("served/abandon", None, "ann"),
        "the host reissues": post("served/seats/1/invite", None, "host"),
        "the host abandons": post("served/abandon", None, "host"),
    }


def http(server):
    def ask(request, body=None, token=None):
        method, path = request.split()
        status, reply = server.request(method, f"/api/v1{path}", body, token)
        found = json.loads(reply)
        seen[f"{request} {status}"] = shape(found) | ({"reason": found["reason"]} if status >= 400 else {})
        return found

    seen = {"health": server.request("GET", "/health")[0], "page": server.request("GET", "/")[0]}
    for path in (
        "/catalogue",
        "/games?game=take5&status=finished&player=ann&simulated=true&limit=5",
        "/games?limit=0",
        "/lookup?game=last",
        "/games/nothing",
        "/games/tie?turn=2",
        "/games/take5?turn=2&as=1",
        "/games/unfinished-take5?as=1",
        "/games/hinted/frames?as=1",
        "/games/hinted/replay?as=1",
        "/games/tie/replay",
        "/games/hinted/export?format=json",
        "/games/hinted/review?as=1",
    ):
        ask(f"GET {path}")
    setup = {"game": "take5", "name": "http", "seats": ["ann", "bo"], "seed": 1, "turn_seconds": 600}
    deck = list(map(str, range(1, 105)))
    created = ask("POST /games", setup | {"options": {"rules": "official", "deals": 1}, "deck": deck})
    ann, bo = map(token_of, created["invites"].values())
    for token in (ann, bo):
        ask("POST /games/http/moves", {"question": "1-word", "answer": "ready"}, token)
    ask("GET /games/http", token=ann)
    ask("POST /games/http/hints", {"question": "1-card"}, ann)
    for answer in ("104", "1", "2"):  # illegal, accepted, stale
        ask("POST /games/http/moves", {"question": "1-card", "answer": answer}, ann)
    return seen


def websocket(server):
    created = server.create(
        name="live", seats=["ann", "bo"], seed=1, turn_seconds=600, deck=list(map(str, range(1, 105)))
    )
    with (
        server.connect(created["invites"]["1"]) as ann,
        server.connect(created["invites"]["2"], brief=True) as bo,
    ):
        ann.answer("ready", word="żółw")
        bo.answer("ready")
        for client in (ann, bo):
            client.until(lambda state: state["question"] and state["question"]["ask"] == "card")
        ann.send(type="hint", question="1-card")
        replies = [ann.reply(), ann.answer("104")]
        bo.until(lambda state: any(step["type"] == "hint_taken" for step in state["steps"]))
        replies.append(ann.answer("1"))
        chosen = bo.reply()
        replies += [chosen, bo.answer("11")]
        ann.until(lambda state: state["game"]["turn"] == 1)
        server.api("POST", "/games/live/abandon", token=token_of(created["host"]))
        ann.until(lambda state: state["receipt"])
    with server.connect(created["watch"], after=2) as late:
        steps = [{"seq": step["seq"], "type": step["type"], "data": step["data"]} for step in late.state["steps"]]
    received = ann.received + bo.received + late.received
    return {
        "replies": [[one["type"], one.get("question"), one.get("reason")] for one in replies],
        "steps": steps,
        "messages": {
            kind: shape([one for one in received if one["type"] == kind])
            for kind in sorted({one["type"] for one in received})
        },
    }


def remote_commands(server, command):
    created = command.json("--server", server.url, "new", "match15", "--turn-seconds", 600)
    command.run("reissue", created["host"], "--seat", 1)
    return {
        "new": shape(created),
        **{
            words: command.json("--server", server.url, *words.split())
            for words in ("list --game match15 --status finished", "show take5 --as 2", "audit hinted")
        },
    }
