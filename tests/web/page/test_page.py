"""The web page and the exported replay, in real Chromium."""

import json
import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.web.page.browsing import (
    LOW_CARD_DECK,
    OPEN_CHOICE,
    PHONE,
    cards,
    is_asked,
    overflow,
    play,
    rows,
    scores,
    view_of,
)
from tests.web.server.serving import WAIT, Served, token_of

MARKUP = '</script><img src=x onerror="window.ran=1"><!--&amp;{0}'


def events_of(served, game, kind):
    """Of an ended game."""
    log = served.request("GET", f"/api/v1/games/{game['id']}/export?format=log")[1]
    return [event["data"] for event in map(json.loads, log.splitlines()) if event["type"] == kind]


def bots_game(served):
    game = served.create(seats=["bot:greedy", "bot:random"])
    with served.connect(game["watch"]) as watcher:
        watcher.until(lambda state: state["game"]["status"] == "finished")
    return game


def test_two_browsers_and_a_terminal_finish_one_game(visit, served, cli):
    game = served.create(seats=["Ann", "Bo", "Cy"])
    ann = visit(game["invites"]["1"])
    expect(ann.locator(".arrivals")).to_contain_text(game["commitment"])
    expect(ann.locator(".status:visible")).to_have_text("Waiting for Bo and Cy")
    bo = visit(game["invites"]["2"], PHONE)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    with subprocess.Popen(cli.words("join", game["invites"]["3"]), cwd=cli.folder, env=cli.env, **pipes) as cy:
        try:
            assert is_asked(ann)
            hand = served.api("GET", f"/games/{game['id']}", token=token_of(game["invites"]["3"]))["view"]["hand"]
            cy.stdin.write("".join(f"{card}\n" for card in hand))
            cy.stdin.flush()
            played = [(play(ann), play(bo)) for _ in hand]
            printed = cy.communicate(timeout=WAIT)[0]
        finally:
            cy.kill()

    assert cy.returncode == 0, printed
    final = view_of(served, game)
    assert [tuple(map(str, turn["cards"][:2])) for turn in final["reveals"]] == played
    for page in (ann, bo):
        assert not is_asked(page)
        assert (rows(page), scores(page)) == (final["rows"], final["scores"])
        assert page.locator(".facts dd").last.text_content() in printed
    assert len({added["word"] for added in events_of(served, game, "word_added")} - {""}) == 3


def test_a_reload_in_mid_turn_keeps_the_seat_and_its_secret_choice(visit, served):
    game = served.create(seats=["Ann", "Bo"])
    ann, spectator = visit(game["invites"]["1"]), visit(game["watch"])
    with served.connect(game["invites"]["2"]) as bo:
        bo.answer()
        chosen = play(ann)
        expect(spectator.get_by_label("has chosen")).to_have_count(1)
        assert cards(spectator.locator(".felt")) == [str(row[0]) for row in view_of(served, game)["rows"]]

        ann.reload()
        expect(ann.locator(".status:visible")).to_have_text("Waiting for Bo")
        assert cards(ann.locator(".seat[data-own]")) == [chosen]
        assert len(cards(ann.locator(".hand"))) == 9
        bo.answer()
        assert is_asked(ann)
        expect(ann.get_by_role("log")).to_contain_text(f"Ann plays {chosen}")


def test_a_move_made_while_the_server_is_down_counts_once_after_its_restart(visit, tmp_path):
    with Served(tmp_path / "games.db") as served:
        game = served.create(seats=["Ann", "bot:greedy"])
        ann = visit(game["invites"]["1"])
        played = [play(ann) for _ in range(3)]
        assert is_asked(ann)
        served.kill()
        expect(ann.get_by_text("Reconnecting")).to_be_visible()
        played.append(play(ann))
        served.start()
        expect(ann.get_by_text("Reconnecting")).to_be_hidden()
        while is_asked(ann):
            played.append(play(ann))

        stored = events_of(served, game, "card_chosen")
        assert [str(chosen["card"]) for chosen in stored if chosen["seat"] == 1] == played
        assert re.findall(r"Turn (\d+):", ann.get_by_role("log").text_content()) == [str(n) for n in range(1, 11)]
    visit.forgive("WebSocket connection")


