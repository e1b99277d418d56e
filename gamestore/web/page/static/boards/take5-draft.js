// The Logic variant: the cards that lie face up, and the hands that everyone saw being picked.
import { icon } from "../common/art.js";
import { h, times } from "../common/dom.js";
import { isUsing } from "../common/keys.js";
import { score, seatName } from "./parts.js";
import { cardLabel, take5Chip } from "./take5-cards.js";

export const isDrafting = (view) => view.pool?.length > 0;

/** A picked card leaves a gap, so that no other card moves under the pointer. */
function place({ kind: { legend }, view, seat, question, selected, advised, unsent, select, answer }, number) {
  const move = String(number);
  if (!view.pool.includes(number)) return h("span.picked", { "aria-hidden": true }, view.open_hands[seat - 1]?.includes(number) && number);
  const isOpen = question?.ask === "pick";
  // The cards are small, so a finger's first tap only marks one.
  return h("button.pool-card", {
    onclick: () => isOpen && (selected === move || !isUsing("touch") ? answer(move) : select(move)),
    "data-choice": move,
    "data-heads": legend.heads[number],
    "data-selected": isOpen && selected === move,
    "data-advised": isOpen && advised === move,
    "data-unsent": unsent?.answer === move,
    "aria-disabled": !isOpen,
    "aria-label": cardLabel(legend, number),
  }, number);
}

export const pool = (scene) =>
  h("div.pool", { role: "group", "aria-label": "Cards that lie face up", "data-many": scene.view.highest_card > 54 },
    times(scene.view.highest_card, (index) => place(scene, index + 1)));

/** The reader's own comes first, since the list may have to scroll. */
export function openHands(scene, hands, seats = hands.map((_, index) => index + 1)) {
  const line = (seat) =>
    h("li", {},
      seatName(scene, seat),
      isDrafting(scene.view) && score(scene, seat, scene.view.scores[seat - 1], icon("bull")),
      h("span.chips", {}, hands[seat - 1].map((card) => take5Chip(card, scene.kind.legend))));
  const ordered = seats.toSorted((a, b) => (b === scene.seat) - (a === scene.seat));
  return h("ul.open-hands", { "aria-label": "Open hands", tabindex: 0 }, ordered.map(line));
}

/** In play there is room for them only over the rows, on request. */
export function othersHands(scene) {
  const hands = scene.view.open_hands;
  const others = hands.map((_, index) => index + 1).filter((seat) => seat !== scene.seat);
  return h("div.known", {},
    h("button", { popovertarget: "known-hands" }, "Others' hands"),
    h("div", { id: "known-hands", popover: "auto" }, openHands(scene, hands, others)));
}
