// Running and past games, with the links that this browser holds for them.
import { get, replayAddress, sheetAddress, tableAddress, tokenOf } from "../common/api.js";
import { icon } from "../common/art.js";
import { dialog } from "../common/dialogs.js";
import { h, update } from "../common/dom.js";
import { inviteList } from "../common/invites.js";
import { forget, remembered } from "../common/memory.js";
import { panel, player } from "../common/shell.js";
import { namesOf } from "../common/words.js";

const PAGE = 20;
const MOST_LISTED = 1000;
const MOST_LOOKED_UP = 10;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

async function lookUp({ id }) {
  try {
    return (await get(`/games/${id}`)).view;
  } catch (error) {
    if (error.reason === "not_found") forget(id);
    return null;
  }
}

/** A busy server's newest games must not crowd out this browser's own. */
async function ownGamesBeyond(games) {
  const missing = remembered().slice(0, MOST_LOOKED_UP).filter(({ id }) => !games.some((game) => game.id === id));
  return (await Promise.all(missing.map(lookUp))).filter(Boolean);
}

function actions(game, links) {
  if (game.status !== "playing") return h("a.button", { href: replayAddress(game.id) }, "Replay");
  if (game.played_on) return h("a.button", { href: sheetAddress(game.id) }, "Score sheet");
  const resume = (seat) =>
    h("a.button.primary", { href: tableAddress(game.id, tokenOf(links.invites[seat])) }, h("span", {}, `Play as ${game.seats[seat - 1]}`));
  return [
    links?.seats.map(resume),
    links?.host && h("button", { onclick: () => dialog(game.name, inviteList(links, game.seats)) }, "Links"),
    h("a.button", { href: tableAddress(game.id) }, "Watch"),
  ];
}

function entry(game, title, links) {
  const isPlaying = game.status === "playing";
  const seat = (name, index) =>
    h("li", {}, game.winners.includes(index + 1) && h("span.crown", { role: "img", "aria-label": "winner" }, icon("crown")),
      player(name), h("b", {}, game.scores[index]));
  const standing = isPlaying ? `turn ${game.turn + 1}, waiting for ${namesOf(game.waiting_for, game.seats)}` : WHEN.format(new Date(game.updated_at));
  return h("li.game", {},
    h("div", {},
      h("h3", {}, h("bdi", {}, game.name), [...game.labels, game.status === "abandoned" && game.status].map((label) => label && h("span.tag", {}, label))),
      h("p.muted", {}, `${title} · ${game.played_on ?? standing}`),
      h("ul.players", {}, game.seats.map(seat))),
    h("p.buttons", {}, actions(game, links)));
}

export function gameList(kinds) {
  const [running, past, footer] = [h("ul.games"), h("ul.games"), h("div")];
  const search = h("input", { type: "search", placeholder: "Find by game or player", "aria-label": "Find by game or player", oninput: () => refresh() });
  const titleOf = (game) => kinds.find((kind) => kind.name === game.game)?.title ?? game.game;
  let limit = PAGE;
  let lastAsked = 0;

  function draw(games, hasMore) {
    const wanted = search.value.trim().toLowerCase();
    const links = new Map(remembered().map((game) => [game.id, game]));
    const found = games.filter((game) => [game.name, titleOf(game), ...game.seats].some((text) => text.toLowerCase().includes(wanted)));
    const entries = (some, none) =>
      some.length ? some.map((game) => entry(game, titleOf(game), links.get(game.id))) : h("li.muted", {}, wanted ? "None found." : none);
    const ownFirst = (a, b) => links.has(b.id) - links.has(a.id);
    update(running, entries(found.filter((game) => game.status === "playing").sort(ownFirst), "No game is running. Start one!"));
    update(past, entries(found.filter((game) => game.status !== "playing"), "Games that have ended can be replayed from here."));
    update(footer, hasMore && h("button", { onclick: () => refresh(limit * 3) }, "Show older games"));
  }

  async function refresh(newLimit = limit) {
    const asked = ++lastAsked;
    limit = Math.min(newLimit, MOST_LISTED);
    const most = search.value.trim() ? MOST_LISTED : limit;
    try {
      const games = await get(`/games?limit=${most}`);
      const own = await ownGamesBeyond(games);
      if (asked === lastAsked) draw([...games, ...own], games.length === most && most < MOST_LISTED);
    } catch (error) {
      update(footer, h("p.problem", { role: "alert" }, error.message));
    }
  }

  return { element: h("div.lists", {}, search, panel("Running games", running), panel("Past games", past), footer), refresh };
}
