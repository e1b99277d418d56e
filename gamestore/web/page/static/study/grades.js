// How a move's grade is said and marked. The server decides it.
import { icon } from "../common/art.js";
import { h } from "../common/dom.js";
import { capitalised } from "../common/words.js";

export const MARKS = { inaccuracy: "?!", mistake: "?", blunder: "??" };
export const MAKERS = { timer: "The timer's move", "stand-in": "A stand-in's move", parent: "Played before the fork" };

export const tenths = (number) => number.toFixed(1);
export const worstFirst = (choices) => choices.toSorted((a, b) => b.loss - a.loss);

/** A chance that is neither nothing nor a certainty is never rounded to one. */
export const percent = (chance) => `${chance > 0 && chance < 1 ? Math.min(Math.max(Math.round(chance * 100), 1), 99) : chance * 100}%`;

export const gradeMark = (grade) =>
  h("span.grade", { "data-grade": grade, role: "img", "aria-label": grade, title: capitalised(grade) }, MARKS[grade] ?? icon("tick"));

export const namer = (board, { legend }, { ask }) => (answer) => board.answerName(ask, answer, legend);

export function judgement({ best }, { move, grade, loss }, named) {
  if (grade === "best") return move === best ? ["Best"] : ["As good as ", named(best)];
  return [`${capitalised(grade)}: `, named(best), ` was better by ${tenths(loss)}`];
}
