import { icon } from "../common/art.js";
import { h, update } from "../common/dom.js";
import { capitalised } from "../common/words.js";
import { stageName, stageWord } from "./stages.js";

export const TIMELINE_KEYS = [["← →", "A turn back or on; from an open choice, that seat's last or next one"], ["Home, End", "The deal, the last turn"], ["Space", "Play or pause"]];

export function timeline(replay, { go, step, toggle, nextMistake }) {
  const [last, word] = [replay.turns.length - 1, stageWord(replay)];
  const button = (picture, label, key, onclick) =>
    h("button.round", { onclick, "aria-label": label, title: label, "aria-keyshortcuts": key }, icon(picture));
  const play = h("button.round.primary", { onclick: toggle, "aria-keyshortcuts": "Space" });
  const slider = h("input", { type: "range", min: 0, max: last, "aria-label": capitalised(word), "data-shares-keys": true, oninput: () => go(slider.valueAsNumber) });
  const arrows = [button("back", `Previous ${word}`, "ArrowLeft", () => step(-1)), button("forward", `Next ${word}`, "ArrowRight", () => step(1))];
  const mistake = h("button.next-mistake", { onclick: nextMistake, "aria-keyshortcuts": "M", title: "Next mistake (M)" }, "Next mistake");
  const element = h("div.panel.timeline", { role: "group", "aria-label": "Timeline" },
    h("span.buttons", {},
      button("first", replay.kind.reported ? "Go to the start" : "Go to the deal", "Home", () => go(0)),
      arrows[0],
      play,
      arrows[1],
      button("last", `Go to the last ${word}`, "End", () => go(last))),
    slider,
    mistake);

  function show({ turn, isPlaying, opened, review }) {
    // While a choice is tried again, the arrow keys go from move to move, as they do in a game.
    ["ArrowLeft", "ArrowRight"].forEach((key, index) => arrows[index].setAttribute("aria-keyshortcuts", opened?.move === null ? "" : key));
    mistake.hidden = !review.mistakes.length;
    slider.value = turn;
    slider.setAttribute("aria-valuetext", stageName(replay, turn));
    play.setAttribute("aria-label", isPlaying ? "Pause" : "Play");
    update(play, icon(isPlaying ? "pause" : "play"));
  }

  return { element, show };
}
