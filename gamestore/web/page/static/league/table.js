// The standings. Each figure is a link to the games behind it.
import { h } from "../common/dom.js";
import { player } from "../common/shell.js";
import { addressOf } from "./addresses.js";
import { figure, shares } from "./figures.js";

const TOTAL = { title: "Points", only: "all", text: (place) => figure(place.league_points, 2) };
const AVERAGE = { title: "Average", only: "all", text: (place) => figure(place.average, 2) };
const OTHER_COLUMNS = [
  { title: "Games", only: "all", text: (place) => (place.counted < place.games ? `${place.counted}/${place.games}` : place.games) },
  { title: "Wins", only: "wins", text: (place) => shares(place.wins) },
  { title: "Mean", only: "all", text: (place) => figure(place.mixed ? null : place.mean, 1) },
  { title: "Rating", only: "rated", text: (place) => figure(place.rating, 1) },
];

const meanings = ({ by, best }) => ({
  Points: "A game gives up to 1: the share of your opponents that you beat, with a tie as half.",
  ...(by === "average" && { Average: "Your points, divided by the games that count." }),
  ...(best && { Games: `Only your best ${best} count for points, so ${best}/${Number(best) + 1} means that one does not.` }),
  Mean: "Your mean score in a game. It is left out if you played games that score differently.",
  Rating: "A cautious estimate of skill. It starts at 0, and rises most when you beat strong players.",
});

export const legend = (scope) =>
  h("div.legend.muted", {},
    Object.entries(meanings(scope)).map(([title, meaning]) => h("p", {}, h("b", {}, title), `. ${meaning}`)),
    h("p", {}, "Each figure leads to its games."));

export function standingsTable(standings, scope) {
  const columns = [scope.by === "average" ? AVERAGE : TOTAL, ...OTHER_COLUMNS];
  const link = (place, only, text) => h("a", { href: addressOf(scope, { player: place.player, only }) }, text);
  const row = (place) =>
    h("tr", {},
      h("td", {}, place.rank),
      h("th", { scope: "row" }, link(place, null, player(place.player))),
      columns.map(({ only, text }) => h("td", {}, link(place, only, text(place)))));
  return h("div.wide", {},
    h("table.figures.standings", {},
      h("thead", {}, h("tr", {}, h("th", { "aria-label": "Rank" }, "#"), h("th", {}, "Player"), columns.map(({ title }) => h("th", {}, title)))),
      h("tbody", {}, standings.map(row))));
}
