// The sheet itself: a row for each deal, and the totals so far.
import { icon } from "../../common/art.js";
import { h } from "../../common/dom.js";
import { player } from "../../common/shell.js";
import { isVoid } from "./forms.js";

const NAMES_THAT_FIT = 3; // side by side on a phone

/** `correct` takes a deal's number. Without it, no deal can be picked. */
export function scoreTable(game, picked, correct) {
  const crown = (seat) => !isVoid(game) && game.winners.includes(seat) && h("span.crown", { role: "img", "aria-label": "winner" }, icon("crown"));
  const label = (deal) => [deal, game.corrected.includes(deal) && h("abbr", { title: "corrected" }, "*")];
  const row = (points, deal) =>
    h("tr", { "data-picked": deal === picked },
      h("th", { scope: "row" },
        correct ? h("button.quiet", { onclick: () => correct(deal), "aria-label": `Correct deal ${deal}` }, label(deal), " ✎") : label(deal)),
      points.map((number) => h("td", {}, number)));
  return h("table", { "data-crowded": game.names.length > NAMES_THAT_FIT },
    h("thead", {}, h("tr", {}, h("th", { scope: "col" }, game.totals_only ? "Player" : "Deal"), game.names.map((name) => h("th", { scope: "col" }, player(name))))),
    h("tbody", {}, game.deals.map((points, index) => row(points, index + 1))),
    h("tfoot", {}, h("tr", {}, h("th", { scope: "row" }, "Total"), game.scores.map((score, index) => h("td", {}, crown(index + 1), score)))));
}
