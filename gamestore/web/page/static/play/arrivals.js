// Before the first deal: who has come, and what the server has committed to.
import { icon } from "../common/art.js";
import { copyButton } from "../common/copying.js";
import { h } from "../common/dom.js";
import { liveLink } from "../common/invites.js";
import { linksOf } from "../common/memory.js";
import { randomHex } from "../common/random.js";
import { player, seatMark } from "../common/shell.js";

const WORD_BYTES = 16;

const isSeeded = (game) => game.labels.includes("seeded");

/** A seed is meant to give the same deals every time, and a word would change them. */
export const wordFor = (game) => (isSeeded(game) ? "" : randomHex(WORD_BYTES));

export function arrivals(game) {
  const { invites } = linksOf(game.id);

  function guest(name, seat) {
    const isAway = game.waiting_for.includes(seat);
    return h("li", {},
      seatMark(seat),
      player(name),
      isAway && invites[seat] && copyButton("Copy link", () => liveLink(game.id, seat), `Copy the link of seat ${seat}`),
      isAway ? h("span.away", {}, "not here yet") : h("span.ready", {}, icon("tick"), "ready"));
  }

  return h("div.arrivals", {},
    icon("bull"),
    h("h2", {}, "The cards are dealt when everyone has come"),
    h("ol", {}, game.names.map((name, index) => guest(name, index + 1))),
    h("p", {}, "The server has committed to its secret.", !isSeeded(game) && " Each player stirs a random word into the shuffle."),
    h("code", {}, game.commitment));
}
