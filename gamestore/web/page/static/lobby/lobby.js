import { get } from "../common/api.js";
import { h } from "../common/dom.js";
import { showScreen } from "../common/shell.js";
import { gameList } from "./game-list.js";
import { levelField } from "./level-field.js";
import { newGame } from "./new-game.js";

const REFRESH_MS = 10000;

export async function openLobby() {
  const catalogue = await get("/catalogue");
  const level = levelField();
  const games = gameList(catalogue.kinds, level.consider);
  const actions = [h("a.button.quiet", { href: "/standings" }, "Standings"), h("a.button.quiet", { href: "/record", title: "Keep score for real cards" }, "Real cards")];
  showScreen({ actions },
    h("main.lobby", {},
      h("header", {},
        h("h1", {}, "Pull up a chair"),
        h("p.muted", {}, "Open a table and send your friends one link. They have nothing to install.")),
      games.own,
      newGame(catalogue, level, games.refresh),
      games.element));
  setInterval(() => document.hidden || games.isSearching() || games.refresh(), REFRESH_MS);
  await games.refresh();
}
