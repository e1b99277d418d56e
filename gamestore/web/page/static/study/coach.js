// One choice in full, beside the position that was faced: its verdict, and every move that was on offer.
import { h } from "../common/dom.js";
import { player, seatMark } from "../common/shell.js";
import { MAKERS, gradeMark, judgement, namer, percent, tenths } from "./grades.js";
import { dataTable } from "../history/tables.js";

export const COACH_KEYS = [["M", "The next mistake"], ["T", "Try the open choice again"], ["Esc", "See what happened"]];

const action = (selector, label, key, onclick) => h(selector, { onclick, "aria-keyshortcuts": key }, label);

function gradedMove({ game }, choice, move, named) {
  const option = choice.options.find((one) => one.move === move);
  const who = h("span.who", {}, seatMark(choice.seat), player(game.names[choice.seat - 1]));
  return [
    h("p.played", {}, move === choice.played ? [MAKERS[choice.made_by] ?? who, ": "] : "You tried ", h("b", {}, named(move))),
    h("p.judgement", { "data-grade": option.grade }, gradeMark(option.grade), h("span", {}, judgement(choice, option, named))),
    h("p.why", {}, option.why),
  ];
}

/** `move` is the one that is looked at, or null while the reader is trying the choice again. */
export function verdict(replay, board, { choice, move }, controls) {
  const asking = [h("p.judgement", {}, "Find a better move"), h("p.why", {}, "Play it on the table, and the expert will grade it.")];
  return [
    h("div", { "aria-live": "polite" }, move === null ? asking : gradedMove(replay, choice, move, namer(board, replay.kind, choice))),
    h("p.buttons", {},
      move === null
        ? action("button", "Give up", "T", () => controls.open(choice))
        : action("button", "Try again", "T", () => controls.tryAgain(choice)),
      move !== null && h("button.to-moves", { onclick: controls.showMoves }, "All moves"),
      action("button", "What happened", "Escape", controls.playOut)),
  ];
}

export function options({ kind }, board, { choice, move }, controls) {
  const named = namer(board, kind, choice);
  const row = (option) =>
    h("tr", { "data-now": option.move === move, onclick: () => controls.lookAt(option.move) },
      h("th", { scope: "row" },
        h("button.option", {}, gradeMark(option.grade), named(option.move), option.move === choice.played && h("small", {}, "played"))),
      h("td", {}, tenths(option.expected)),
      h("td", {}, percent(option.win)),
      h("td", {}, option.grade === "best" ? "–" : tenths(option.loss)));
  return [
    dataTable("Every legal move", ["Move", "Expected", "Wins", "Loss"], choice.options.map(row)),
    h("p.muted", {}, "“Expected” is the score at the end of the deal, and “Wins” the chance in the whole game. “Loss”, by which a move is better or worse, weighs both and the others’ points, so it need not be the gap in “Expected”."),
  ];
}
