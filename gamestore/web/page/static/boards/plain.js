// Any game can be played and replayed in the words that a terminal gets.
import { h } from "../common/dom.js";
import { cardBack, moveButton } from "./parts.js";
import { terminalWords } from "./sentences.js";

const draw = (scene) =>
  h("div.plain", {},
    h("pre", { tabindex: 0, "aria-label": "The position" }, (scene.drawing ?? []).join("\n")),
    scene.question && [
      h("pre", { tabindex: 0, "aria-label": "The question" }, scene.question.prompt.join("\n").trim()),
      h("p.buttons", {}, scene.question.moves.map((move) => moveButton("button.gold", scene, move, null, move))),
    ]);

export const plain = {
  isText: true,
  draw,
  told: terminalWords,
  caption: () => [],
  news: () => [],
  deed: () => "moved",
  during: (view) => view,
  beats: () => [{ ms: 0 }],
  waiting: (names) => `Waiting for ${names}`,
  asking: () => "Your move",
  progress: () => "",
  answerName: (ask, answer) => answer,
  cardName: (card) => h("span.chip", {}, card),
  cardPoints: () => 0,
  cover: () => [cardBack({}), cardBack({})],
  tip: () => "",
  unit: "point",
  keys: [["← →", "Go from move to move"], ["Enter", "Make the move"]],
};
