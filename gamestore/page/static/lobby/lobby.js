import { get } from "../common/api.js";
import { h } from "../common/dom.js";
import { showScreen } from "../common/shell.js";
import { gameList } from "./game-list.js";
import { newGame } from "./new-game.js";

const REFRESH_MS = 10000;

export async function openLobby() {
  const catalogue = await get("/catalogue");
  const games = gameList(catalogue.kinds);
  showScreen({},
    h("main.lobby", {},
      h("header", {},
        h("h1", {}, "Pull up a chair"),
        h("p.muted", {}, "Start a game and send your friends their links. They have nothing to install."),
        h("a.button", { href: "/record" }, "Keep score for real cards")),
      newGame(catalogue, games.refresh),
      games.element));
  setInterval(() => document.hidden || games.refresh(), REFRESH_MS);
  await games.refresh();
}
