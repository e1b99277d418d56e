// What a player must not miss. It is worked out from the steps, so it outlasts an animation and a reload.
import { counted } from "../common/words.js";
import { moveName } from "./status.js";

const PERCENT = new Intl.NumberFormat("en-GB", { style: "percent" });
const NOT_MOVES = ["hint_taken", "timed_out"];

/** The steps since this seat last moved for itself. */
function sinceOwnMove(steps, seat) {
  const isOwnMove = ({ type, data, view }, index) =>
    data.seat === seat && !view && !NOT_MOVES.includes(type) && steps[index - 1]?.type !== "timed_out";
  return steps.slice(steps.findLastIndex(isOwnMove) + 1);
}

function timeouts(board, unread, scene) {
  const isOwn = ({ type, data }, index) => type === "timed_out" && data.seat === scene.seat && unread[index + 1]?.type !== "word_added";
  const count = unread.filter(isOwn).length;
  const [move, ...later] = unread.slice(unread.findLastIndex(isOwn) + 1);
  if (!count || !move) return [];
  return [count > 1 ? `Out of time ${count} times. ` : "Out of time. ", "A bot ", board.deed(move, later, scene), " for you. "];
}

export function news(board, steps, scene) {
  const unread = sinceOwnMove(steps, scene.seat);
  return [...timeouts(board, unread, scene), ...board.news(unread, scene, steps)];
}

export function hintText(board, { question, best, ranking }, { kind }) {
  if (best === null) return "There is no hint for this question.";
  const named = (answer) => moveName(board, { question, answer }, kind);
  const [first, second] = ranking;
  const outlook = `about ${counted(first.expected.toFixed(1), board.unit)} more in this deal, and ${PERCENT.format(first.win)} to win`;
  return ["The expert picks ", named(best), `. Expect ${outlook}.`, second && [" Next best: ", named(second.answer), "."]];
}

/** The server's own sentences about a move are written for a terminal. */
export function refusalText(board, { error, reason }, move, { kind }) {
  if (reason === "stale") return move ? ["Your move, ", moveName(board, move, kind), ", came too late. "] : "It is too late for a hint. ";
  return reason === "illegal" ? "That move is not allowed now. " : `${error} `;
}
