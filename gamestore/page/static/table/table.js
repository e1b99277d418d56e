// A seat, or a spectator's place, at a live game.
import { boardOf } from "../boards/boards.js";
import { get, tableAddress } from "../common/api.js";
import { confirmed } from "../common/dialogs.js";
import { choices, isUsing, listenToKeys } from "../common/keys.js";
import { forgetLink, remember } from "../common/memory.js";
import { framesOf, playback } from "../common/playback.js";
import { showFailure } from "../common/shell.js";
import { connect } from "./connection.js";
import { wordFor } from "./gathering.js";
import { layout } from "./layout.js";

const SETTLING_MS = 300;

export async function openTable(id, token) {
  const { kinds } = await get("/catalogue");
  let table = null;
  const connection = connect(id, token, {
    state(state) {
      table ??= sitDown(kinds.find((kind) => kind.name === state.game.game), state, token, connection);
      table.receive(state);
    },
    advice: (advice) => table.advise(advice),
    refused: (refusal) => table.refuse(refusal),
    online(isOnline) {
      if (table) table.setOnline(isOnline);
      else if (!isOnline) showFailure(new Error("The server does not answer. Still trying…"));
    },
    failed(refusal) {
      if (refusal.reason === "denied") forgetLink(id, token);
      showFailure(refusal);
    },
  });
}

function rememberLink({ game, seat, host }, token) {
  const link = location.origin + tableAddress(game.id, token);
  if (host) remember(game.id, { host: link });
  if (seat) remember(game.id, { invites: { [seat]: link }, seats: [seat] });
}

/** Only the game's own events carry a view, and the first of those is the deal. */
const hasCards = (steps) => steps.some((step) => step.view);

function sitDown(kind, first, token, connection) {
  const board = boardOf(kind);
  const player = playback({ draw: show, tell: (frames) => screen.tell(frames) });
  const screen = layout(kind, board, first, token, { skip: player.skip, hint });
  let latest = null;
  let frame = null;
  let answered = null;
  let selected = null;
  let drawing = [];
  let isDealt = false;

  function openQuestion() {
    const { question } = latest;
    const isOffered = !frame.step && frame.state === latest && question?.ask !== "word";
    return isOffered && question?.id !== answered ? question : null;
  }

  function draw(motion = {}) {
    const { game, seat } = frame.state;
    screen.draw({
      ...frame, kind, game, seat, selected, drawing, answer, select,
      question: openQuestion(),
      waiting: frame.step ? [] : game.waiting_for,
      winners: frame.step ? [] : game.winners,
      canPlay: Boolean(seat) && (game.status === "playing" || Boolean(frame.step)),
      awaitsSecondTap: isUsing("touch") && selected !== null && latest.question?.ask === "card",
    }, motion);
  }

  function show(next) {
    frame = next;
    if (frame.step) selected = null;
    draw(frame.step || frame.isSudden ? frame : { ms: SETTLING_MS });
    if (!frame.step && frame.state.game.status !== "playing") screen.showTop();
    if (openQuestion() && isUsing("keyboard")) keepFocus();
  }

  function keepFocus() {
    const focused = document.activeElement;
    if (focused === document.body || focused.matches('[data-choice][aria-disabled="true"]')) choices()[0]?.focus();
    else if (focused.dataset.choice) select(focused.dataset.choice);
  }

  function select(move) {
    selected = move;
    draw();
  }

  function answer(move) {
    answered = openQuestion().id;
    connection.move(answered, move);
    screen.say(null);
    select(null);
  }

  async function hint() {
    const { id } = openQuestion();
    const cost = "Everyone is told, the log records it, and the game is then not rated.";
    if (!latest.game.labels.includes("hinted") && !(await confirmed("Take a hint?", cost, "Take the hint"))) return;
    if (connection.hint(id)) screen.say("The expert is thinking…");
  }

  async function fetchDrawing(state) {
    const shown = await get(`/games/${state.game.id}`, token).catch(() => null);
    if (!shown || state !== latest) return;
    drawing = shown.lines;
    draw();
  }

  function receive(state) {
    const previous = latest;
    const steps = state.steps.filter((step) => step.seq > (previous?.seq ?? 0));
    latest = state;
    isDealt ||= hasCards(steps) || state.recap.length > 0;
    if (state.question?.id !== previous?.question?.id) screen.say(null);
    screen.startTimer(state.seconds_left);
    const resting = { view: state.view, ms: 0, lines: board.isText ? state.recap : [] };
    const frames = [...framesOf(board, steps, (previous ?? state).view, state.view), resting];
    player.add(frames.map((one) => ({ ...one, state, isDealt })), { atOnce: !previous });
    if (board.isText) fetchDrawing(state);
    if (state.question?.ask === "word" && answered !== state.question.id) {
      answered = state.question.id;
      connection.move(answered, state.question.moves[0], wordFor(state.game));
    }
  }

  function advise({ question, lines, best }) {
    if (question !== latest.question?.id || question === answered) return;
    screen.say(lines.join(" "));
    select(best);
  }

  function refuse({ question, error }) {
    screen.say(error);
    if (question === answered && latest.question?.ask !== "word") answered = null;
    draw();
  }

  rememberLink(first, token);
  listenToKeys();
  return { receive, advise, refuse, setOnline: screen.setOnline };
}
