// The replay's screen: its fixed parts, and showing one turn in them.
import { icon } from "../common/art.js";
import { copyButton } from "../common/copying.js";
import { warnings } from "../common/dealing.js";
import { rulesButton } from "../common/dialogs.js";
import { fill, h, update } from "../common/dom.js";
import { glide } from "../common/motion.js";
import { gameHeading, panel, showScreen } from "../common/shell.js";
import { outcome } from "../common/words.js";
import { chart } from "./chart.js";
import { auditResult, ledger } from "./evidence.js";
import { TIMELINE_KEYS, timeline, turnName } from "./timeline.js";
import { reviewSummary, verdicts } from "./verdicts.js";

function viewPicker({ turns, game }, chosen, lookAs) {
  const seats = Object.keys(turns[0].seat_views).map(Number);
  const option = (seat, label) => h("option", { value: seat, selected: seat === chosen }, label);
  return seats.length > 1 && !game.played_on &&
    h("select", { "aria-label": "Whose view", onchange: ({ target }) => lookAs(Number(target.value)) },
      option(0, "All cards"),
      seats.map((seat) => option(seat, `As ${game.names[seat - 1]}`)));
}

export const showUndealt = ({ kind, game }, { home, actions }) =>
  showScreen({ title: `Replay of ${game.name}`, heading: gameHeading(kind, game), home, actions },
    h("main.failure", {}, icon("bull"), h("p", {}, "No cards have been dealt, so there is nothing to replay.")));

export function layout(replay, board, source, controls) {
  const { kind, game, turns } = replay;
  const last = turns.length - 1;
  const parts = [timeline(last, controls), chart(replay, controls.go), ledger(replay, board, goAndLook)];
  const [bar, scores, points] = parts.map((part) => part.element);
  const [status, progress, surface, judged] = [h("p.status"), h("p.progress"), h("div.surface"), h("div")];
  const story = h("div.narration", { "aria-live": "polite", "aria-label": "Narration", role: "log", tabindex: 0, "data-text": board.isText });
  const summary = h("div", {}, h("p.muted", {}, "The expert is going through the choices…"));
  let choices = [];

  showScreen({ title: `Replay of ${game.name}`, heading: gameHeading(kind, game), home: source.home, actions: [rulesButton(kind, TIMELINE_KEYS), source.actions] },
    h("main.replay", {},
      h("div.stage", {},
        warnings(game),
        bar,
        h("section.felt", { "aria-label": "Table" },
          h("div.bar", {}, h("div", {}, status, progress), viewPicker(replay, controls.seat, controls.lookAs)),
          surface)),
      h("aside", {},
        panel("This turn", judged, story, copyButton("Copy a link to this turn", controls.link)),
        panel("Scores", scores),
        panel("Audit", auditResult(replay), h("p.buttons", {}, source.downloads))),
      h("div.evidence", {}, panel("Review", summary), panel("Ledger", points))));

  // The ledger and the review are further down the page than the table.
  function goAndLook(turn) {
    controls.go(turn);
    scrollTo({ top: 0 });
  }

  function showTurn(turn, seat, isPlaying) {
    const own = choices.filter((choice) => choice.turn === turn && (!seat || choice.seat === seat));
    const told = turns[turn].steps.map((step) => [step.type, board.told(step, replay)]).filter(([, lines]) => lines.length);
    parts.forEach((part) => part.show(turn, isPlaying));
    update(status, turn ? `${turnName(turn)} of ${last}` : turnName(turn));
    update(judged, own.length > 0 && verdicts(replay, board, own));
    update(story, told.map(([type, lines]) => h("p", { "data-step": type }, lines)));
  }

  function draw(scene, motion) {
    const ending = scene.isAtEnd && (game.status === "playing" ? "The game goes on" : outcome(game));
    const caption = scene.step ? board.caption(scene.step, scene) : [];
    update(progress, caption.length ? caption : ending || board.progress(scene.view));
    glide(surface, () => update(surface, board.draw(scene)), motion);
  }

  function setReview(review) {
    choices = review.choices ?? [];
    fill(summary, review.error ? h("p.muted", {}, review.error) : reviewSummary(review, goAndLook));
  }

  return { showTurn, draw, setReview };
}
