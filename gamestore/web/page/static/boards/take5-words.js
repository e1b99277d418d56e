// Take5 in the page's words.
import { h } from "../common/dom.js";
import { counted } from "../common/words.js";
import { addressed, named, separated, teller } from "./sentences.js";
import { take5Chip } from "./take5-cards.js";
import { isDrafting } from "./take5-draft.js";

const chip = ({ kind }, card) => take5Chip(card, kind.legend);
const isTaking = ({ type, data }) => type === "card_placed" && data.taken.length > 0;
const endsDeal = ({ type, view }, { kind }) => type === "turn_ended" && view.reveals.length === kind.legend.hand_size;
const fromLast = (type, steps) => steps.slice(Math.max(steps.findLastIndex((step) => step.type === type), 0));
const lowestFirst = (numbers) => numbers.map((number, index) => ({ number, seat: index + 1 })).sort((a, b) => a.number - b.number);

export const misfit = ({ professional }) => (professional ? "fits nowhere" : "is too low");

/** Under Professional a card that is below the row which it takes was its sixth. */
function cause({ card, taken }, { game: { options: { professional } } }, isPast) {
  const isSixth = card > taken.at(-1) || (professional && card < taken[0]);
  if (!isSixth && professional) return isPast ? "fitted nowhere" : "fits nowhere";
  return `${isPast ? "was" : "is"} ${isSixth ? "the sixth card" : "too low"}`;
}

const standings = (heads, nameOf) =>
  separated(lowestFirst(heads).map(({ number, seat }) => h("span.standing", {}, nameOf(seat), " ", h("b", {}, number))), ", ");

function revealed({ data, view }, scene) {
  const plays = lowestFirst(data.cards).map(({ number, seat }) => [named(scene, seat), " plays ", chip(scene, number)]);
  return [`Turn ${view.turn + 1}: `, separated(plays, ", "), "."];
}

function placed({ data, view }, scene) {
  const { seat, card, row, taken, heads } = data;
  const where = view.rows[row - 1][0] === card ? "at the left of" : "on";
  if (!taken.length) return [named(scene, seat), " puts ", chip(scene, card), ` ${where} row ${row}.`];
  const cards = separated(taken.map((one) => chip(scene, one)), " ");
  return [named(scene, seat), ` takes row ${row}, as `, chip(scene, card), ` ${cause(data, scene)}. ${counted(heads, "head")}: `, cards];
}

export const told = teller({
  draft_opened: ({ data }) => [`Deal ${data.deal}. The cards lie face up.`],
  card_picked: ({ data }, scene) => [named(scene, data.seat), " picks ", chip(scene, data.card), "."],
  cards_dealt: ({ data, view }) => [view.open_hands ? "The last four cards start the rows." : `Deal ${data.deal}.`],
  cards_revealed: revealed,
  card_placed: placed,
  turn_ended: (step, scene) =>
    (endsDeal(step, scene) ? [`Deal ${step.view.deal} is over. Heads in all: `, standings(step.view.scores, (seat) => named(scene, seat)), "."] : []),
});

export function caption(step, scene) {
  if (step.type === "cards_revealed") return ["The cards are turned over."];
  if (isTaking(step)) return [named(scene, step.data.seat), ` takes row ${step.data.row}.`];
  return endsDeal(step, scene) ? [`Deal ${step.view.deal} is over.`] : told(step, scene);
}

/** The reader's own row has its reason, and so has the only row of a turn. */
function rowsTaken(turn, scene) {
  const takings = turn.filter(isTaking).map((step) => step.data);
  const explained = takings.length === 1 ? takings[0] : takings.find(({ seat }) => seat === scene.seat);
  const inFull = ({ seat, row, heads, card }) =>
    [addressed(scene, seat), ` took row ${row} (${counted(heads, "head")}), as `, chip(scene, card), ` ${cause(explained, scene, true)}. `];
  const inBrief = ({ seat, heads }) => [named(scene, seat), ` took ${counted(heads, "head")}. `];
  return [...(explained ? inFull(explained) : []), ...takings.filter((taking) => taking !== explained).map(inBrief)];
}

function dealScores(end, steps, scene) {
  const deal = fromLast("cards_dealt", steps.filter((step) => step.seq < end.seq));
  const before = deal.find((step) => step.view).view.scores;
  const heads = end.view.scores.map((total, index) => total - before[index]);
  return [`Heads in deal ${end.view.deal}: `, standings(heads, (seat) => addressed(scene, seat, "you")), "."];
}

export function news(unread, scene, steps) {
  const turn = fromLast("cards_revealed", unread);
  const end = turn.find((step) => endsDeal(step, scene));
  if (!end || scene.game.status !== "playing") return rowsTaken(turn, scene);
  return [...rowsTaken(turn.filter((step) => step.data.seat === scene.seat), scene), ...dealScores(end, steps, scene)];
}

export function tip(scene) {
  const { choice, unplaced, reveals, professional } = scene.view;
  if (isDrafting(scene.view)) return "Pick ten cards, one at a time. The four that are left start the rows.";
  if (unplaced.length || scene.step) return "The cards are placed lowest first.";
  if (choice) return ["You chose ", chip(scene, choice), ". It stays secret until everyone has chosen."];
  if (reveals.length) return "Nobody took a row in the last turn.";
  return `${professional ? "Rows grow at both ends" : "Cards are placed lowest first"}. Whoever lays a row's sixth card takes the row.`;
}

export function deed({ type, data }, later, scene) {
  if (type === "card_picked") return ["picked ", chip(scene, data.card)];
  if (type === "row_chosen") return `took row ${data.row}`;
  const card = later.find((step) => step.type === "cards_revealed")?.data.cards[scene.seat - 1] ?? scene.view.choice;
  return ["played ", card ? chip(scene, card) : "a card"];
}
