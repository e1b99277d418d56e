// Match 15 in the page's words.
import { match15Chip } from "./match15-cards.js";
import { addressed, named, teller } from "./sentences.js";

const pair = ({ card, table_card: other }) => [match15Chip(card), " and ", match15Chip(other)];

export const told = teller({
  cards_dealt: () => ["The cards are dealt."],
  card_popped: ({ data, view }, scene) => [`Round ${view.round}: `, named(scene, data.seat), " turns up ", match15Chip(data.card), "."],
  match_made: ({ data }, scene) => [named(scene, data.seat), ` scores ${data.points} with `, pair(data), "."],
  match_missed: ({ data }) => [match15Chip(data.card), data.after_swap ? " has no match either, and is discarded." : " has no match."],
  discard_chosen: ({ data }, scene) => [named(scene, data.seat), " discards it."],
  cards_swapped: ({ data }, scene) => [named(scene, data.seat), " swaps it for ", match15Chip(data.card), "."],
  table_refilled: ({ data }) => [match15Chip(data.card), " joins the table."],
  turn_ended: () => [],
});

/** How the reader's last turn ended, and who has scored since. */
export function news(unread, scene) {
  const round = unread.filter(({ type, data }) => type === "match_made" || (data.after_swap && data.seat === scene.seat));
  const latest = round.filter(({ data }, index) => index === round.findLastIndex((step) => step.data.seat === data.seat));
  const scored = (data) => [addressed(scene, data.seat), ` scored ${data.points}`, (data.seat === scene.seat || latest.length === 1) && [" with ", pair(data)], ". "];
  return (scene.seat ? latest : latest.slice(-1)).map(({ data }) => (data.after_swap ? ["Your ", match15Chip(data.card), " had no match. "] : scored(data)));
}

export const deed = ({ type }) => (type === "swap_chosen" ? "swapped" : "discarded");
