// Each colour also has a shape of its own. A letter would not do: 8O looks like eighty.
import { icon } from "../common/art.js";
import { h } from "../common/dom.js";

const COLOURS = { R: "red", G: "green", O: "orange", P: "purple" };

const numberOf = (card) => card.slice(0, -1);
const colourOf = (card) => card.at(-1);
const described = (card) => ({ role: "img", "aria-label": spoken(card), "data-colour": colourOf(card) });

const spoken = (card) => `${COLOURS[colourOf(card)]} ${numberOf(card)}`;

export const match15Card = (card) =>
  h("span.card.suit-card", { ...described(card), "data-card": card },
    h("b", {}, numberOf(card)),
    icon(colourOf(card)),
    h("span.index", {}, numberOf(card), icon(colourOf(card))));

export const match15Chip = (card) => h("span.chip", described(card), numberOf(card), icon(colourOf(card)));
