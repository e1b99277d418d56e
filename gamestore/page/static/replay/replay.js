// Going through a game: which turn is shown, and through whose eyes.
import { boardOf } from "../boards/boards.js";
import { listenToKeys } from "../common/keys.js";
import { framesOf, playback } from "../common/playback.js";
import { layout, showUndealt } from "./layout.js";

const PAUSE_BETWEEN_TURNS_MS = 1400;
// Browsers refuse to rewrite the address as often as a slider moves.
const ADDRESS_DELAY_MS = 200;

/** `source` says where the replay came from: its review, its place, and how that is written as a link. */
export async function showReplay(replay, source) {
  const { kind, game, turns } = replay;
  if (!turns[0]?.steps.some((step) => step.view)) return showUndealt(replay, source);
  const board = boardOf(kind);
  const last = turns.length - 1;
  const seats = Object.keys(turns[0].seat_views).map(Number);
  const within = (wanted) => Math.min(Math.max(wanted, 0), last);
  let turn = within(Number.parseInt(source.place.get("turn"), 10) || 0);
  let seat = seats.length === 1 ? seats[0] : (seats.find((one) => one === Number(source.place.get("as"))) ?? 0);
  let isPlaying = false;
  let selected = null;
  let frame = null;
  let [autoplay, addressing] = [null, null];

  const viewAt = (number) => turns[number].seat_views[seat] ?? turns[number].view;
  const place = () => new URLSearchParams({ turn, ...(seat && { as: seat }) });
  const player = playback({ draw: show });
  const screen = layout(replay, board, source, { seat, go, step, toggle, lookAs, link: () => source.linkTo(place()) });

  function draw(motion) {
    const isAtEnd = turn === last && !frame.step;
    const winners = isAtEnd ? game.winners : [];
    screen.draw({ ...frame, kind, game, seat, selected, select, isAtEnd, winners, waiting: [], drawing: turns[turn].drawing }, motion);
  }

  function select(move) {
    selected = move;
    draw({});
  }

  function show(next) {
    frame = next;
    draw(frame);
    if (isPlaying && !frame.step) autoplay = setTimeout(() => moveTo(turn + 1, true), PAUSE_BETWEEN_TURNS_MS);
  }

  function moveTo(wanted, isAnimated) {
    const from = turn;
    [turn, selected] = [within(wanted), null];
    isPlaying &&= turn < last;
    clearTimeout(autoplay);
    player.stop();
    screen.showTurn(turn, seat, isPlaying);
    const steps = isAnimated && turn === from + 1 ? framesOf(board, turns[turn].steps, viewAt(from), viewAt(turn)) : [];
    player.add([...steps, { view: viewAt(turn), ms: 0 }]);
    clearTimeout(addressing);
    addressing = setTimeout(() => history.replaceState(null, "", source.addressOf(place())), ADDRESS_DELAY_MS);
  }

  function go(wanted) {
    isPlaying = false;
    moveTo(wanted, false);
  }

  function step(by) {
    isPlaying = false;
    moveTo(turn + by, true);
  }

  function toggle() {
    isPlaying = !isPlaying;
    if (isPlaying) moveTo(turn === last ? 0 : turn + 1, true);
    else go(turn);
  }

  function lookAs(wanted) {
    seat = wanted;
    moveTo(turn, false);
  }

  listenToKeys();
  go(turn);
  screen.setReview(await source.review);
  screen.showTurn(turn, seat, isPlaying);
}
