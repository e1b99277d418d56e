// Each colour also has a letter and a shape of its own.
import { icon } from "../common/art.js";
import { h } from "../common/dom.js";

const COLOURS = { R: "red", G: "green", O: "orange", P: "purple" };

export function match15Card(card) {
  const [number, colour] = [card.slice(0, -1), card.at(-1)];
  return h("span.card.suit-card", { role: "img", "aria-label": `${number} ${COLOURS[colour]}`, "data-card": card, "data-colour": colour },
    h("b", {}, number),
    icon(colour),
    h("span.index", {}, h("span", {}, number), h("span", {}, colour)));
}

export const match15Chip = (card) => h("span.chip", { "data-colour": card.at(-1) }, card);
