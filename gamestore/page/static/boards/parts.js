// What all boards are made of.
import { icon } from "../common/art.js";
import { h } from "../common/dom.js";
import { player, seatMark } from "../common/shell.js";

/** It stays in place, and keeps the focus, when its move is not on offer. */
export function moveButton(selector, { question, answer }, move, key, ...content) {
  const isOpen = Boolean(question?.moves.includes(move));
  const onclick = () => isOpen && answer(move);
  return h(selector, { onclick, "data-choice": move, "aria-disabled": !isOpen, "aria-keyshortcuts": isOpen && key }, content);
}

export const seatName = ({ game, seat }, number) =>
  h("span.seat-name", {}, seatMark(number), player(game.names[number - 1]), number === seat && h("span.unseen", {}, " (you)"));

export const score = (scene, seat, points, picture) =>
  h("span.score", {},
    scene.winners?.includes(seat) && h("span.crown", { role: "img", "aria-label": "winner" }, icon("crown")),
    picture,
    h("b", {}, points),
    h("span.unseen", {}, " points"));

export const gain = (points) => h("span.gain", { "aria-hidden": true }, `+${points}`);

export const cardBack = (attributes, ...content) => h("span.card.back", { role: "img", ...attributes }, content);
