"""Checks a log's chain, commitment, deals and sums from docs/log-format.md alone, with the standard library."""

import json
from hashlib import sha256


class ForgeryError(Exception):
    pass


def digest(*lines):
    return sha256("\n".join(map(str, lines)).encode()).hexdigest()


def require(holds, what):
    if not holds:
        raise ForgeryError(what)


def verify(text):
    """Gives the log's receipt, and how many deals were checked."""
    events = [json.loads(line) for line in text.split("\n") if line]
    previous = bytes(32)
    for seq, event in enumerate(events, 1):
        data = json.dumps(event["data"], sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        previous = sha256(previous + f"{seq}\n{event['at']}\n{event['type']}\n{data}".encode()).digest()
        require(event["seq"] == seq and event["hash"] == previous.hex(), "chain")

    taken_back = [event for event in events if event["type"] == "move_taken_back"]
    undone = {seq for event in taken_back for seq in range(event["data"]["since"], event["seq"])}

    def every(kind):
        return [event["data"] for event in events if event["type"] == kind and event["seq"] not in undone]

    created, kept = events[0]["data"], events[1]["data"]
    secret, players = kept["secret"], len(created["seats"])
    require(digest("commitment", secret) == created["commitment"], "commitment")
    require(all(shown["secret"] == secret for shown in every("secret_shown")), "commitment")
    require("seed" not in kept or digest("seed", kept["seed"]) == secret, "seed")

    if "played_on" in created:
        check_sheet(events, created)
    check_stand_ins(events, created)
    given = {added["seat"]: added["word"] for added in every("word_added")}
    words = [given.get(seat, "") for seat in range(1, players + 1)]
    for number, dealt in enumerate(every("cards_dealt"), 1):
        stem = digest("deal", secret, number, *words)
        decks = kept.get("decks", [])
        shuffled = [card for _, card in sorted((digest(stem, card), card) for card in cards(created))]
        deck = decks[number - 1] if number <= len(decks) else shuffled
        require(dealt == (match15(deck) if created["game"] == "match15" else take5(deck, players, number)), "deal")
    return f"{created['id']} {len(events)} {previous.hex()}", len(every("cards_dealt"))


def check_stand_ins(events, created):
    held_from, deals = {}, 0
    for event in events:
        kind, data = event["type"], event["data"]
        deals += kind == "cards_dealt"
        if kind in ("stood_in", "came_back", "hint_taken", "timed_out"):
            is_stood_in = held_from.get(data["seat"], 0) > deals
            require(is_stood_in == (kind == "came_back"), "seat")
        if kind == "stood_in":
            require("awaits_words" in created or "turn_seconds" in created, "seat")
            held_from[data["seat"]] = float("inf")
        elif kind == "came_back":
            require(data.get("from_deal", deals + 1) == deals + 1, "seat")
            held_from[data["seat"]] = data.get("from_deal", 0)


def check_sheet(events, created):
    deals, counted = {}, [0] * len(created["seats"])
    for event in events:
        kind, data = event["type"], event["data"]
        require(kind != "cards_dealt", "sheet")
        if kind in ("deal_reported", "deal_corrected"):
            require(data["deal"] in (deals if kind == "deal_corrected" else [len(deals) + 1]), "sheet")
            deals[data["deal"]] = data["points"]
        elif kind == "deal_withdrawn":
            require(data["deal"] == len(deals), "sheet")
            del deals[data["deal"]]
        elif kind == "points_counted":
            counted[data["seat"] - 1] += data["points"]
        elif kind == "turn_ended":
            require(counted == [sum(deal[seat] for deal in deals.values()) for seat in range(len(counted))], "scores")
        elif kind == "game_finished":
            best = (max if created["game"] == "match15" else min)(counted)
            winners = [seat for seat, score in enumerate(counted, 1) if score == best]
            require(data == {"scores": counted, "winners": winners}, "scores")


def cards(created):
    if created["game"] == "match15":
        return [f"{number}{colour}" for colour in "RGOP" for number in range(1, 14)]
    highest = 10 * len(created["seats"]) + 4 if created["options"]["tactics"] else 104
    return [str(number) for number in range(1, highest + 1)]


def match15(deck):
    return {
        "stacks": [deck[start : start + 5] for start in range(0, 40, 10)],
        "queues": [deck[start : start + 5] for start in range(5, 40, 10)],
        "table": deck[40:44],
        "deck": deck[44:],
    }


def take5(deck, players, number):
    deck = [int(card) for card in deck]
    hands = [sorted(deck[start : start + 10]) for start in range(0, 10 * players, 10)]
    return {"deal": number, "hands": hands, "rows": [[card] for card in deck[10 * players :][:4]]}
