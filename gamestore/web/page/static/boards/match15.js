// The Match 15 table: the deck, the four table cards, and each seat's stack and queue.
import { h } from "../common/dom.js";
import { match15Card, match15Chip } from "./match15-cards.js";
import { deed, news, told } from "./match15-words.js";
import { cardBack, gain, moveButton, score, seatName } from "./parts.js";

const BEAT_MS = { cards_dealt: 700, card_popped: 600, match_made: 950, match_missed: 250, cards_swapped: 600, card_enqueued: 300, table_refilled: 420 };
const ANSWERS = { d: "discard", s: "swap" };

const labelled = (selector, label, ...content) =>
  h(selector, { role: "group", "aria-label": label }, content, h("small", { "aria-hidden": true }, label));

const pile = (selector, label, cards) => h(selector, { "aria-label": label }, cards.map((card) => h("li", {}, match15Card(card))));

function seatAtTable(scene, points, number) {
  const { view, step, seat } = scene;
  const hasMatched = step?.type === "match_made" && step.data.seat === number;
  return h("li.seat", { "data-own": number === seat, "data-active": view.playing === number, "aria-current": view.playing === number },
    seatName(scene, number),
    score(scene, number, points),
    h("div.stack", {}, h("small", { "aria-hidden": true }, "top"), pile("ol", "Stack, top first", view.stacks[number - 1].toReversed())),
    h("div.queue", {},
      h("small", { "aria-hidden": true }, h("span", {}, "◂ front"), h("span", {}, "◂ back")),
      pile("ol", "Queue, front first", view.queues[number - 1])),
    hasMatched && gain(step.data.points));
}

const middle = ({ view, step }) =>
  h("div.middle", {},
    labelled("div.deck", "deck", cardBack({ "data-anchor": "deck", "aria-label": `${view.deck_size} cards` }, h("b", {}, view.deck_size))),
    labelled("div.places", "table", h("div", {}, view.table.map((card) => h("span.slot", {}, card && match15Card(card))))),
    labelled("div.held", step?.type === "match_made" ? "match!" : "in hand",
      h("span.slot", { "data-matched": step?.type === "match_made" }, view.held.map(match15Card))));

function moves(scene) {
  const { view, seat, question } = scene;
  return h("p.buttons.moves", {},
    moveButton("button.gold", scene, "d", "D", "Discard", question && match15Chip(view.held[0])),
    moveButton("button.gold", scene, "s", "S", "Swap", question && [" for", match15Chip(view.queues[seat - 1][0])]));
}

const draw = (scene) =>
  h("div.match15", {},
    middle(scene),
    h("ol.seats", { "aria-label": "Seats" }, scene.view.scores.map((points, index) => seatAtTable(scene, points, index + 1))),
    scene.canPlay && moves(scene),
    scene.view.deck && h("p.chips.open-deck", {}, h("small", {}, "deck, front first"), scene.view.deck.map(match15Chip)));

export const match15 = {
  draw,
  told,
  caption: told,
  news,
  deed,
  during: (view, before) => ({ ...view, deck: before.deck }),
  beats: ({ type }) => [{ ms: BEAT_MS[type] ?? 0, source: "deck", sink: "deck" }],
  asking: ({ view }) => ["No match for your ", match15Chip(view.held[0])],
  progress: (view) => `Round ${view.round}`,
  answerName: (ask, answer) => ANSWERS[answer],
  cardName: match15Chip,
  cover: () => ["3R", "12P", "7G", "8O"].map(match15Card),
  tip: () => "A card scores if it makes 15 with one on the table. A swap tries the front of your queue.",
  keys: [["D", "Discard"], ["S", "Swap"]],
};
