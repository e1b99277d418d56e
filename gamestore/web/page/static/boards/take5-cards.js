import { icon } from "../common/art.js";
import { h, times } from "../common/dom.js";
import { counted } from "../common/words.js";

export const cardLabel = (legend, number) => `${number}, ${counted(legend.heads[number], "head")}`;

export function take5Card(legend, number, attributes = { "data-card": number }) {
  const heads = legend.heads[number];
  return h("span.card.bull-card", { role: "img", "aria-label": cardLabel(legend, number), "data-heads": heads, ...attributes },
    h("span.pips", {}, times(heads, () => icon("bull"))),
    icon("bull"),
    h(number > 99 ? "b.long" : "b", {}, number));
}

export const take5Chip = (number, legend) => h("span.chip", { "data-heads": legend.heads[number] }, number);
