// The Take5 table: the seats and what they played, the four rows, and a hand.
import { icon } from "../common/art.js";
import { h, times } from "../common/dom.js";
import { seatMark } from "../common/shell.js";
import { counted } from "../common/words.js";
import { cardBack, gain, moveButton, score, seatName } from "./parts.js";
import { take5Card, take5Chip } from "./take5-cards.js";
import { isDrafting, openHands, othersHands, pool } from "./take5-draft.js";
import { dealtHand, hand, prospectOf, prospectText } from "./take5-hand.js";
import { caption, deed, misfit, news, tip, told } from "./take5-words.js";

const lastPlayed = (view) => view.reveals.at(-1)?.cards ?? [];

function playedCard({ kind, view, seat, taking }, number) {
  const last = lastPlayed(view)[number - 1];
  if (view.unplaced.includes(last) && last !== taking?.card) return take5Card(kind.legend, last);
  const chosen = number === seat ? view.choice : view.choices?.[number - 1];
  if (chosen) return take5Card(kind.legend, chosen);
  if (view.chosen[number - 1]) return cardBack({ "aria-label": "has chosen" }, icon("tick"));
  return last && h("span.trace", { role: "img", "aria-label": `last played ${last}` }, last);
}

function seatAtTable(scene, points, number) {
  const { step, taking, seat, waiting } = scene;
  const placed = step?.type === "card_placed" && step.data.seat === number ? step.data : null;
  return h("li.seat", { "data-own": number === seat, "data-active": Boolean(placed), "data-waiting": waiting.includes(number) },
    h("span.slot", { "data-anchor": `seat-${number}` }, playedCard(scene, number) || null, placed?.heads > 0 && !taking && gain(placed.heads)),
    seatName(scene, number),
    score(scene, number, points, icon("bull")));
}

function row(scene, cards, number) {
  const { kind: { legend }, view, selected, question, taking } = scene;
  const prospect = question?.ask === "row" ? null : prospectOf(view, selected);
  const isTarget = prospect?.row === number;
  const isTaken = taking?.row === number;
  const heads = view.row_heads[number - 1];
  const incoming = (isTaken && take5Card(legend, taking.card)) ||
    (isTarget && take5Card(legend, prospect.card, { "data-ghost": true, "aria-hidden": true }));

  const goesLeft = incoming && (isTaken ? view.professional && taking.card < cards[0] : prospect.left);
  const places = goesLeft ? [null, ...cards] : [...cards, null];

  function slot(index) {
    const owner = lastPlayed(view).indexOf(places[index]) + 1;
    const isLast = index === legend.row_length;
    return h(isLast ? "span.slot.sixth" : "span.slot", {},
      places[index] ? take5Card(legend, places[index]) : (places[index] === null && incoming) || (isLast && icon("bull")),
      owner > 0 && seatMark(owner));
  }

  return h("li.row", { "aria-label": `Row ${number}, ${counted(heads, "head")}`, "data-costly": isTaken || (isTarget && prospect.heads > 0) },
    h("span.row-head", { "aria-hidden": true }, h("small", {}, `row ${number}`), icon("bull"), h("b", {}, heads)),
    times(legend.row_length + 1, slot),
    question?.ask === "row" && moveButton("button.take-row", scene, String(number), String(number),
      h("span", {}, "Take", h("span.unseen", {}, ` row ${number}, ${counted(heads, "head")}`))));
}

function draw(scene) {
  const { view } = scene;
  if (isDrafting(view)) return h("div.draft", {}, pool(scene), openHands(scene, view.open_hands));
  return h("div.take5", { "data-crowded": view.scores.length > 5 },
    h("ol.seats", { "aria-label": "Seats" }, view.scores.map((points, index) => seatAtTable(scene, points, index + 1))),
    h("ol.rows", { "aria-label": "Rows" }, view.rows.map((cards, index) => row(scene, cards, index + 1))),
    hand(scene),
    view.hand && view.open_hands && (view.hand.length > 0 || scene.canPlay) && othersHands(scene));
}

function asking({ view, question, selected }) {
  if (question.ask === "pick") return selected ? `Pick ${selected}?` : "Pick a card";
  if (question.ask === "row") return `Your ${view.unplaced[0]} ${misfit(view)}. Take a row.`;
  const prospect = prospectOf(view, selected);
  return prospect ? `${prospect.card} ${prospectText(prospect, view)}` : "Choose a card";
}

function during(view, before, after) {
  if (view.open_hands) return { ...view, hand: after.hand && view.open_hands[after.seat - 1] };
  const own = after.deal === view.deal ? after : before;
  const unseen = (cards) => cards?.filter((card) => !view.seen.includes(card));
  return { ...view, hand: own.hand && unseen(dealtHand(own, own.seat)), hands: own.hands?.map(unseen) };
}

function beats({ type, data }, view, previous) {
  if (type === "card_placed" && data.taken.length) {
    return [{ ms: 650, view: previous, taking: data }, { ms: 750, sink: `seat-${data.seat}` }];
  }
  return [{ ms: { cards_revealed: 800, card_placed: 420, cards_dealt: 500, turn_ended: view.hand?.length ? 0 : 400 }[type] ?? 0 }];
}

export const take5 = {
  draw,
  told,
  caption,
  news,
  deed,
  during,
  beats,
  asking,
  waiting: (names, { view }) => (view.unplaced.length ? `${names} is picking a row, as ${view.unplaced[0]} ${misfit(view)}` : `Waiting for ${names}`),
  progress: (view) => `Deal ${view.deal}`,
  answerName: (ask, answer, legend) => (ask === "row" ? `row ${answer}` : take5Chip(answer, legend)),
  cardName: take5Chip,
  cardPoints: (card, legend) => legend.heads[card],
  cover: (legend) => [23, 55, 10].map((number) => take5Card(legend, number)),
  tip,
  unit: "head",
  keys: [["← →", "Look at a card, and where it would go"], ["Enter", "Play it"], ["1 to 4", "Take that row, when asked"]],
};