def test_cards_are_revealed_and_then_placed_one_at_a_time(visit, served):
    game = served.create(seats=["Ann", "bot:greedy"], deck=LOW_CARD_DECK)
    ann = visit(game["invites"]["1"], reduced_motion="no-preference")
    expect(ann.get_by_role("note")).to_contain_text("This game is stacked")
    assert is_asked(ann)
    ann.evaluate("""() => {
        window.seen = [];
        const cardsIn = (part) => [...document.querySelectorAll(`${part} [data-card]`)].map(card => card.dataset.card);
        new MutationObserver(() => seen.push([cardsIn(".seats"), cardsIn(".row:first-child")]))
            .observe(document.querySelector(".surface"), { childList: true, subtree: true });
    }""")
    assert play(ann) == "1"
    assert is_asked(ann)

    other = str(view_of(served, game)["reveals"][0]["cards"][1])
    stages = [[["1", other], ["5"]], [[other], ["5", "1"]], [[other], ["1"]], [[], ["1", other]]]
    seen = ann.evaluate("seen")
    assert sorted(stages, key=seen.index) == stages
    assert scores(ann) == [2, 0]


def test_a_first_tap_shows_where_a_card_would_go_and_a_second_plays_it(visit, served):
    game = served.create(seats=["Ann", "bot:greedy"], deck=LOW_CARD_DECK, turn_seconds=3000)
    ann = visit(game["invites"]["1"], PHONE)
    assert is_asked(ann)
    expect(ann.get_by_role("timer")).to_have_text(re.compile(r"^(50|4\d):\d\d$"))
    card = ann.get_by_role("button", name="11, 5 heads, would go on row 1")
    card.tap()
    expect(ann.locator(".row").first.locator("[data-ghost]")).to_have_text("11")
    assert view_of(served, game)["waiting_for"] == [1]
    card.tap()
    expect(ann.get_by_role("log")).to_contain_text("Ann puts 11 on row 1.")


def test_take5_by_keyboard_from_the_lobby_to_the_result(visit, served):
    page = visit(served.url)

    def tab_to(target):
        target.wait_for()
        for _ in range(40):
            page.keyboard.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                return
        pytest.fail(f"Tab does not reach {target}")

    tab_to(page.get_by_role("radio", name="Match 15"))
    page.keyboard.press("ArrowRight")
    tab_to(page.get_by_label("Your name"))
    page.keyboard.type("Keys")
    tab_to(page.get_by_role("button", name="Play against bots"))
    page.keyboard.press("Enter")
    played = []
    while is_asked(page):
        page.keyboard.press("ArrowLeft")
        played.append(page.locator(":focus").get_attribute("data-choice"))
        page.keyboard.press("Enter")

    game = {"id": re.search(r"/g/(\w+)", page.get_by_text("Replay and review").get_attribute("href"))[1]}
    assert [str(turn["cards"][0]) for turn in view_of(served, game)["reveals"]] == played
    page.goto(served.url)
    expect(page.get_by_role("region", name="Past games")).to_contain_text("Keys")


def test_a_seed_deals_the_same_cards_as_on_the_command_line(visit, served, cli):
    page = visit(served.create(seats=["Ann", "bot:greedy"], seed=7)["invites"]["1"])
    cli.run("new", "take5", "--seats", "Ann,bot:greedy", "--seed", 7)
    assert is_asked(page)
    expect(page.get_by_role("note")).to_contain_text("This game is seeded")
    assert cards(page.locator(".hand")) == [str(card) for card in cli.json("show", "last", "--as", 1)["hand"]]


def test_a_digit_takes_that_row(visit, served):
    game = served.create(seats=["Ann", "bot:greedy"], deck=LOW_CARD_DECK, options={"rules": "official"})
    page = visit(game["invites"]["1"])
    assert is_asked(page)
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Take row 2, 7 heads")).to_be_visible()
    page.keyboard.press("2")
    expect(page.get_by_role("log")).to_contain_text("Ann takes row 2")


def test_match15_by_keyboard(visit, served):
    game = served.create("match15", seats=["Ann", *["bot:random"] * 3])
    page, pressed = visit(game["invites"]["1"]), []
    while is_asked(page):
        pressed.append("sd"[len(pressed) % 2])
        page.keyboard.press(pressed[-1])

    final = view_of(served, game)
    for key, kind in (("s", "swap_chosen"), ("d", "discard_chosen")):
        assert [chosen["seat"] for chosen in events_of(served, game, kind)].count(1) == pressed.count(key)
    assert [cards(queue) for queue in page.locator(".queue").all()] == final["queues"]
    assert (cards(page.locator(".places")), scores(page)) == (final["table"], final["scores"])


