import { icon } from "../common/art.js";
import { h } from "../common/dom.js";
import { clock } from "../common/words.js";

const URGENT_SECONDS = 10;

export function countdown() {
  const digits = h("span");
  const element = h("span.countdown", { role: "timer", hidden: true, title: "Time left before a bot moves" }, icon("timer"), digits);
  let ticking = null;

  function start(secondsLeft) {
    clearInterval(ticking);
    element.hidden = secondsLeft === null;
    if (element.hidden) return;
    const deadline = Date.now() + secondsLeft * 1000;
    function tick() {
      const seconds = Math.max(Math.ceil((deadline - Date.now()) / 1000), 0);
      digits.textContent = clock(seconds);
      element.toggleAttribute("data-urgent", seconds <= URGENT_SECONDS);
    }
    tick();
    ticking = setInterval(tick, 250);
  }

  return { element, start };
}
