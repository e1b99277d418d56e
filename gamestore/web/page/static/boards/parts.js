// What all boards are made of.
import { icon } from "../common/art.js";
import { h } from "../common/dom.js";
import { player, seatMark } from "../common/shell.js";

/** It stays in place, and keeps the focus, when its move is not on offer. A press during an animation ends that. */
export function moveButton(selector, { question, upcoming, advised, unsent, answer, skip }, move, key, ...content) {
  const isOpen = Boolean(question?.moves.includes(move));
  return h(selector, {
    onclick: () => (isOpen ? answer(move) : upcoming && skip()),
    "data-choice": move,
    "data-advised": isOpen && advised === move,
    "data-unsent": unsent?.answer === move,
    "aria-disabled": !isOpen && !upcoming,
    "aria-keyshortcuts": (isOpen || upcoming) && key,
  }, content);
}

export const seatName = ({ game, seat }, number) =>
  h("span.seat-name", {}, seatMark(number), player(game.names[number - 1]), number === seat && h("span.unseen", {}, " (you)"));

export const score = (scene, seat, points, picture) =>
  h("span.score", {},
    scene.winners?.includes(seat) && h("span.crown", { role: "img", "aria-label": "winner" }, icon("crown")),
    picture,
    h("b", {}, points),
    h("span.unseen", {}, points === 1 ? " point" : " points"));

export const gain = (points) => h("span.gain", { "aria-hidden": true }, `+${points}`);

export const cardBack = (attributes, ...content) => h("span.card.back", { role: "img", ...attributes }, content);