def test_the_lobby_asks_for_the_key_and_offers_its_links_again(visit, tmp_path):
    with Served(tmp_path / "games.db", "--key", "open-sesame") as served:
        page = visit.new()
        # As on a home network, where plain HTTP has no clipboard API.
        page.add_init_script("""
            delete Navigator.prototype.clipboard;
            addEventListener("copy", ({ target }) => (window.copied = target.value));
        """)
        page.goto(served.url)
        page.get_by_role("radio", name="Take5").check()
        page.get_by_text("Options", exact=True).click()
        page.get_by_text("Name the seats").click()
        page.get_by_role("checkbox", name="Public").check()
        page.get_by_label("Remove seat 4").click()
        page.get_by_label("Seat 2", exact=True).select_option("Person")
        page.get_by_label("Name in seat 2").fill("Bo")
        page.get_by_role("combobox", name="Rules").select_option("official")
        page.get_by_role("spinbutton", name="Target").fill("30")
        page.get_by_label("Server's key").fill("wrong")
        page.get_by_role("button", name="Create the game").click()
        expect(page.get_by_role("alert")).to_contain_text("not this server's key")
        page.get_by_label("Server's key").fill("open-sesame")
        page.get_by_role("button", name="Create the game").click()
        link = page.get_by_label("Link of seat 2").input_value()

        (game,) = served.api("GET", "/games")
        assert game["seats"] == ["Player 1", "Bo", "bot:greedy"]
        assert game["options"] == {"rules": "official", "target": 30, "tactics": False}
        page.reload()
        page.get_by_role("button", name="Links").click()
        expect(page.get_by_label("Server's key")).to_be_hidden()
        page.get_by_title("Copy: Link of seat 2").click()
        expect(page.get_by_text("Copied")).to_be_visible()
        assert page.evaluate("copied") == link
    visit.forgive("403")


def test_the_host_replaces_a_link_and_abandons_the_game(visit, served):
    game = served.create(seats=["Ann", "bot:greedy"])
    ann, writer = visit(game["invites"]["1"]), visit(game["host"])
    ann.get_by_role("button", name="Hint").click()
    ann.get_by_role("button", name="Take the hint").click()
    expect(ann.locator(".message")).to_contain_text("The expert picks")
    writer.get_by_role("button", name="New link").click()
    writer.get_by_role("button", name="Replace the link").click()
    expect(ann.get_by_role("alert")).to_contain_text("has been replaced")

    ann.goto(writer.get_by_label("Link of seat 1").input_value())
    assert is_asked(ann)
    writer.get_by_role("button", name="Abandon the game").click()
    writer.get_by_role("button", name="Abandon it").click()
    expect(ann.locator(".result")).to_contain_text("The game was abandoned")


def test_the_replay_steps_scrubs_plays_and_links_to_a_turn(visit, served):
    game = bots_game(served)
    page = visit(f"{game['watch']}/replay?turn=4&as=2")
    status = page.locator(".status")
    expect(status).to_have_text("Turn 4 of 10")
    then = view_of(served, game, "?turn=4&as=2")
    assert (rows(page), cards(page.locator(".hand"))) == (then["rows"], [str(card) for card in then["hand"]])
    expect(page.get_by_label("Verdicts").locator("li")).to_have_count(1)

    page.keyboard.press("ArrowRight")
    page.get_by_label("Whose view").select_option("All cards")
    expect(page).to_have_url(f"{game['watch']}/replay?turn=5")
    expect(page.get_by_label("Verdicts").locator("li")).to_have_count(2)
    page.get_by_role("slider").fill("8")
    assert rows(page) == view_of(served, game, "?turn=8")["rows"]
    page.get_by_role("button", name="Play", exact=True).click()
    expect(status).to_have_text("Turn 10 of 10")
    assert scores(page) == view_of(served, game)["scores"]
    points = page.get_by_label("Every point").locator("td:nth-child(4)").all_text_contents()
    assert sum(map(int, points)) == sum(scores(page))


