// A seat's own cards, each with where it would go on the present board.
import { icon } from "../common/art.js";
import { h } from "../common/dom.js";
import { isUsing } from "../common/keys.js";
import { counted } from "../common/words.js";
import { seatName } from "./parts.js";
import { cardLabel, take5Card, take5Chip } from "./take5-cards.js";

export const prospectOf = (view, card) => view.prospects?.find((prospect) => prospect.card === Number(card));

export function prospectText({ row, heads, too_low: tooLow }) {
  if (row === null) return `is too low, and takes at least ${counted(heads, "head")}`;
  if (tooLow) return `is too low, and takes row ${row}: ${counted(heads, "head")}`;
  return heads ? `would take row ${row}: ${counted(heads, "head")}` : `would go on row ${row}`;
}

function prospectTag(prospect) {
  if (!prospect) return h("span.prospect");
  const { row, heads, too_low: tooLow } = prospect;
  return h("span.prospect", {},
    heads > 0 && h("span.cost", {}, icon("bull"), heads, row === null && "+"),
    tooLow ? "too low" : `row ${row}`);
}

function handCard(scene, number) {
  const { kind, view, question, selected, select, answer } = scene;
  const move = String(number);
  const prospect = prospectOf(view, number);
  const isOpen = question?.ask === "card";
  // A finger cannot hover, so its first tap shows where the card would go.
  const onclick = () => (isOpen && (selected === move || !isUsing("touch")) ? answer(move) : select(move));
  return h("button.hand-card", {
    onclick,
    onfocus: () => isUsing("keyboard") && select(move),
    onpointerenter: (event) => event.pointerType === "mouse" && select(move),
    "data-choice": move,
    "data-selected": Boolean(prospect) && selected === move,
    "aria-disabled": !isOpen,
    "aria-label": [cardLabel(kind.legend, number), prospect && prospectText(prospect)].filter(Boolean).join(", "),
  }, take5Card(kind.legend, number), prospectTag(prospect));
}

const openHands = (scene) =>
  h("ul.open-hands", { "aria-label": "Every hand" },
    scene.view.hands.map((cards, index) =>
      h("li", {}, seatName(scene, index + 1), h("span.chips", {}, cards.map((card) => take5Chip(card, scene.kind.legend))))));

export function hand(scene) {
  const { view } = scene;
  if (view.hand?.length) {
    return h("div.hand", { role: "group", "aria-label": "Hand" }, view.hand.map((number) => handCard(scene, number)));
  }
  return !view.hand && view.hands?.some((cards) => cards.length) && openHands(scene);
}
