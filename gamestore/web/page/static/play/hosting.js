// What only the host can do in a game.
import { post } from "../common/api.js";
import { confirmed } from "../common/dialogs.js";
import { h, update } from "../common/dom.js";
import { liveLinks, seatRow, watchRow } from "../common/invites.js";
import { linksOf, remember } from "../common/memory.js";
import { panel, reportingTo } from "../common/shell.js";
import { isBot } from "../common/words.js";

/** At a gathering, people come back by the table's link, so there are no others to offer. */
export function hostPanel(game, token, isAtGathering) {
  const list = h("ul.links");
  const problem = h("p.problem", { role: "alert" });
  const reporting = reportingTo(problem);

  async function reissue(seat) {
    const warning = `${game.names[seat - 1]} can then play this game only with the new link, on any device.`;
    if (!(await confirmed("Give this seat a new link?", warning, "Replace the link"))) return;
    remember(game.id, { invites: { [seat]: (await post(`/games/${game.id}/seats/${seat}/invite`, token)).link } });
    drawLinks();
    list.querySelector(`[aria-label="Link of seat ${seat}"]`).focus();
  }

  async function abandon() {
    const warning = "It ends for everyone, with no result, and all its cards are shown.";
    if (await confirmed("Abandon this game?", warning, "Abandon it")) await post(`/games/${game.id}/abandon`, token);
  }

  function drawLinks() {
    const links = linksOf(game.id);
    const row = (name, seat) => seatRow(links, seat, name, h("button", { onclick: reporting(() => reissue(seat)) }, "New link"));
    update(list, game.seats.map((name, index) => !isBot(name) && row(name, index + 1)), watchRow(links));
  }

  const checkLinks = () => liveLinks(game.id).then(drawLinks);

  const abandoning = [problem, h("button.danger", { onclick: reporting(abandon) }, "Abandon the game")];
  if (isAtGathering) return panel("Host", abandoning);
  drawLinks();
  checkLinks();
  addEventListener("storage", drawLinks);
  addEventListener("focus", checkLinks);
  return panel("Host", list, abandoning);
}