def test_the_exported_file_replays_from_disk_with_no_network(visit, cli):
    cli.run("new", "match15", "--seats", "bot:greedy,bot:random,bot:greedy,bot:random", "--name", MARKUP)
    cli.run("export", "last", "--format", "html", "-o", "game.html")
    address, requests = (cli.folder / "game.html").as_uri(), []
    page = visit.new(offline=True)
    page.on("request", lambda request: requests.append(request.url))
    page.goto(f"{address}#turn=7")

    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    then = cli.json("show", "last", "--turn", 7)
    assert [cards(stack)[::-1] for stack in page.locator(".stack").all()] == then["stacks"]
    assert cards(page.locator(".places")) == then["table"]
    page.keyboard.press("End")
    expect(page).to_have_url(f"{address}#turn=20")
    assert scores(page) == cli.json("show", "last")["scores"]
    expect(page.get_by_label("Review of each seat").locator("tbody tr")).to_have_count(4)
    expect(page.get_by_role("region", name="Audit")).to_contain_text(cli.run("receipts").stdout.split()[2])
    assert [url for url in requests if not url.startswith((address, "data:"))] == []


def test_an_unfinished_games_file_holds_only_what_is_public(visit, served, tmp_path):
    game = served.create(seats=["Ann", "Bo"])
    page, file = visit(f"{game['watch']}/replay"), tmp_path / "game.html"
    expect(page.get_by_text("nothing to replay")).to_be_visible()
    with served.connect(game["invites"]["1"]) as ann, served.connect(game["invites"]["2"]) as bo:
        ann.answer()
        bo.answer()
        ann.answer()
    file.write_bytes(served.request("GET", f"/api/v1/games/{game['id']}/export?format=html")[1])
    page.goto(file.as_uri())

    expect(page.get_by_role("region", name="Review")).to_contain_text("opens only when it ends")
    assert not re.search(r'"(hands?|choice|card|secret)":', page.locator("#game").text_content())


@pytest.mark.parametrize("kind, seats", [("take5", 10), ("match15", 4)])
def test_long_names_full_of_html_stay_text_and_fit_a_phone(visit, served, kind, seats):
    name = f"{MARKUP}{kind}".ljust(100, "W")
    game = served.create(kind, name=name, seats=[name, "W" * 100, *["bot:greedy"] * (seats - 2)], seed=1)
    page = visit(game["invites"]["1"], PHONE, color_scheme="dark")

    def check(part):
        expect(page.locator(part)).to_contain_text(name)
        assert (page.locator("img").count(), page.evaluate("window.ran"), overflow(page)) == (0, None, 0), part

    check(".arrivals")
    with served.connect(game["invites"]["2"]) as other:
        other.answer()
        check(".seats")
        page.goto(served.url)
        check("[aria-label='Your games']")
        page.goto(game["host"])
        check(".links")
        page.get_by_role("button", name="Rules").click()
        check(".seats")
        served.api("POST", f"/games/{game['id']}/abandon", token=token_of(game["host"]))
    check(".result")
    page.goto(f"{game['watch']}/replay")
    check("[aria-label='Review of each seat']")


def test_a_game_with_no_drawing_is_played_and_replayed_in_words(visit, served):
    def renamed(route):
        """To the page, Take5 is now a game that it has never heard of."""
        reply = route.fetch()
        route.fulfill(response=reply, body=reply.text().replace("{ match15, take5 }", "{ match15 }"))

    game = served.create(seats=["Ann", "bot:greedy"])
    page = visit.new(PHONE)
    page.route("**/boards.js", renamed)
    page.goto(game["invites"]["1"])
    expect(page.get_by_label("The question")).to_contain_text("Ann, which card do you play in turn 1?")
    expect(page.get_by_label("The position")).to_contain_text("Row 4 |")
    assert (page.locator(OPEN_CHOICE).count(), page.locator(".card").count(), overflow(page)) == (10, 0, 0)
    while is_asked(page):
        play(page)

    page.get_by_role("link", name="Replay and review").click()
    page.get_by_label("Next turn").click()
    drawing = served.api("GET", f"/games/{game['id']}/replay")["turns"][1]["drawing"]
    assert page.get_by_label("The position").text_content().splitlines() == drawing
