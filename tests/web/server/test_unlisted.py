"""An unlisted game is given only to those who have its whole id."""

from tests.console import Console
from tests.web.server.serving import Served


def test_a_server_gives_an_unlisted_game_away_by_no_list_lookup_or_clash(tmp_path):
    db, owner = tmp_path / "games.db", Console(tmp_path)
    with Served(db) as server:
        shown = server.create(name="open", seats=["ann", "bo"])
        hidden = server.create(name="friday", seats=["ann", "bo"], unlisted=True)
        assert hidden["name"] == "friday"
        for query in ("", "?player=ann", "?status=playing"):
            assert [game["id"] for game in server.api("GET", f"/games{query}")] == [shown["id"]]
        assert server.api("GET", "/lookup?game=last")["id"] == shown["id"]
        for reference in ("friday", hidden["id"][:15]):
            server.api("GET", f"/lookup?game={reference}", status=404)
            server.api("GET", f"/games/{reference}", status=404)
        assert server.api("GET", f"/games/{hidden['id']}")["view"]["name"] == "friday"
        assert server.api("GET", f"/lookup?game={hidden['id']}")["name"] == "friday"
        assert owner.json("show", "friday")["id"] == hidden["id"]
        assert server.create(name="friday", unlisted=True)["name"] == "friday"
        assert server.create(name="friday")["name"] == "friday"
    assert [game["unlisted"] for game in owner.json("list")].count(True) == 2
    owner.run("audit")
