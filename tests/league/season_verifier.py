"""Checks a league's file from docs/log-format.md alone, with the standard library and a way to check Ed25519."""

import hmac
import json
import unicodedata
from base64 import b64decode
from collections import defaultdict
from hashlib import sha256

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from tests.play.verifier import ForgeryError, digest, require, verify


def verify_season(text):
    """Gives the league points by player's key, and how many logs were not seen."""
    first, *lines = (line for line in text.split("\n") if line)
    proof, logs = json.loads(first), []
    for line in lines:
        if json.loads(line)["seq"] == 1:
            logs.append([])
        logs[-1].append(line)
    check_signature(proof, check_journal(proof["journal"]))
    facts = opened(proof)
    games = {seq: one for seq, one in facts.items() if one["type"] == "game_ended"}
    unseen = check_logs(games, logs)
    totals = table(games, [one for one in facts.values() if one["type"] == "correction_made"])
    require(sorted(key(row["player"]) for row in proof["standings"]) == sorted(totals), "standings")
    for row in proof["standings"]:
        own = totals[key(row["player"])]
        require(all(abs(row[figure] - own[figure]) < 1e-6 for figure in own), "standings")
        ahead = sum(other["league_points"] > own["league_points"] + 1e-6 for other in totals.values())
        require(row["rank"] == ahead + 1, "standings")
    return {player: own["league_points"] for player, own in totals.items()}, unseen


def key(name):
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return " ".join(folded.split())


def check_journal(entries):
    previous = bytes(32)
    for seq, entry in enumerate(entries, 1):
        data = json.dumps(entry["data"], sort_keys=True, separators=(",", ":"))
        previous = sha256(previous + f"{seq}\n{entry['at']}\n{entry['type']}\n{data}".encode()).digest()
        require(entry["seq"] == seq and entry["hash"] == previous.hex(), "journal")
    return f"journal {len(entries)} {previous.hex()}"


def check_signature(proof, receipt):
    text, _, signature = proof["head"].partition("\n\n")
    require(text == f"gamestore receipt v1\n{receipt}", "signature")
    public = Ed25519PublicKey.from_public_bytes(b64decode(proof["signer"].split("+", 2)[2])[1:])
    try:
        public.verify(b64decode(signature.split()[2])[4:], f"{text}\n".encode())
    except InvalidSignature as error:
        raise ForgeryError("signature") from error


def opened(proof):
    def is_tagged(entry, secret):
        return entry["data"]["tag"] == hmac.new(secret.encode(), str(entry["seq"]).encode(), sha256).hexdigest()[:32]

    found = {}
    for entry in proof["journal"]:
        if "facts" not in entry:
            require(not is_tagged(entry, proof["key"]), "left out")
            continue
        facts = found[entry["seq"]] = json.loads(entry["facts"])
        require(digest(entry["salt"], entry["facts"]) == entry["data"]["commitment"], "facts")
        require(facts["type"] == entry["type"], "facts")
        if facts.get("action") in ("player_renamed", "rename_ended"):
            require(is_tagged(entry, entry["salt"]), "tag")
        else:
            require(is_tagged(entry, proof["key"]) and key(facts["league"]) == key(proof["league"]), "tag")
    return found


def check_logs(games, logs):
    unseen = {game["head"]: game for game in games.values()}
    require(len(unseen) == len(games), "twice")
    for lines in logs:
        game_id, events, head = verify("\n".join(lines))[0].split()
        require(head in unseen, "no entry")
        game, created, end = unseen.pop(head), json.loads(lines[0])["data"], json.loads(lines[-2])
        require(game.get("id") == (None if "unlisted" in created else game_id), "entry")
        require(game["events"] == int(events), "entry")
        require(all(game[field] == created[field] for field in ("league", "game", "seats")), "entry")
        require(end["type"] == f"game_{game['status']}", "entry")
        require(all(game[field] == value for field, value in end["data"].items()), "entry")
    require(not any("id" in game for game in unseen.values()), "no log")
    return len(unseen)


def table(games, corrections):
    void, leads_to, freed = set(), {}, []

    def final(name):
        while leads_to.get(name, name) != name:
            name = leads_to[name]
        return name

    for made in corrections:
        action, data = made["action"], made["data"]
        if action in ("game_voided", "game_replaced"):
            void.add(made["entry"])
        elif action == "game_restored":
            void.remove(made["entry"])
        elif action == "player_renamed":
            leads_to.update({key(data["old"]): key(data["new"]), key(data["new"]): key(data["new"])})
        else:
            name, player = key(data["name"]), final(key(data["name"]))
            freed.append((name, data["through"], player))
            leads_to = {old: player if new == name else new for old, new in leads_to.items() if old != name}

    places = {}
    for made in corrections:
        if "replacement" in made:
            places[made["replacement"]] = places.get(made["entry"], made["entry"])

    totals = defaultdict(lambda: {"games": 0, "wins": 0, "league_points": 0})
    for seq, game in games.items():
        if game["status"] != "finished" or seq in void:
            continue
        sign, scores, earned = 1 if game["best"] == "most" else -1, game["scores"], defaultdict(list)
        for seat, (name, score) in enumerate(zip(map(key, game["seats"]), scores, strict=True), 1):
            for former, through, player in freed:
                name = player if name == former and places.get(seq, seq) <= through else name
            beaten = sum(sign * score > sign * other for other in scores) + (scores.count(score) - 1) / 2
            earned[final(name)].append(beaten / max(len(scores) - 1, 1))
            totals[final(name)]["wins"] += (seat in game["winners"]) / len(game["winners"])
        for player, points in earned.items():
            totals[player]["games"] += 1
            totals[player]["league_points"] += sum(points) / len(points)
    return totals
