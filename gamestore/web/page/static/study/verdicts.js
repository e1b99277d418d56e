// The review in lists: the worst moves, a turn's choices, and each seat's game as a whole.
import { PASSING } from "../common/api.js";
import { h } from "../common/dom.js";
import { player, seatMark } from "../common/shell.js";
import { MAKERS, MARKS, gradeMark, judgement, namer, tenths, worstFirst } from "./grades.js";
import { dataTable } from "../history/tables.js";

const WORST_SHOWN = 3;

const signed = (number) => (Number(tenths(number)) ? (number > 0 ? "+" : "−") : "") + tenths(Math.abs(number));
const nameOf = ({ game }, seat) => h("span.who", {}, seatMark(seat), player(game.names[seat - 1]));

/** It does not name the better move, so that the choice can still be tried again. */
function mistakeList(replay, board, mistakes, { seat, opened }, controls) {
  const line = (choice) =>
    h("li", { "data-now": opened?.choice.seq === choice.seq },
      h("button.mistake", { onclick: () => controls.open(choice) },
        gradeMark(choice.grade),
        !seat && nameOf(replay, choice.seat),
        h("span", {}, `${choice.ask === "pick" ? "Before turn" : "Turn"} ${choice.turn}:`),
        namer(board, replay.kind, choice)(choice.played),
        h("b", {}, `loss ${tenths(choice.loss)}`)),
      h("button.quiet", { onclick: () => controls.tryAgain(choice), "aria-label": `Try again: turn ${choice.turn}` }, "Try again"));
  return h("ol.mistakes", {}, mistakes.map(line));
}

function waiting({ failure }, controls) {
  if (!failure) return [h("p.muted", {}, "The expert is going through the choices…"), h("progress", { "aria-label": "Reviewing" })];
  return [
    h("p.muted", { role: "status" }, failure.message),
    PASSING.includes(failure.reason) && h("button", { onclick: controls.retry }, "Retry the review"),
  ];
}

export function worstMoves(replay, board, place, controls) {
  const { review, seat } = place;
  const worst = worstFirst(review.mistakes).slice(0, WORST_SHOWN);
  const found = worst.length ? mistakeList(replay, board, worst, place, controls) : h("p.muted", {}, "No mistakes.");
  return review.isKnown
    ? [h("h2", {}, "Worst moves", seat > 0 && nameOf(replay, seat)), found]
    : [h("h2", {}, "Review"), waiting(review, controls)];
}

/** A few choices have room for words. Many get only their marks, so that the narration stays in view. */
export function verdicts(replay, board, choices, controls) {
  function line(choice) {
    const named = namer(board, replay.kind, choice);
    const words = MAKERS[choice.made_by] ?? judgement(choice, { ...choice, move: choice.played }, named);
    return h("li", {},
      h("button", { onclick: () => controls.open(choice), title: "See the position that was faced" },
        seatMark(choice.seat), h("span.unseen", {}, replay.game.names[choice.seat - 1]),
        named(choice.played), gradeMark(choice.grade), h(choices.length > 2 ? "span.unseen" : "span.words", {}, words)));
  }
  return h("ul.verdicts", { "aria-label": "Verdicts" }, choices.toSorted((a, b) => a.seat - b.seat).map(line));
}

export function reviewSummary(replay, board, place, controls) {
  const { seats, mistakes } = place.review;
  const { parent, turn_seconds: timer } = replay.game;
  const row = ({ seat, points, loss, choices, luck, grades }) =>
    h("tr", { "data-now": seat === place.seat },
      h("th", { scope: "row" }, h("button.option", { onclick: () => controls.lookAs(seat) }, nameOf(replay, seat))),
      h("td", {}, points),
      h("td", {}, choices ? (loss / choices).toFixed(2) : "–"),
      h("td", {}, luck === null ? "–" : signed(luck)),
      Object.keys(MARKS).map((grade) => h("td", {}, grades[grade] ?? 0)));
  return [
    h("h2", {}, "Review"),
    dataTable("Review of each seat", ["Seat", "Points", "Mean loss", "Luck", ...Object.keys(MARKS).map(gradeMark)], seats.map(row)),
    h("p.muted", {},
      "Each choice is judged on what that seat could see. “Mean loss” is for each choice. Added up, losses come to more than good play would have saved. ",
      "?! is an inaccuracy, ? a mistake and ?? a blunder. ",
      "“Luck” compares the points that its moves were expected to bring with the points that they brought. It is positive when it helped.",
      parent?.turn > 0 && ` The moves up to turn ${parent.turn} came before the fork, and count for nobody.`,
      timer && " The timer's moves count for nobody."),
    mistakes.length > WORST_SHOWN && [
      h("h3", {}, "Every mistake, worst first"),
      h("div.scroller", {}, mistakeList(replay, board, worstFirst(mistakes), place, controls)),
    ],
  ];
}
