// The game in words. Screen readers follow it, and so can anyone who looked away.
import { h } from "../common/dom.js";

const MOST_ENTRIES = 400;
const NEAR_THE_END = 60;

export function narration(board, kind) {
  const element = h("div.narration", { role: "log", "aria-live": "polite", "aria-label": "Narration", tabindex: 0, "data-text": board.isText });

  // Keeps the newest line in sight when a phone is turned.
  new ResizeObserver(() => (element.scrollTop = element.scrollHeight)).observe(element);

  function tell(steps, game) {
    const entries = steps
      .map((step) => h("p", { "data-step": step.type }, board.told(step, { kind, game })))
      .filter((entry) => entry.hasChildNodes());
    if (!entries.length) return;
    const isFollowing = element.scrollHeight - element.scrollTop - element.clientHeight < NEAR_THE_END;
    element.append(...entries);
    [...element.children].slice(0, -MOST_ENTRIES).forEach((entry) => entry.remove());
    if (isFollowing) element.scrollTop = element.scrollHeight;
  }

  return { element, tell };
}
