// League points over the season, and one player's rating.
import { h, svg } from "../common/dom.js";
import { HEIGHT, LEFT, lineChart, RIGHT, swatch, WIDTH } from "../common/line-chart.js";
import { player } from "../common/shell.js";
import { addressOf } from "./addresses.js";
import { figure, shortDay } from "./figures.js";

const MOST_LINES = 8;

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / (values.length || 1);
const seatsOf = (game, name) => game.seats.filter((seat) => seat.player === name);
const running = (start, gains) => gains.reduce((totals, gain) => [...totals, totals.at(-1) + gain], [start]);

function drawn(label, series, games) {
  const dates = [[LEFT, games[0], "text.first"], [RIGHT, games.at(-1), "text.level"]];
  return svg("svg.chart", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    lineChart(series).parts,
    dates.map(([x, game, selector]) => svg(selector, { x, y: HEIGHT - 9 }, shortDay(game.date))));
}

export function pointsChart({ standings, games }, scope) {
  const played = games.filter((game) => !game.voided).sort((a, b) => a.date.localeCompare(b.date));
  const leaders = standings.slice(0, MOST_LINES);
  if (!played.length) return null;

  // The line ends at the table's figure, even where the earliest games are not listed.
  function line(place) {
    const totals = running(0, played.map((game) => mean(seatsOf(game, place.player).map((seat) => seat.league_points))));
    return totals.map((total) => Math.max(total + place.league_points - totals.at(-1), 0));
  }

  const key = (place, index) =>
    h("li", {}, swatch(index + 1), h("a", { href: addressOf(scope, { player: place.player }) }, player(place.player)), h("b", {}, figure(place.league_points, 2)));
  return [
    drawn("League points after each game. The list of games has the same figures.", leaders.map(line), played),
    h("ul.chart-key", {}, leaders.map(key)),
    standings.length > MOST_LINES && h("p.muted", {}, `The first ${MOST_LINES} of ${standings.length} players.`),
  ];
}

export function ratingChart({ player: name, games }) {
  const rated = games.filter((game) => !game.voided && !game.unrated);
  const seats = rated.map((game) => seatsOf(game, name)[0]);
  if (!rated.length) return null;
  const line = [seats[0].rating - seats[0].rating_change, ...seats.map((seat) => seat.rating)];
  return drawn("The rating after each rated game. The list of games has the same figures.", [line], rated);
}
