// One row of a list in the lobby: a game, or a table.
import { gatheringAddress, replayAddress, sheetAddress, gameAddress, tokenOf } from "../common/api.js";
import { icon } from "../common/art.js";
import { dialog } from "../common/dialogs.js";
import { h } from "../common/dom.js";
import { inviteList, liveLinks } from "../common/invites.js";
import { linksOf } from "../common/memory.js";
import { player } from "../common/shell.js";
import { counted, namesOf } from "../common/words.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const TROUBLES = { damaged: "This game's record is damaged.", unsupported: "This server does not have this game's rules." };

const row = (name, tags, about, players, buttons) =>
  h("li.game", {},
    h("div", {},
      h("h3", {}, h("bdi", {}, name), tags.map((tag) => tag && h("span.tag", {}, tag))),
      h("p.muted", {}, about),
      h("ul.players", {}, players)),
    h("p.buttons", {}, buttons));

function actions(game) {
  if (game.status !== "playing") return h("a.button", { href: replayAddress(game.id) }, "Replay");
  if (game.played_on) return h("a.button", { href: sheetAddress(game.id) }, "Score sheet");
  const links = linksOf(game.id);
  const resume = (seat) =>
    h("a.button.primary", { href: gameAddress(game.id, tokenOf(links.invites[seat])) }, h("span", {}, `Play as ${game.seats[seat - 1]}`));
  return [
    links.seats.map(resume),
    links.host && h("button", { onclick: async () => dialog(game.name, inviteList(await liveLinks(game.id), game.seats)) }, "Links"),
    h("a.button", { href: gameAddress(game.id) }, links.gathering ? "Go to the table" : "Watch"),
  ];
}

function standing(game) {
  if (game.status !== "playing") return game.played_on ?? WHEN.format(new Date(game.updated_at));
  return `turn ${game.turn + 1}${game.waiting_for.length ? `, waiting for ${namesOf(game.waiting_for, game.seats)}` : ""}`;
}

export function gameEntry(game, title) {
  if (TROUBLES[game.status]) return row(game.name, [game.status], TROUBLES[game.status]);
  const seat = (name, index) =>
    h("li", {}, game.winners.includes(index + 1) && h("span.crown", { role: "img", "aria-label": "winner" }, icon("crown")),
      player(name), h("b", {}, game.scores[index]));
  const tags = [...game.labels, game.unlisted && "unlisted", game.status === "abandoned" && game.status, game.abandoned_by && `ended by ${game.abandoned_by}`];
  return row(game.name, tags, [title, game.league, standing(game)].filter(Boolean).join(" · "), game.seats.map(seat), actions(game));
}

export function tableEntry(table, title) {
  const waiting = table.games.length ? `${counted(table.games.length, "game")} played` : "not started yet";
  return row(table.name ?? `${title} table`, [], table.status === "playing" ? `game ${table.games.length} is on` : waiting,
    table.seats.map((seat) => h("li", {}, player(seat.name))),
    h("a.button.primary", { href: gatheringAddress(table.id) }, "Back to the table"));
}
