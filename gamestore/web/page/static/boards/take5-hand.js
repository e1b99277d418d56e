// A seat's own cards, each with where it would go on the present board.
import { icon } from "../common/art.js";
import { h } from "../common/dom.js";
import { isUsing } from "../common/keys.js";
import { counted } from "../common/words.js";
import { cardLabel, take5Card } from "./take5-cards.js";
import { openHands } from "./take5-draft.js";
import { misfit } from "./take5-words.js";

export const prospectOf = (view, card) => view.prospects?.find((prospect) => prospect.card === Number(card));

export function prospectText({ row, heads, too_low: tooLow, left }, view) {
  if (row === null) return `${misfit(view)}: at least ${counted(heads, "head")}`;
  if (tooLow) return `${misfit(view)}: row ${row}, ${counted(heads, "head")}`;
  return heads ? `would take row ${row}: ${counted(heads, "head")}` : `would go ${left ? "left of" : "on"} row ${row}`;
}

/** The ten cards that a seat was dealt, played or not. */
export function dealtHand({ hand: held, choice, reveals }, seat) {
  const cards = [...held, choice, ...reveals.map((reveal) => reveal.cards[seat - 1])];
  return [...new Set(cards.filter(Boolean))].sort((a, b) => a - b);
}

function prospectTag(prospect, view) {
  if (!prospect) return h("span.prospect");
  const { row, heads, too_low: tooLow, left } = prospect;
  return h("span.prospect", {},
    h("span", {}, tooLow ? (view.professional ? "no fit" : "too low") : `${left ? "◂" : ""}row ${row}`),
    heads > 0 && h("span.cost", {}, icon("bull"), heads, row === null && "+"));
}

function handCard(scene, number) {
  const { kind, view, question, upcoming, selected, advised, unsent, select, answer } = scene;
  const move = String(number);
  const prospect = prospectOf(view, number);
  const asked = question ?? upcoming;
  const isOpen = asked?.ask === "card" && asked.moves.includes(move);
  const isUnsent = unsent?.answer === move && unsent.question.endsWith("card");
  // A finger cannot hover, so its first tap shows where the card would go.
  const onclick = () => (isOpen && (selected === move || !isUsing("touch")) ? answer(move) : select(move));
  const look = () => selected !== move && question?.ask !== "row" && select(move);
  return h("button.hand-card", {
    onclick,
    onfocus: () => isUsing("keyboard") && look(),
    onpointerenter: (event) => event.pointerType === "mouse" && look(),
    "data-choice": move,
    "data-selected": selected === move && question?.ask !== "row",
    "data-advised": isOpen && advised === move,
    "data-unsent": isUnsent,
    "aria-disabled": !isOpen,
    "aria-label": [cardLabel(kind.legend, number), prospect && prospectText(prospect, view)].filter(Boolean).join(", "),
  }, take5Card(kind.legend, number), isUnsent ? h("span.prospect", {}, "unsent") : prospectTag(prospect, view));
}

/** A played card leaves a gap, so that no other card moves under the pointer. */
export function hand(scene) {
  const { view, seat, canPlay } = scene;
  const place = (number) => (view.hand.includes(number) ? handCard(scene, number) : h("span.gap", {}, h("span.slot")));
  if (view.hand && (view.hand.length || canPlay)) {
    return h("div.hand", { role: "group", "aria-label": "Hand" }, dealtHand(view, seat).map(place));
  }
  const hands = view.hands ?? view.open_hands;
  return !view.hand && hands?.some((cards) => cards.length) && openHands(scene, hands);
}
