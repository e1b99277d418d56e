// Steps arrive all at once, and are shown one after another.
import { isStill } from "./motion.js";

// However much is waiting, it is shown within this time.
const LONGEST_WAIT_MS = 4000;

/** The frames of some steps, between two of the viewer's own views. A frame without a view is only told. */
export function framesOf(board, steps, before, after) {
  let previous = before;
  return steps.flatMap((step) => {
    if (!step.view) return [{ step, ms: 0 }];
    const view = board.during(step.view, before, after);
    const beats = board.beats(step, view, previous);
    previous = view;
    return beats.map((beat, index) => ({ step, view, goesOn: index > 0, ...beat }));
  });
}

const stepsBegun = (frames) => frames.filter(({ step, goesOn }) => step && !goesOn).map(({ step }) => step);

export function playback({ draw, tell = () => {} }) {
  let queue = [];
  let timer = null;
  let pace = 1;

  function stop() {
    clearTimeout(timer);
    timer = null;
    return queue.splice(0);
  }

  function skip() {
    const frames = stop();
    const last = frames.findLast((frame) => frame.view);
    tell(stepsBegun(frames));
    if (last) draw({ ...last, ms: 0, isSudden: true });
  }

  function next() {
    timer = null;
    if (isStill() || !queue.length) return skip();
    const frame = queue.shift();
    const ms = frame.ms * pace;
    tell(stepsBegun([frame]));
    if (frame.view) draw({ ...frame, ms });
    // A frame of no length must never be seen, and even a timer of none can wait for a second.
    if (queue.length && ms) timer = setTimeout(next, ms);
    else if (queue.length) next();
  }

  function add(frames, { atOnce, withinMs = Infinity } = {}) {
    queue = queue.concat(frames);
    pace = Math.min(1, Math.min(withinMs, LONGEST_WAIT_MS) / queue.reduce((sum, frame) => sum + frame.ms, 1));
    if (atOnce) skip();
    else if (timer === null) next();
  }

  return { add, skip, stop };
}
