// The bar above the cards: what is happening now, and where the game is.
import { capitalised, counted, namesOf, outcome } from "../common/words.js";

const MOST_NAMED = 3;
const HOW_DEALT = ["seeded", "stacked", "forked"];

function awaited({ game, seat }) {
  const others = game.waiting_for.filter((waited) => waited !== seat);
  return others.length > MOST_NAMED ? counted(others.length, "player") : namesOf(others, game.names);
}

/** A question's id ends in what it asks, as `3-card` does. */
export const moveName = (board, { question, answer }, kind) => board.answerName(question.split("-").at(-1), answer, kind.legend);

export function standing(board, scene) {
  const { game, kind, question, unsent, isLate, isOnline } = scene;
  if (game.status !== "playing") return outcome(game);
  if (unsent && !scene.isDealt) return "Taking your seat…";
  if (unsent) return isLate ? ["Not sent yet: ", moveName(board, unsent, kind)] : ["Sending ", moveName(board, unsent, kind), "…"];
  if (question) return board.asking(scene);
  if (!isOnline) return "Not connected";
  return awaited(scene) ? board.waiting(awaited(scene), scene) : "Waiting for the table";
}

export function whereabouts(board, scene) {
  const { game, view, step, seat, question, isDealt, awaitsSecondTap, unsent, isLate } = scene;
  const turn = (view.turn ?? game.turn) + (step?.type === "turn_ended" ? 0 : 1);
  if (unsent && isLate) return "It will be sent by itself";
  if (question && awaitsSecondTap) return question.ask === "pick" ? "Tap the marked card to pick it" : "Tap the raised card to play it";
  return [
    !seat && "Watching",
    isDealt && board.progress(view),
    isDealt && game.status === "playing" && `Turn ${turn}`,
    ...game.labels.filter((label) => HOW_DEALT.includes(label)).map(capitalised),
    question && awaited(scene) && `also waiting for ${awaited(scene)}`,
  ].filter(Boolean).join(" · ");
}
