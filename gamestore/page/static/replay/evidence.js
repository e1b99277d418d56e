// Where every point came from, and what the audit found.
import { icon } from "../common/art.js";
import { fact } from "../common/dealing.js";
import { h } from "../common/dom.js";
import { player, seatMark } from "../common/shell.js";
import { counted } from "../common/words.js";
import { dataTable, turnButton } from "./tables.js";

export function ledger({ kind, game, ledger: lines }, board, go) {
  const rows = lines.map(({ turn, seat, points, total, cards }) =>
    h("tr", {},
      h("td", {}, turnButton(turn, go)),
      h("th", { scope: "row" }, h("span.who", {}, seatMark(seat), player(game.names[seat - 1]))),
      h("td", {}, h("span.chips", {}, cards.map((card) => board.cardName(card, kind.legend)))),
      h("td", {}, points > 0 ? `+${points}` : points),
      h("td", {}, total)));
  return {
    element: rows.length ? dataTable("Every point", ["Turn", "Seat", "Cards", "Points", "Total"], rows) : h("p.muted", {}, "Nobody has scored."),
    show: (turn) => rows.forEach((row, index) => row.toggleAttribute("data-now", lines[index].turn === turn)),
  };
}

export const auditResult = ({ audit, game }) => [
  h("p.verdict", { "data-verdict": "tick" }, icon("tick"),
    h("span", {}, h("b", {}, "Passed. "), audit.scope.join(" ") || `All ${counted(audit.events, "event")} were re-derived from the rules, and their hash chain is whole.`)),
  h("dl.facts", {}, fact("Commitment", game.commitment), fact("Receipt", audit.receipt)),
  audit.receipt && h("p.muted", {}, "To check it for yourself, give the game's log to ", h("code", {}, "gamestore audit --log"), "."),
];
