// The lobby's lists: this browser's own games, then the server's running and past ones.
import { get } from "../common/api.js";
import { h, update } from "../common/dom.js";
import { allReceiptsButton } from "../common/receipts.js";
import { panel } from "../common/shell.js";
import { gameEntry, tableEntry } from "./entries.js";
import { ownGames, ownTables } from "./own.js";

const PAGE = 20;
const MOST_LISTED = 1000;
const TYPING_MS = 300;
const STATUSES = ["playing", "finished", "abandoned", "damaged"];

const isPlaying = (game) => game.status === "playing";
const latestFirst = (a, b) => b.updated_at.localeCompare(a.updated_at);
const once = (games) => [...new Map(games.map((game) => [game.id, game])).values()];

/** For unlisted games, which the server will not search. */
const plain = (text) => text.normalize("NFKD").replace(/[\p{M}\s]/gu, "").toLowerCase();
const mentions = (game, text) => [game.name, game.game, game.league ?? "", ...game.seats].some((name) => plain(name).includes(plain(text)));

export function gameList(kinds, onOwnResults) {
  const [yours, running, past, footer] = [h("ul.games"), h("ul.games"), h("ul.games"), h("div")];
  const own = Object.assign(panel("Your games", yours), { hidden: true });
  const search = h("input", { type: "search", maxlength: 100, placeholder: "Find by game or player", "aria-label": "Find by game or player", oninput });
  const titleOf = (game) => kinds.find((kind) => kind.name === game.game)?.title ?? game.game;
  const entries = (games) => games.map((game) => gameEntry(game, titleOf(game)));
  let [limit, lastAsked, typing] = [PAGE, 0, null];

  function oninput() {
    clearTimeout(typing);
    typing = setTimeout(refresh, TYPING_MS);
  }

  function draw(lists, games, tables, wanted) {
    const atTables = tables.flatMap((table) => table.games);
    const found = once([...lists.flat(), ...games.filter((game) => mentions(game, wanted) && (wanted || !isPlaying(game)))]);
    const others = found.filter((game) => isPlaying(game) && (wanted || !games.some(({ id }) => id === game.id)));
    const orElse = (some, none) => (some.length ? entries(some) : h("li.muted", {}, wanted ? "None found." : none));
    update(yours,
      tables.map((table) => tableEntry(table, titleOf(table))),
      entries(games.filter((game) => isPlaying(game) && !atTables.includes(game.id))));
    own.hidden = !yours.firstChild;
    onOwnResults(games.filter((game) => game.status === "finished").sort(latestFirst));
    update(running, orElse(others, games.some(isPlaying) ? "No other public game is running." : "No public game is running."));
    update(past, orElse(found.filter((game) => !isPlaying(game)).sort(latestFirst), "Games that have ended can be replayed from here."));
    const hasMore = limit < MOST_LISTED && lists.some((list) => list.length === limit);
    update(footer, hasMore && h("button", { onclick: () => refresh(limit * 3) }, "Show older games"), allReceiptsButton());
  }

  async function refresh(newLimit = limit) {
    const [asked, wanted] = [++lastAsked, search.value.trim()];
    limit = Math.min(newLimit, MOST_LISTED);
    const filters = wanted ? [{ search: wanted }] : STATUSES.map((status) => ({ status }));
    const lists = Promise.all(filters.map((filter) => get(`/games?${new URLSearchParams({ ...filter, limit })}`)));
    try {
      const found = await Promise.all([lists, ownGames(), ownTables()]);
      if (asked === lastAsked) draw(...found, wanted);
    } catch (error) {
      update(footer, h("p.problem", { role: "alert" }, error.message));
    }
  }

  const element = h("div.lists", {}, search, panel("Running games", running), panel("Past games", past), footer);
  return { own, element, refresh, isSearching: () => Boolean(search.value) };
}
