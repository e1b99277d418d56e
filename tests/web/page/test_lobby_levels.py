"""The lobby's ladder of bots."""

import json
from itertools import count, islice

from playwright.sync_api import expect

WINNER = "bot:greedy"  # the first seat of each game, standing in for a person


def wins(served):
    for _ in count():
        game = served.create(seats=[WINNER, WINNER], options={"deals": 1})
        with served.connect(game["watch"]) as watcher:
            watcher.until(lambda state: state["game"]["status"] == "finished")
        if 1 in served.api("GET", f"/games/{game['id']}")["view"]["winners"]:
            yield game["id"]


def test_the_lobby_suggests_the_next_level_and_seats_it(visit, served):
    links = [{"id": game, "invites": {}, "seats": []} for game in islice(wins(served), 3)]
    page = visit(served.url)
    level, offer = page.get_by_label("Level of the bots"), page.get_by_role("button", name="Try medium")
    expect(level.locator("option")).to_have_text(["Greedy", "Medium", "Hard", "Expert"])
    expect(offer).to_have_count(0)
    for name, value in {"links": links, "name": WINNER, "kind": "take5"}.items():
        page.evaluate("([name, text]) => localStorage.setItem(`gamestore.${name}`, text)", [name, json.dumps(value)])
    page.reload()
    offer.click()
    expect(offer).to_have_count(0)
    page.reload()
    expect(level).to_have_value("bot:medium")
    page.get_by_label("Your name").fill("Ann")
    with page.expect_request("**/tables") as asked:
        page.get_by_role("button", name="Play against bots").click()
    assert asked.value.post_data_json["seats"] == ["bot:medium"] * 3
    page.locator("[data-asking]").wait_for()


def test_a_suggestion_needs_a_few_games_that_exist(served):
    served.api("GET", "/level?player=ann&games=" + "0" * 16, status=404)
    served.api("GET", "/level?player=ann&games=" + ",".join("abcdefghijk"), status=400)
