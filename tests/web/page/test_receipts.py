"""The page keeps the server's signed receipts, and gives them as a file."""

from tests.console import Console
from tests.web.server.tables import abandon


def saved(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button, exact=True).click()
    return download.value.path().read_text("utf-8")


def test_receipts_are_kept_unasked_even_of_a_game_that_ended_while_away(visit, served, tmp_path):
    left, seen = served.create(seats=["Ann", "Bo"]), served.create(seats=["Ann", "Bo"])
    ann = visit(left["invites"]["1"])
    ann.locator(".arrivals").wait_for()
    ann.goto(seen["invites"]["1"])
    ann.locator(".arrivals").wait_for()
    abandon(served, left)
    abandon(served, seen)
    signed = [served.api("GET", f"/games/{game['id']}/receipt") for game in (left, seen)]
    texts = [f"# {one['signer']}\n{one['note']}" for one in signed]
    assert saved(ann, "Receipt") == texts[1]
    ann.goto(served.url)
    (tmp_path / "kept.txt").write_text(kept := saved(ann, "Save your receipts"), "utf-8")
    assert kept == "".join(texts)
    Console(tmp_path).run("--server", served.url, "audit", "--receipts", "kept.txt", "--signer", signed[0]["signer"])
