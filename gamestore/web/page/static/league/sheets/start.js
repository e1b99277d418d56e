// Starting a score sheet, finding one that is under way, and mending one.
import { get, sheetAddress } from "../../common/api.js";
import { h } from "../../common/dom.js";
import { panel, showScreen } from "../../common/shell.js";
import { isBot, listed } from "../../common/words.js";
import { lastSetup, mendForm, startForm } from "./sheet-form.js";

const FIRST_SETUP = { game: "take5", seats: [], options: {} };
const MENDING = {
  finished: "The old result becomes void, and stays on record. The new one takes its place in the standings and ratings.",
  playing: "The game goes on with a new sheet, at a new address, and the old sheet is abandoned.",
};

const suggestions = (id, words) => h("datalist", { id }, [...new Set(words)].filter(Boolean).map((value) => h("option", { value })));

const openSheet = (game) =>
  h("li.game", {},
    h("div", {}, h("h3", {}, h("bdi", {}, listed(game.seats))), h("p.muted", {}, `${game.name} · ${game.played_on}`)),
    h("a.button", { href: sheetAddress(game.id) }, "Go on"));

function starting(catalogue, games, like) {
  const sheets = games.filter((game) => game.played_on);
  const underWay = sheets.filter((game) => game.status === "playing");
  return [
    h("h1", {}, "Keep score for real cards"),
    underWay.length > 0 && panel("Under way", h("ul", {}, underWay.map(openSheet))),
    panel("New game", startForm(catalogue, like ?? lastSetup.get() ?? sheets[0] ?? FIRST_SETUP)),
  ];
}

function mending(catalogue, old) {
  if (!old.played_on || !MENDING[old.status]) throw new Error("This game has no score sheet that can be mended.");
  return [
    h("h1", {}, "Mend ", h("bdi", {}, old.name)),
    h("section.panel", {}, h("p", {}, MENDING[old.status]), mendForm(catalogue, old), h("a.button.quiet", { href: sheetAddress(old.id) }, "Cancel")),
  ];
}

export async function openStart() {
  const query = new URLSearchParams(location.search);
  const named = async (name) => (query.get(name) ? (await get(`/games/${encodeURIComponent(query.get(name))}`)).view : null);
  const [catalogue, games, like, old] = await Promise.all([get("/catalogue"), get("/games?limit=200"), named("like"), named("mend")]);
  showScreen({ title: old ? `Mend ${old.name}` : "Keep score" },
    h("main.record", {},
      old ? mending(catalogue, old) : starting(catalogue, games, like),
      suggestions("players", games.flatMap((game) => game.seats).filter((name) => !isBot(name))),
      suggestions("leagues", games.map((game) => game.league))));
}
