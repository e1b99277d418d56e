// Telling steps with names and drawn cards. A sentence is a list of strings and elements.
import { player } from "../common/shell.js";
import { outcome } from "../common/words.js";

export const named = ({ game }, seat) => player(game.names[seat - 1]);

/** The seat's name, or `you` for the reader's own. */
export const addressed = (scene, seat, you = "You") => (seat === scene.seat ? you : named(scene, seat));

export const separated = (items, by) => items.flatMap((item, index) => (index ? [by, item] : [item]));

export const terminalWords = ({ lines = [] }) => (lines.some(Boolean) ? [lines.filter(Boolean).join("\n")] : []);

const SHARED = {
  word_added: ({ data }, scene) => [named(scene, data.seat), " is ready", data.word && ", and has stirred a random word into the shuffle", "."],
  hint_taken: ({ data }, scene) => [named(scene, data.seat), " takes a hint."],
  timed_out: ({ data }, scene) => [named(scene, data.seat), " ran out of time, so a bot moves for them."],
  stood_in: ({ data }, scene) => ["A bot plays on for ", named(scene, data.seat), ", as ", player(data.by), " asked."],
  came_back: ({ data }, scene) => [named(scene, data.seat), data.from_deal ? " is back, and plays from the next deal." : " is back, and takes over from the bot."],
  game_finished: ({ data }, { game }) => ["Game over. ", outcome({ ...game, status: "finished", winners: data.winners })],
  secret_shown: () => [],
};

const forkMark = ({ type, data }, { game }) =>
  (type === "turn_ended" && data.turn === game.parent?.turn ? [" From here the fork goes its own way."] : []);

/** `sentences` has a function for each of a game's own types of step. */
export const teller = (sentences) => (step, scene) =>
  [...(sentences[step.type] ?? SHARED[step.type] ?? terminalWords)(step, scene), ...forkMark(step, scene)];
