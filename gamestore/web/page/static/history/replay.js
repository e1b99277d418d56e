// Going through a game: which turn is shown, through whose eyes, and which of its choices is open.
import { boardOf } from "../boards/boards.js";
import { isUsing, listenToKeys } from "../common/keys.js";
import { framesOf, playback } from "../common/playback.js";
import { addressKeeper, peopleOf, startingPlace } from "./address.js";
import { layout, showUndealt } from "./layout.js";
import { reviewLoader } from "../study/reviews.js";

const PAUSE_BETWEEN_TURNS_MS = 1400;

/** `source` says where the replay came from: how to get its review, its place, and how that is written as a link. */
export function showReplay(replay, source) {
  const { kind, game, turns } = replay;
  if (!turns[0]?.steps.some((step) => step.view)) return showUndealt(replay, source);
  const board = boardOf(kind);
  const last = turns.length - 1;
  const within = (wanted) => Math.min(Math.max(wanted, 0), last);
  const start = startingPlace(replay, source);
  let [turn, seat, linkedAsk] = [within(start.turn), start.seat, start.ask];
  let opened = null; // { choice, move }: the table then shows the position that was faced
  let [isPlaying, selected, frame, autoplay] = [false, null, null, null];

  const viewAt = (number) => turns[number].seat_views[seat] ?? turns[number].view;
  const choicesOf = (ask) => reviews.of(seat).choices.filter((choice) => choice.turn === turn && choice.ask === ask);
  const placeOfChoice = ({ choice, move }) => ({ ask: choice.ask, nth: choicesOf(choice.ask).findIndex(({ seq }) => seq === choice.seq) + 1, isTrying: move === null });
  const address = addressKeeper(source, () => ({ turn, seat, ...(opened ? placeOfChoice(opened) : { ask: linkedAsk, nth: start.nth, isTrying: start.isTrying }) }));
  const player = playback({ draw: show });
  const reviews = reviewLoader(game.names.length, peopleOf(game), source.review, reviewChanged);
  const controls = { go, step, toggle, lookAs, open, tryAgain, lookAt, playOut, nextMistake, retry: reviews.retry, link: address.link, seat: () => seat };
  const screen = layout(replay, board, source, controls);

  function showPlace() {
    reviews.want(seat);
    screen.showPlace({ turn, seat, isPlaying, opened, review: reviews.of(seat) });
    address.update();
  }

  function reviewChanged() {
    const linked = choicesOf(linkedAsk)[start.nth - 1];
    if (linked) open(linked, start.isTrying ? null : linked.played);
    else showPlace();
  }

  function sceneOfChoice({ choice, move }) {
    const question = { ask: choice.ask, moves: choice.options.map((option) => option.move).sort(), prompt: ["Choose a move to see its grade."] };
    const awaitsSecondTap = isUsing("touch") && selected !== move && question.moves.includes(selected);
    return { view: choice.view, drawing: choice.drawing, question, canPlay: true, answer: lookAt, advised: move && choice.best, awaitsSecondTap };
  }

  function draw(motion) {
    const isAtEnd = !opened && turn === last && !frame.step;
    const scene = opened ? sceneOfChoice(opened) : { ...frame, drawing: turns[turn].drawing };
    screen.draw({ ...scene, kind, game, seat, selected, select, isAtEnd, winners: isAtEnd ? game.winners : [], waiting: [] }, turn, motion);
  }

  function select(move) {
    selected = move;
    draw({});
  }

  function show(next) {
    frame = next;
    draw(frame);
    if (isPlaying && !frame.step) autoplay = setTimeout(() => moveTo(turn + 1, turn), PAUSE_BETWEEN_TURNS_MS);
  }

  function stop() {
    clearTimeout(autoplay);
    player.stop();
    linkedAsk = null;
  }

  /** Coming `from` the turn before, its steps are played out. */
  function moveTo(wanted, from) {
    stop();
    [turn, opened, selected] = [within(wanted), null, null];
    isPlaying &&= turn < last;
    showPlace();
    const steps = turn === from + 1 ? framesOf(board, turns[turn].steps, viewAt(from), viewAt(turn)) : [];
    player.add([...steps, { view: viewAt(turn), ms: 0 }]);
  }

  function go(wanted, from) {
    isPlaying = false;
    moveTo(wanted, from);
  }

  /** From an open choice, a step leads to the seat's next one. */
  function step(by) {
    const { choices } = reviews.of(seat);
    const neighbour = opened && choices[choices.findIndex(({ seq }) => seq === opened.choice.seq) + by];
    if (neighbour) open(neighbour);
    else go(turn + by, turn);
  }

  function toggle() {
    isPlaying = !isPlaying;
    if (!isPlaying) moveTo(turn);
    else if (opened) moveTo(turn, turn - 1);
    else moveTo(turn === last ? 0 : turn + 1, turn);
  }

  function lookAs(wanted) {
    seat = wanted;
    moveTo(turn);
  }

  function open(choice, move = choice.played) {
    stop();
    [turn, seat, isPlaying] = [choice.turn, choice.seat, false];
    opened = { choice };
    lookAt(move);
    screen.bringIntoView();
  }

  function tryAgain(choice) {
    open(choice, null);
  }

  function lookAt(move) {
    [opened, selected] = [{ ...opened, move }, move];
    showPlace();
    draw({});
  }

  function playOut() {
    go(turn, turn - 1);
  }

  function nextMistake() {
    const { mistakes } = reviews.of(seat);
    const next = mistakes.find((choice) => (opened ? choice.seq > opened.choice.seq : choice.turn > turn)) ?? mistakes[0];
    if (next) open(next);
  }

  listenToKeys();
  go(turn);
  linkedAsk = start.ask;
}
