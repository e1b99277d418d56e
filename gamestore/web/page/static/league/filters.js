// Which games make the table.
import { h } from "../common/dom.js";
import { field } from "../lobby/option-fields.js";
import { addressOf } from "./addresses.js";
import { day } from "./figures.js";

const choice = (chosen, options) =>
  h("select", {}, options.map(([value, label]) => h("option", { value, selected: value === (chosen ?? "") }, label)));

export function filters(scope, player, leagues, kinds) {
  const names = [...new Set([scope.league, ...leagues.map(({ name }) => name)].filter(Boolean))];
  const league = choice(scope.league, [["", "All games"], ...names.map((name) => [name, name])]);
  const game = choice(scope.game, [["", "Any"], ...kinds.map(({ name, title }) => [name, title])]);
  const [since, until] = [scope.since, scope.until].map((value) => h("input", { type: "date", value, max: "9999-12-31" }));
  const narrowed = [kinds.find(({ name }) => name === scope.game)?.title, scope.since && `from ${day(scope.since)}`, scope.until && `to ${day(scope.until)}`].filter(Boolean);
  const links = names.filter((name) => name !== scope.league).slice(0, 6).map((name) => h("a.button", { href: addressOf({ league: name }) }, h("span", {}, name)));

  function onsubmit(event) {
    event.preventDefault();
    location.assign(addressOf({ league: league.value, since: since.value, until: until.value, game: game.value }, { player }));
  }

  since.oninput = () => (until.min = since.value);
  until.min = since.value;
  return [
    !scope.league && !player && h("p.buttons", {}, links),
    h("details", {},
      h("summary", {}, narrowed.join(" ") || "Choose a league or dates"),
      h("form.panel", { onsubmit },
        h("p.fields", {}, field("League", league), field("Game", game), field("From", since), field("To", until)),
        h("button.primary", {}, "Show"))),
  ];
}
