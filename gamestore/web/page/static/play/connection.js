// A game's WebSocket. After a loss it asks for what it missed, and sends again a move that was not acknowledged.
import { DRAWN_KINDS } from "../boards/boards.js";
import { PASSING, Refusal } from "../common/api.js";
import { reconnectingSocket } from "../common/socket.js";
import { withChoices, withWholeViews } from "./changes.js";
import { outbox } from "./outbox.js";

/** `on` has `state`, `advice`, `accepted`, `refused` (a hint, or the move that it is given), `failed` (for good) and `online`. */
export function connect(id, token, on) {
  const unsent = outbox(id, token);
  let latest = null;
  const hello = () => ({ type: "hello", token, after: latest?.seq ?? 0, recent: true, changes: true, draws: DRAWN_KINDS });
  const socket = reconnectingSocket(`/games/${id}`, {
    greeting: () => [hello(), unsent.peek()].filter(Boolean),
    receive,
    interrupted: () => on.online(false),
    isSettled: () => !unsent.peek(),
    answersPings: true,
  });

  /** Takes out of the outbox the move that a reply is about, if it is about one. */
  function settled({ question }) {
    const move = unsent.peek();
    if (move?.question !== question) return null;
    unsent.clear();
    return move;
  }

  function refused(message) {
    if (PASSING.includes(message.reason) && (!message.question || unsent.peek())) return socket.retryLater();
    if (message.question) return on.refused(message, settled(message));
    socket.close();
    unsent.clear();
    on.failed(new Refusal(message));
  }

  function changed(state) {
    latest = state;
    if (state.game.status !== "playing") socket.retire();
    on.state(state);
    on.online(true);
  }

  function receive(message) {
    if (message.type === "refused") return refused(message);
    if (message.type === "accepted") on.accepted(settled(message));
    if (message.type === "advice") on.advice(message);
    if (message.type === "state") changed(withWholeViews(message));
    if (message.type === "chosen") changed(withChoices(latest, message));
  }

  socket.open();

  return {
    move(question, answer, word = "") {
      unsent.put({ type: "move", question, answer, word });
      socket.ask(unsent.peek());
    },
    hint: (question) => socket.ask({ type: "hint", question }),
    unsent: unsent.peek,
  };
}
