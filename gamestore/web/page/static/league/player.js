// One player's row, rating, head-to-head results and games.
import { h } from "../common/dom.js";
import { panel, player } from "../common/shell.js";
import { listed } from "../common/words.js";
import { addressOf } from "./addresses.js";
import { gameList } from "./games.js";
import { ratingChart } from "./season-chart.js";
import { standingsTable } from "./table.js";

const MEETINGS = { met: () => true, ahead: (gap) => gap > 0, tied: (gap) => gap === 0, behind: (gap) => gap < 0 };
const MEETING_TITLES = { met: "Games with", ahead: "Games ahead of", tied: "Games tied with", behind: "Games behind" };

const rankOf = (game, name) => Math.min(...game.seats.filter((seat) => seat.player === name).map((seat) => seat.rank));

/** `only` is `wins`, `rated`, or a way of meeting and an opponent, as in `ahead:Bo`. */
function selection(only, name) {
  const [, way, opponent] = only?.match(/^(met|ahead|tied|behind):(.+)/) ?? [];
  const gap = (game) => rankOf(game, opponent) - rankOf(game, name);
  if (way) return [`${MEETING_TITLES[way]} ${opponent}`, (game) => Number.isFinite(gap(game)) && MEETINGS[way](gap(game))];
  if (only === "wins") return ["Wins", (game) => rankOf(game, name) === 1];
  return only === "rated" ? ["Rated games", (game) => !game.unrated] : [];
}

function headToHead({ head_to_head: records, player: name }, scope) {
  const link = (way, { opponent }, text) => h("a", { href: addressOf(scope, { player: name, only: `${way}:${opponent}` }) }, text);
  const ways = ["ahead", "tied", "behind"];
  const row = (record) =>
    h("tr", {}, h("th", { scope: "row" }, link("met", record, player(record.opponent))), ways.map((way) => h("td", {}, record[way] ? link(way, record, record[way]) : h("span.muted", {}, 0))));
  return h("table.figures", {},
    h("thead", {}, h("tr", {}, ["Against", "Ahead", "Tied", "Behind"].map((title) => h("th", {}, title)))),
    h("tbody", {}, records.map(row)));
}

const formerName = (former, name, correct) =>
  h("div.former", { role: "group", "aria-label": former },
    h("p", {}, "Games as ", h("b", {}, h("bdi", {}, former)), " count here."),
    h("p.buttons", {},
      h("button", { onclick: () => correct.part(former, name) }, "Undo the rename"),
      h("button", { onclick: () => correct.release(former, name) }, "Free the name")));

export function playerScreen(season, context) {
  const { player: name, games, names, standings } = season;
  const { scope, only, correct } = context;
  const own = standings.filter((place) => place.player === name);
  const others = names.filter((seated) => seated !== name);
  const [title, isChosen] = selection(only, name);
  const chosen = isChosen ? games.filter((game) => !game.voided && isChosen(game)) : games;
  const all = isChosen && h("a.button.quiet", { href: addressOf(scope, { player: name, only: "all" }) }, "Show all their games");
  return [
    h("div", {},
      panel("In the table",
        own.length ? standingsTable(own, scope) : h("p.muted", {}, "No game of theirs counts here."),
        others.length > 0 && h("p.muted", {}, `Also played as ${listed(others)}.`),
        games.length > 0 && h("p.buttons", {}, h("button", { onclick: () => correct.rename(name, standings) }, "Rename or merge")),
        season.former_names.map((former) => formerName(former, name, correct))),
      own.some((place) => place.rating !== null) && panel("Rating", ratingChart(season)),
      season.head_to_head.length > 0 && panel("Head to head", headToHead(season, scope))),
    gameList(title ?? "Games", chosen, season, context, all),
  ];
}
