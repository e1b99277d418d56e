// Before the first deal: who has come, and what the server has committed to.
import { icon } from "../common/art.js";
import { copyButton } from "../common/copying.js";
import { h } from "../common/dom.js";
import { linksOf } from "../common/memory.js";
import { player, seatMark } from "../common/shell.js";

const WORD_BYTES = 16;

const randomWord = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(WORD_BYTES)), (byte) => byte.toString(16).padStart(2, "0")).join("");

const isSeeded = (game) => game.labels.includes("seeded");

/** A seed is meant to give the same deals every time, and a word would change them. */
export const wordFor = (game) => (isSeeded(game) ? "" : randomWord());

export function gathering(game) {
  const { invites } = linksOf(game.id);

  function guest(name, seat) {
    const isAway = game.waiting_for.includes(seat);
    return h("li", {},
      seatMark(seat),
      player(name),
      isAway && invites[seat] && copyButton("Copy link", () => invites[seat], `Copy the link of seat ${seat}`),
      isAway ? h("span.away", {}, "not here yet") : h("span.ready", {}, icon("tick"), "ready"));
  }

  return h("div.gathering", {},
    icon("bull"),
    h("h2", {}, "The cards are dealt when everyone has come"),
    h("ol", {}, game.names.map((name, index) => guest(name, index + 1))),
    h("p", {}, "The server has committed to its secret.", !isSeeded(game) && " Each player stirs a random word into the shuffle."),
    h("code", {}, game.commitment));
}
