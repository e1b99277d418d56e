// Which games make the table.
import { h } from "../common/dom.js";
import { capitalised, counted } from "../common/words.js";
import { field, numberIn } from "../lobby/option-fields.js";
import { addressOf } from "./addresses.js";
import { day } from "./figures.js";
import { pointsBox } from "./sheets/points.js";

const choice = (chosen, options) =>
  h("select", {}, options.map(([value, label]) => h("option", { value, selected: value === (chosen ?? "") }, label)));

export function filters(scope, player, leagues, kinds) {
  const names = [...new Set([scope.league, ...leagues.map(({ name }) => name)].filter(Boolean))];
  const league = choice(scope.league, [["", "All games"], ...names.map((name) => [name, name])]);
  const game = choice(scope.game, [["", "Any"], ...kinds.map(({ name, title }) => [name, title])]);
  const [since, until] = [scope.since, scope.until].map((value) => h("input", { type: "date", value, max: "9999-12-31" }));
  const by = choice(scope.by, [["", "Total points"], ["average", "Average points"]]);
  const best = pointsBox({ value: scope.best, min: 1, placeholder: "all", onkeydown: null });
  const narrowed = [
    kinds.find(({ name }) => name === scope.game)?.title,
    scope.since && `from ${day(scope.since)}`,
    scope.until && `to ${day(scope.until)}`,
    scope.by === "average" && "by average",
    scope.best && `each player's best ${counted(Number(scope.best), "game")}`,
  ].filter(Boolean);
  const links = names.filter((name) => name !== scope.league).slice(0, 6).map((name) => h("a.button", { href: addressOf({ league: name }) }, h("span", {}, name)));

  function onsubmit(event) {
    event.preventDefault();
    location.assign(addressOf({ league: league.value, since: since.value, until: until.value, game: game.value, by: by.value, best: numberIn(best) }, { player }));
  }

  since.oninput = () => (until.min = since.value);
  until.min = since.value;
  return [
    !scope.league && !player && h("p.buttons", {}, links),
    h("details", {},
      h("summary", {}, capitalised(narrowed.join(", ")) || "Choose a league, dates or ranking"),
      h("form.panel", { onsubmit },
        h("p.fields", {}, field("League", league), field("Game", game), field("From", since), field("To", until), field("Rank by", by), field("Best games to count", best)),
        h("button.primary", {}, "Show"))),
  ];
}
