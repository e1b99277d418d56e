// The WebSocket. It comes back by itself, asks for what it missed, and sends again a move that was not acknowledged.
import { API, Refusal } from "../common/api.js";

const FIRST_DELAY_MS = 250;
const LONGEST_DELAY_MS = 5000;
const PATIENCE_MS = 12000;
const PASSING = ["limit", "unavailable"];

/** `on` has `state`, `advice`, `refused` (one move or hint), `failed` (for good) and `online`. */
export function connect(id, token, on) {
  const address = `${location.origin.replace(/^http/, "ws")}${API}/games/${id}/live`;
  let socket = null;
  let after = 0;
  let unacknowledged = null;
  let failures = 0;
  let isOver = false;
  let retry = null;
  let patience = null;

  function send(message) {
    const isOpen = socket?.readyState === WebSocket.OPEN;
    if (isOpen) socket.send(JSON.stringify(message));
    return isOpen;
  }

  // A phone that changes networks leaves a socket that looks open and never answers.
  function expectReply() {
    clearTimeout(patience);
    patience = setTimeout(lost, PATIENCE_MS);
  }

  function hangUp() {
    clearTimeout(retry);
    clearTimeout(patience);
    if (socket) Object.assign(socket, { onopen: null, onmessage: null, onclose: null }).close();
    socket = null;
  }

  function lost() {
    hangUp();
    if (isOver) return;
    on.online(false);
    const delay = Math.min(FIRST_DELAY_MS * 2 ** failures++, LONGEST_DELAY_MS);
    retry = setTimeout(open, delay * (0.5 + Math.random() / 2));
  }

  function refused(message) {
    if (PASSING.includes(message.reason) && (!message.question || unacknowledged)) return lost();
    if (message.question) return on.refused(message);
    isOver = true;
    on.failed(new Refusal(message));
  }

  function receive(message) {
    const settles = message.type === "accepted" || (message.type === "refused" && !PASSING.includes(message.reason));
    if (settles && message.question === unacknowledged?.question) unacknowledged = null;
    if (!unacknowledged) clearTimeout(patience);
    if (!unacknowledged && message.type !== "refused") failures = 0;
    if (message.type === "refused") refused(message);
    if (message.type === "advice") on.advice(message);
    if (message.type === "state") {
      after = message.seq;
      isOver = message.game.status !== "playing";
      on.online(true);
      on.state(message);
    }
  }

  function open() {
    hangUp();
    expectReply();
    socket = new WebSocket(address);
    socket.onopen = () => send({ type: "hello", token, after }) && unacknowledged && send(unacknowledged);
    socket.onmessage = ({ data }) => receive(JSON.parse(data));
    socket.onclose = lost;
  }

  addEventListener("online", () => isOver || open());
  document.addEventListener("visibilitychange", () => document.hidden || isOver || socket || open());
  open();

  return {
    move(question, answer, word = "") {
      unacknowledged = { type: "move", question, answer, word };
      if (send(unacknowledged)) expectReply();
    },
    hint: (question) => send({ type: "hint", question }),
  };
}
