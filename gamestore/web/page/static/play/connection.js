// The WebSocket. It comes back by itself, asks for what it missed, and sends again a move that was not acknowledged.
import { DRAWN_KINDS } from "../boards/boards.js";
import { PASSING, Refusal, socketAddress } from "../common/api.js";
import { withChoices, withWholeViews } from "./changes.js";
import { heartbeat } from "./heartbeat.js";
import { outbox } from "./outbox.js";

const FIRST_DELAY_MS = 250;
const LONGEST_DELAY_MS = 5000;
const GREETING_MS = 12000;
const WAKING_MS = 3000;

/** `on` has `state`, `advice`, `accepted`, `refused` (a hint, or the move that it is given), `failed` (for good) and `online`. */
export function connect(id, token, on) {
  const address = socketAddress(`/games/${id}`);
  const unsent = outbox(id, token);
  const pulse = heartbeat({ ping: () => send({ type: "ping" }), dead: lost });
  let socket = null;
  let latest = null;
  let failures = 0;
  let isOver = false;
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
    if (isOver) return;
    on.online(false);
    const delay = Math.min(FIRST_DELAY_MS * 2 ** failures++, LONGEST_DELAY_MS);
    retry = setTimeout(open, delay * (0.5 + Math.random() / 2));
  }

  /** Takes out of the outbox the move that a reply is about, if it is about one. */
  function settled({ question }) {
    const move = unsent.peek();
    if (move?.question !== question) return null;
    unsent.clear();
    return move;
  }

  function refused(message) {
    if (PASSING.includes(message.reason) && (!message.question || unsent.peek())) return lost();
    if (message.question) return on.refused(message, settled(message));
    isOver = true;
    hangUp();
    unsent.clear();
    on.failed(new Refusal(message));
  }

  function changed(state) {
    latest = state;
    isOver = state.game.status !== "playing";
    on.state(state);
    on.online(true);
  }

  function receive(message) {
    pulse.heard();
    if (message.type === "refused") return refused(message);
    if (message.type === "accepted") on.accepted(settled(message));
    if (message.type === "advice") on.advice(message);
    if (message.type === "state") changed(withWholeViews(message));
    if (message.type === "chosen") changed(withChoices(latest, message));
    if (isOver) pulse.stop();
    if (!unsent.peek()) failures = 0;
  }

  const hello = () => ({ type: "hello", token, after: latest?.seq ?? 0, recent: true, changes: true, draws: DRAWN_KINDS });

  function open() {
    hangUp();
    pulse.expectReply(GREETING_MS);
    socket = new WebSocket(address);
    socket.onopen = () => send(hello()) && unsent.peek() && send(unsent.peek());
    socket.onmessage = ({ data }) => receive(JSON.parse(data));
    socket.onclose = lost;
  }

  function wake() {
    if (isOver || document.hidden) return;
    if (socket) pulse.check(WAKING_MS);
    else open();
  }

  addEventListener("online", () => isOver || open());
  addEventListener("pageshow", wake);
  document.addEventListener("visibilitychange", wake);
  open();

  return {
    move(question, answer, word = "") {
      unsent.put({ type: "move", question, answer, word });
      ask(unsent.peek());
    },
    hint: (question) => ask({ type: "hint", question }),
    unsent: unsent.peek,
  };
}
