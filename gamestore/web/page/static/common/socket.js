// A WebSocket that comes back by itself, after a lost connection, a silent one, or a phone's sleep.
import { serverAnswered, socketAddress } from "./api.js";
import { heartbeat } from "./heartbeat.js";

const FIRST_DELAY_MS = 250;
const LONGEST_DELAY_MS = 5000;
const GREETING_MS = 12000;
const WAKING_MS = 3000;

/**
 * `greeting` gives the messages to send first on each connection, and `interrupted` hears of each loss.
 * The delay before a new connection grows until a message comes while `isSettled`.
 * A server that `answersPings` is asked for a sign of life. Any other must speak unasked.
 */
export function reconnectingSocket(path, { greeting, receive, interrupted, isSettled = () => true, answersPings = false }) {
  const pulse = heartbeat({ ping: () => answersPings && send({ type: "ping" }), dead: lost });
  let socket = null;
  let failures = 0;
  let isWanted = false;
  let retry = null;

  function send(message) {
    const isOpen = socket?.readyState === WebSocket.OPEN;
    if (isOpen) socket.send(JSON.stringify(message));
    return isOpen;
  }

  function ask(message) {
    const isSent = send(message);
    if (isSent) pulse.expectReply();
    return isSent;
  }

  function hangUp() {
    clearTimeout(retry);
    pulse.stop();
    if (socket) Object.assign(socket, { onopen: null, onmessage: null, onclose: null }).close();
    socket = null;
  }

  function lost() {
    hangUp();
    if (!isWanted) return;
    interrupted();
    const delay = Math.min(FIRST_DELAY_MS * 2 ** failures++, LONGEST_DELAY_MS);
    retry = setTimeout(open, delay * (0.5 + Math.random() / 2));
  }

  function heard({ data }) {
    if (isWanted) pulse.heard();
    serverAnswered();
    receive(JSON.parse(data));
    if (socket && isSettled()) failures = 0;
  }

  function open() {
    hangUp();
    isWanted = true;
    pulse.expectReply(GREETING_MS);
    socket = new WebSocket(socketAddress(path));
    Object.assign(socket, { onopen: () => greeting().forEach(send), onmessage: heard, onclose: lost });
  }

  /** Keeps the present connection, for any reply still on its way, and makes no other. */
  function retire() {
    isWanted = false;
    pulse.stop();
  }

  function close() {
    retire();
    hangUp();
  }

  function wake() {
    if (!isWanted || document.hidden) return;
    if (socket && answersPings) pulse.check(WAKING_MS);
    else open();
  }

  addEventListener("online", () => isWanted && open());
  addEventListener("pageshow", ({ persisted }) => persisted && wake());
  document.addEventListener("visibilitychange", wake);

  return { open, ask, retryLater: lost, retire, close };
}
