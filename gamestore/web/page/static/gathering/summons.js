// Someone who is reading a game's replay hears that their table wants another game.
import { gatheringAddress } from "../common/api.js";
import { h, update } from "../common/dom.js";
import { connectToGathering } from "./connection.js";

export function summons(id, gameId) {
  const element = h("div.summons", { role: "status", hidden: true });
  const connection = connectToGathering(id, { table: draw, online: () => null, failed: () => element.remove() });
  const goBack = () => location.assign(gatheringAddress(id));

  function draw(table) {
    const isOffered = table.seats.some((seat) => seat.ready);
    const hasBegun = table.status === "playing" && table.games.at(-1) !== gameId;
    element.hidden = table.you === null || !(isOffered || hasBegun);
    update(element, isOffered
      ? h("button.primary", { onclick: () => connection.rematch().then(goBack, goBack) }, h("span", {}, "Your table waits. Play again"))
      : h("button.primary", { onclick: goBack }, h("span", {}, "A game has begun. Go to the table")));
  }

  connection.follow();
  return element;
}
