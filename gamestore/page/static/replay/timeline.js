import { icon } from "../common/art.js";
import { h, update } from "../common/dom.js";

export const TIMELINE_KEYS = [["← →", "A turn back or on"], ["Home, End", "The deal, the last turn"], ["Space", "Play or pause"]];

export const turnName = (turn) => (turn ? `Turn ${turn}` : "The deal");

export function timeline(last, { go, step, toggle }) {
  const button = (picture, label, key, onclick) =>
    h("button.round", { onclick, "aria-label": label, title: label, "aria-keyshortcuts": key }, icon(picture));
  const play = h("button.round.primary", { onclick: toggle, "aria-keyshortcuts": "Space" });
  const slider = h("input", { type: "range", min: 0, max: last, "aria-label": "Turn", oninput: () => go(slider.valueAsNumber) });
  const element = h("div.panel.timeline", { role: "group", "aria-label": "Timeline" },
    h("span.buttons", {},
      button("first", "Go to the deal", "Home", () => go(0)),
      button("back", "Previous turn", "ArrowLeft", () => step(-1)),
      play,
      button("forward", "Next turn", "ArrowRight", () => step(1)),
      button("last", "Go to the last turn", "End", () => go(last))),
    slider);

  function show(turn, isPlaying) {
    slider.value = turn;
    slider.setAttribute("aria-valuetext", turnName(turn));
    play.setAttribute("aria-label", isPlaying ? "Pause" : "Play");
    update(play, icon(isPlaying ? "pause" : "play"));
  }

  return { element, show };
}
