// A seat, or a spectator's place, at a live game: what it shows, and what its player does.
import { boardOf } from "../boards/boards.js";
import { get } from "../common/api.js";
import { confirmed } from "../common/dialogs.js";
import { choices, focusOn, isUsing } from "../common/keys.js";
import { linksOf, remember } from "../common/memory.js";
import { framesOf, playback } from "../common/playback.js";
import { wordFor } from "./arrivals.js";
import { layout } from "./layout.js";
import { hintText, news, refusalText } from "./news.js";

const SETTLING_MS = 300;
const LATE_MS = 1000;
const MOST_STEPS_KEPT = 500;
const ANIMATED_SHARE_OF_CLOCK = 0.2;

/** Only the game's own events carry a view, and the first of those is the deal. */
const hasCards = (steps) => steps.some((step) => step.view);

export function sitDown(kind, first, token, connection, evening) {
  const board = boardOf(kind);
  const player = playback({ draw: show, tell });
  const screen = layout(kind, board, first, token, { skip: player.skip, hint }, evening);
  let [latest, frame] = [null, null];
  let [told, drawing] = [[], []];
  let [answered, selected, advice, refusal] = [null, null, null, null];
  let [isDealt, isOnline, isThinking] = [false, true, false];
  let isLate = Boolean(connection.unsent());
  let lateness = null;

  /** It can be answered even while the steps that led to it are still being shown. */
  function openQuestion() {
    const { question } = latest;
    return question && question.ask !== "word" && question.id !== answered && !connection.unsent() ? question : null;
  }

  const isAtRest = () => !frame.step && frame.state === latest;
  const shownQuestion = () => (isAtRest() ? openQuestion() : null);

  function notice(scene) {
    if (isThinking) return ["The expert is thinking…"];
    if (advice) return [hintText(board, advice, scene)];
    return [...(refusal ? [refusalText(board, refusal, refusal.move, scene)] : []), ...news(board, told, scene)];
  }

  function draw(motion = {}) {
    const { game, seat } = frame.state;
    const scene = {
      ...frame, kind, game, seat, selected, drawing, isOnline, isLate, isThinking, answer, select,
      skip: player.skip,
      question: shownQuestion(),
      upcoming: isAtRest() ? null : openQuestion(),
      unsent: connection.unsent(),
      advised: advice?.best,
      waiting: frame.step ? [] : game.waiting_for,
      winners: frame.step ? [] : game.winners,
      canPlay: Boolean(seat) && (game.status === "playing" || Boolean(frame.step)),
      awaitsSecondTap: isUsing("touch") && selected !== null && ["card", "pick"].includes(latest.question?.ask),
    };
    screen.draw({ ...scene, notice: notice(scene) }, motion);
  }

  function tell(steps) {
    told = [...told, ...steps].slice(-MOST_STEPS_KEPT);
    screen.tell(steps, latest.game);
  }

  function show(next) {
    frame = next;
    draw(frame.step || frame.isSudden ? frame : { ms: SETTLING_MS });
    if (!frame.step && frame.state.game.status !== "playing") screen.showTop();
    keepFocus();
  }

  function keepFocus() {
    // A new deal puts other cards on the same buttons.
    document.querySelector(".hand-card:focus:not([data-selected])")?.blur();
    const isAdrift = document.activeElement.matches('body, .skip, [data-choice][aria-disabled="true"]');
    if (shownQuestion() && isUsing("keyboard") && isAdrift) (document.querySelector("[data-selected]") ?? choices()[0])?.focus();
  }

  /** Enter presses what has the focus, so the focus goes with the highlight. */
  function select(card) {
    selected = card;
    draw();
    focusOn("[data-selected]");
  }

  function answer(move) {
    answered = openQuestion().id;
    connection.move(answered, move);
    [selected, advice, refusal, isThinking, isLate] = [null, null, null, false, !isOnline];
    lateness = setTimeout(showAsLate, LATE_MS);
    player.skip();
    draw();
  }

  function showAsLate() {
    isLate = true;
    draw();
  }

  function accept() {
    clearTimeout(lateness);
    isLate = false;
    draw();
    keepFocus();
  }

  function refuse(message, move) {
    [refusal, isThinking] = [{ ...message, move }, false];
    if (move && latest.question?.ask !== "word") answered = null;
    accept();
  }

  async function hint() {
    const asked = shownQuestion();
    const cost = "Everyone is told, the log records it, and you can then gain no rating from this game.";
    if (!asked || isThinking || latest.game.no_hints) return;
    if (advice) return advise(advice);
    const hasAgreed = told.some(({ type, data }) => type === "hint_taken" && data.seat === latest.seat);
    if (!hasAgreed && !(await confirmed("Take a hint?", cost, "Take the hint"))) return;
    isThinking = connection.hint(asked.id);
    refusal = isThinking ? null : { error: "A hint needs the connection." };
    draw();
  }

  function advise(given) {
    const asked = openQuestion();
    if (given.question !== asked?.id) return;
    [advice, isThinking] = [given, false];
    remember(latest.game.id, { hint: { seat: latest.seat, advice } });
    select(asked.ask === "card" ? given.best : null);
    focusOn("[data-advised]");
  }

  /** Asking again after a reload would log a second hint. */
  function recallHint() {
    const kept = linksOf(latest.game.id).hint;
    if (kept?.seat === latest.seat) advise(kept.advice);
  }

  function setOnline(is) {
    if (is === isOnline) return;
    [isOnline, isThinking] = [is, false];
    draw();
  }

  async function fetchDrawing(state) {
    const shown = await get(`/games/${state.game.id}`, token).catch(() => null);
    if (!shown || state !== latest) return;
    drawing = shown.lines;
    draw();
  }

  function animate(state, previous) {
    const steps = state.steps.filter((step) => step.seq > (previous?.seq ?? 0));
    isDealt ||= hasCards(steps) || state.recap.length > 0;
    const frames = [...framesOf(board, steps, (previous ?? state).view, state.view), { view: state.view, ms: 0 }];
    const withinMs = (state.seconds_left ?? Infinity) * 1000 * ANIMATED_SHARE_OF_CLOCK;
    player.add(frames.map((one) => ({ ...one, state, isDealt })), { atOnce: !previous, withinMs });
  }

  function receive(state) {
    const [previous, { question }] = [latest, state];
    latest = state;
    if (question?.id !== previous?.question?.id) [advice, refusal, isThinking] = [null, null, false];
    if (question && !question.moves.includes(selected)) selected = null;
    if (question?.ask === "word" && answered !== question.id && !connection.unsent()) {
      answered = question.id;
      connection.move(answered, question.moves[0], wordFor(state.game));
    }
    screen.startTimer(state.seconds_left);
    animate(state, previous);
    if (board.isText) fetchDrawing(state);
    if (!previous) recallHint();
  }

  return { receive, accept, advise, refuse, setOnline };
}
