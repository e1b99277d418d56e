// Where every point came from, and what the audit found.
import { icon } from "../common/art.js";
import { fact } from "../common/dealing.js";
import { h } from "../common/dom.js";
import { player, seatMark } from "../common/shell.js";
import { counted } from "../common/words.js";
import { stageName, stageWord } from "./stages.js";
import { dataTable, turnButton } from "./tables.js";

export function ledger(replay, board, go) {
  const { kind, game, ledger: lines } = replay;
  function card(name) {
    const worth = board.cardPoints(name, kind.legend);
    return h("span.worth", {}, board.cardName(name, kind.legend), worth > 0 && h("small", { title: counted(worth, board.unit) }, icon("bull"), worth));
  }
  const rows = lines.map(({ turn, seat, points, total, cards }) =>
    h("tr", {},
      h("td", {}, turnButton(stageWord(replay), turn, go)),
      h("th", { scope: "row" }, h("span.who", {}, seatMark(seat), player(game.names[seat - 1]))),
      h("td", {}, kind.reported ? stageName(replay, turn) : h("span.chips", {}, cards.map(card))),
      h("td", {}, points > 0 ? `+${points}` : points),
      h("td", {}, total)));
  const headings = kind.reported ? ["Line", "Player", "Entry", "Points", "Total"] : ["Turn", "Seat", "Cards", "Points", "Total"];
  const keepOnly = (seat) => rows.forEach((row, index) => (row.hidden = seat > 0 && lines[index].seat !== seat));
  const filter = h("select", { "aria-label": "Whose points", "data-shares-keys": true, onchange: ({ target }) => keepOnly(Number(target.value)) },
    h("option", { value: 0 }, "Every seat"),
    game.names.map((name, index) => h("option", { value: index + 1 }, name)));
  return {
    element: rows.length ? [filter, dataTable("Every point", headings, rows)] : h("p.muted", {}, "Nobody has scored."),
    show: ({ turn }) => rows.forEach((row, index) => row.toggleAttribute("data-now", lines[index].turn === turn)),
  };
}

export const damage = ({ audit }) =>
  audit.failed_at && h("p.notice", { role: "alert" }, icon("warning"), `This game's log is damaged at event ${audit.failed_at}. Only the events before that are shown.`);

const passed = ({ events, scope }) =>
  h("p.verdict", { "data-verdict": "tick" }, icon("tick"),
    h("span", {}, h("b", {}, "Passed. "), scope.join(" ") || `All ${counted(events, "event")} were re-derived from the rules, and their hash chain is whole.`));

const failed = ({ events, failed_at: failedAt }) =>
  h("p.verdict", { "data-verdict": "cross" }, icon("cross"),
    h("span", {}, h("b", {}, `Failed at event ${failedAt}. `), `The ${counted(events, "event")} before it passed. The server's owner can see why with `, h("code", {}, "gamestore audit"), "."));

export const auditResult = ({ audit, game }) => [
  audit.failed_at ? failed(audit) : passed(audit),
  h("dl.facts", {}, fact("Commitment", game.commitment), fact("Receipt", audit.receipt)),
  audit.receipt && h("p.muted", {}, "To check it for yourself, give the game's log to ", h("code", {}, "gamestore audit --log"), "."),
];
