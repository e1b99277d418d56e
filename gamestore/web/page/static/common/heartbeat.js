// A phone that sleeps or changes networks leaves a socket that looks open and never answers.
// A page cannot see the WebSocket's own pings, so it asks for a sign of life itself.

const QUIET_MS = 5000;
const PATIENCE_MS = 8000;

export function heartbeat({ ping, dead }) {
  let quiet = null;
  let deadline = null;

  function stop() {
    clearTimeout(quiet);
    clearTimeout(deadline);
    deadline = null;
  }

  /** An earlier wait is never made longer. */
  function expectReply(ms = PATIENCE_MS) {
    deadline ??= setTimeout(dead, ms);
  }

  function check(ms) {
    ping();
    expectReply(ms);
  }

  function heard() {
    stop();
    quiet = setTimeout(check, QUIET_MS);
  }

  return { heard, check, expectReply, stop };
}
