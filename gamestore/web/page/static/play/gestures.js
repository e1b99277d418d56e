// One gesture does one thing. By a double click's second half, the first may have changed what is under the pointer.
import { isUsing } from "../common/keys.js";

const ACTS = "[data-choice], .tools button, dialog button, .company button, .next-game button";
const ONLY_SHOWS = ":is(.hand-card, .pool-card):not([data-selected])";
// Not every phone counts taps as a mouse counts clicks.
const DOUBLE_TAP_MS = 450;
const DOUBLE_TAP_PX = 32;

const isDoubleTap = (first, second) =>
  second.timeStamp - first.timeStamp < DOUBLE_TAP_MS && Math.hypot(second.x - first.x, second.y - first.y) < DOUBLE_TAP_PX;

const repeats = (first, second) => (isUsing("touch") ? isDoubleTap(first, second) : second.detail > 1);

const acts = ({ target }) => target.closest(ACTS) && !(isUsing("touch") && target.closest(ONLY_SHOWS));

export function ignoreRepeatedClicks() {
  let acted = null;
  addEventListener("click", (click) => {
    if (acted && repeats(acted, click)) {
      click.preventDefault();
      click.stopPropagation();
    } else {
      acted = acts(click) ? click : null;
    }
  }, true);
}
