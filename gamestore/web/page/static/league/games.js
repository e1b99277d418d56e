// The games behind a table, newest first, each with what it gave to whom.
import { replayAddress } from "../common/api.js";
import { fill, h } from "../common/dom.js";
import { panel, player } from "../common/shell.js";
import { addressOf, mendingAddress } from "./addresses.js";
import { day, figure, signed } from "./figures.js";

const PAGE = 12;

const resultAddress = ({ id, labels }) => (labels.includes("reported") ? `/record/${id}` : replayAddress(id));

const isRenamed = (seat) => seat.seated_as.toLowerCase() !== seat.player.toLowerCase();

function entry(game, season, { scope, kinds, correct }) {
  const title = kinds.find((kind) => kind.name === game.game)?.title ?? game.game;
  const name = h("bdi", {}, game.name ?? "An unlisted game");
  const row = (seat) =>
    h("tr", { "data-own": seat.player === season.player },
      h("td", {}, seat.rank),
      h("th", { scope: "row" }, h("a", { href: addressOf(scope, { player: seat.player }) }, player(seat.player)), isRenamed(seat) && h("span.tag", {}, "as ", h("bdi", {}, seat.seated_as)), seat.aided && h("span.tag", {}, "hint or absent")),
      h("td", {}, seat.points),
      h("td", {}, figure(game.voided ? null : seat.league_points, 2)),
      h("td", {}, signed(seat.rating_change, 1)));
  const canMend = game.id && !game.voided && game.labels.includes("reported");
  const action = game.voided ? ["Restore", correct.restore] : ["Void", correct.void];
  return h("li", { "data-void": Boolean(game.voided) },
    h("header", {},
      h("div", {},
        h("h3", {}, game.id ? h("a", { href: resultAddress(game) }, name) : name, [...game.labels, ...(game.replaces ? ["mended"] : [])].map((label) => h("span.tag", {}, label))),
        h("p.muted", {}, [day(game.date), title, !season.league && game.league].filter(Boolean).join(" · "))),
      !game.id && correct.unlock && h("button.quiet", { onclick: correct.unlock }, "Unlock"),
      canMend && h("a.button.quiet", { href: mendingAddress(game.id), "aria-label": `Mend ${game.name}` }, "Mend"),
      game.id && !game.replaced && h("button.quiet", { onclick: () => action[1](game), "aria-label": `${action[0]} ${game.name}` }, action[0])),
    game.voided ? h("p.notice", {}, `Void: ${game.voided}`) : game.unrated && h("p.muted", {}, `Not rated, since ${game.unrated}.`),
    h("table.figures.standings", {},
      h("thead", {}, h("tr", {}, ["#", "Player", "Score", "Points", "Rating"].map((text) => h("th", {}, text)))),
      h("tbody", {}, [...game.seats].sort((a, b) => a.rank - b.rank).map(row))));
}

export function abandonedList(games) {
  const scores = (game) => game.seats.flatMap((name, index) => [index ? ", " : "", player(name), ` ${game.scores[index]}`]);
  const item = (game) =>
    h("li", {},
      h("p", {}, scores(game)),
      h("p.muted", {}, `${day(game.date)} · Abandoned after turn ${game.turn}`, game.by && [" by ", h("bdi", {}, game.by)]));
  return panel("Abandoned games", h("ul.games", {}, games.map(item)));
}

// A correction draws the list again, and must not fold it up while someone reads it.
let shown = PAGE;

export function gameList(title, games, season, context, extra) {
  const newest = [...games].reverse().sort((a, b) => b.date.localeCompare(a.date));
  const [list, footer] = [h("ul.games"), h("div")];
  const earlier = season.earlier_games > 0 && h("p.muted", {}, `${season.earlier_games} earlier games count too. Choose an earlier end date to see them.`);

  function show(count) {
    shown = count;
    fill(list, newest.slice(0, shown).map((game) => entry(game, season, context)), !newest.length && h("li.muted", {}, "None."));
    fill(footer, newest.length > shown ? h("button", { onclick: () => show(shown * 3) }, `Show more of the ${newest.length}`) : earlier, extra);
  }

  show(shown);
  return panel(title, list, footer);
}
