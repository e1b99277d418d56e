// What only the host's link can do.
import { post } from "../common/api.js";
import { confirmed } from "../common/dialogs.js";
import { fill, h } from "../common/dom.js";
import { seatRow, watchRow } from "../common/invites.js";
import { linksOf, remember } from "../common/memory.js";
import { panel } from "../common/shell.js";
import { isBot } from "../common/words.js";

export function hostPanel(game, token) {
  const links = linksOf(game.id);
  const list = h("ul.links");
  const problem = h("p.problem", { role: "alert" });
  const reporting = (action) => () => action().then(() => fill(problem), (error) => fill(problem, error.message));

  async function reissue(seat) {
    const warning = `The link that ${game.names[seat - 1]} has now will stop working.`;
    if (!(await confirmed("Give this seat a new link?", warning, "Replace the link"))) return;
    links.invites[seat] = (await post(`/games/${game.id}/seats/${seat}/invite`, token)).link;
    remember(game.id, { invites: links.invites });
    drawLinks();
    list.querySelector(`[aria-label="Link of seat ${seat}"]`).focus();
  }

  async function abandon() {
    const warning = "It ends for everyone, with no result, and all its cards are shown.";
    if (await confirmed("Abandon this game?", warning, "Abandon it")) await post(`/games/${game.id}/abandon`, token);
  }

  function drawLinks() {
    const row = (name, seat) =>
      seatRow(seat, name, links.invites[seat], h("button", { onclick: reporting(() => reissue(seat)) }, "New link"));
    fill(list, game.seats.map((name, index) => !isBot(name) && row(name, index + 1)), watchRow(links));
  }

  drawLinks();
  return panel("Host", list, problem, h("button.danger", { onclick: reporting(abandon) }, "Abandon the game"));
}
