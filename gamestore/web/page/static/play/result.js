import { exportAddress, replayAddress } from "../common/api.js";
import { icon } from "../common/art.js";
import { h } from "../common/dom.js";
import { receiptButton } from "../common/receipts.js";
import { player } from "../common/shell.js";
import { counted, ordinal, outcome } from "../common/words.js";

export function result(board, { game, seat: own, receipt }, hasRematch, again) {
  const order = game.best === "most" ? -1 : 1;
  const ranking = game.scores.map((points, index) => ({ points, seat: index + 1 })).sort((a, b) => order * (a.points - b.points));
  const placeOf = (points) => ranking.findIndex((other) => other.points === points) + 1;
  const standing = ({ points, seat }) =>
    h("li", { "data-winner": game.winners.includes(seat) },
      h("span.place", {}, ordinal(placeOf(points))), player(game.names[seat - 1]), game.winners.includes(seat) && icon("crown"), h("b", {}, counted(points, board.unit)));
  const isOwnWin = game.winners.length === 1 && game.winners[0] === own;
  return h("section.panel.result", { "aria-label": "Result" },
    h("div", {},
      h("h2", {}, isOwnWin ? "You win!" : outcome(game)),
      h("p.muted", {}, game.status === "finished" ? `The ${game.best} points win.` : "It has no result."),
      h("p.buttons", {},
        again,
        h(hasRematch || again ? "a.button" : "a.button.primary", { href: replayAddress(game.id) + (own ? `?as=${own}` : "") }, "Replay and review"),
        h("a.button", { href: exportAddress(game.id, "scores"), download: "" }, "Score file"),
        receiptButton(game.id, receipt),
        !hasRematch && h("a.button", { href: "/" }, "New game"))),
    h("ol", {}, ranking.map(standing)));
}
