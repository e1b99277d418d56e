// The review: each choice beside the best one, and each seat's game as a whole.
import { icon } from "../common/art.js";
import { h } from "../common/dom.js";
import { player, seatMark } from "../common/shell.js";
import { dataTable, turnButton } from "./tables.js";

const tenths = (number) => number.toFixed(1);
const signed = (number) => (number > 0 ? "+" : "") + tenths(number);

function verdict({ played, best, loss, stderr, mistake }, named) {
  if (played === best) return ["tick", "Best"];
  if (!Number(tenths(loss))) return ["tick", "As good as ", named(best)];
  return [mistake ? "cross" : "near", mistake ? "Mistake: " : "Close: ", named(best), ` was better by ${tenths(loss)}\u00a0±\u00a0${tenths(stderr)}`];
}

export function verdicts({ kind, game }, board, choices) {
  function line(choice) {
    const named = (answer) => board.answerName(choice.ask, answer, kind.legend);
    const [picture, ...words] = verdict(choice, named);
    return h("li", {},
      h("span.who", {}, seatMark(choice.seat), player(game.names[choice.seat - 1]), h("b", {}, named(choice.played))),
      h("span.verdict", { "data-verdict": picture }, icon(picture), h("span", {}, words)));
  }
  return h("ul.verdicts", { "aria-label": "Verdicts" }, choices.toSorted((a, b) => a.seat - b.seat).map(line));
}

export function reviewSummary(review, go) {
  const mistakesOf = (seat) => review.choices.filter((choice) => choice.seat === seat && choice.mistake);
  const turnsOf = (seat) => [...new Set(mistakesOf(seat).map((choice) => choice.turn))];
  const row = ({ seat, player: name, points, loss, luck }) =>
    h("tr", {},
      h("th", { scope: "row" }, h("span.who", {}, seatMark(seat), player(name))),
      h("td", {}, points),
      h("td", {}, tenths(loss)),
      h("td", {}, luck === null ? "–" : signed(luck)),
      h("td", {}, turnsOf(seat).length ? turnsOf(seat).map((turn) => turnButton(turn, go)) : "none"));
  return [
    dataTable("Review of each seat", ["Seat", "Points", "Lost", "Luck", "Mistakes in turns"], review.seats.map(row)),
    h("p.muted", {}, "Each choice is judged on what that seat could see. “Lost” is what its choices cost beside the best ones."),
  ];
}
