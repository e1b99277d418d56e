// The replay's screen: its fixed parts, and showing one place in them.
import { icon } from "../common/art.js";
import { copyButton } from "../common/copying.js";
import { warnings } from "../common/dealing.js";
import { rulesButton } from "../common/dialogs.js";
import { h, update } from "../common/dom.js";
import { glide } from "../common/motion.js";
import { gameHeading, panel, showScreen } from "../common/shell.js";
import { outcome } from "../common/words.js";
import { chart } from "./chart.js";
import { COACH_KEYS, options, verdict } from "../study/coach.js";
import { auditResult, damage, ledger } from "./evidence.js";
import { stageStatus, stageWord } from "./stages.js";
import { TIMELINE_KEYS, timeline } from "./timeline.js";
import { reviewSummary, verdicts, worstMoves } from "../study/verdicts.js";

function viewPicker({ turns, game }, lookAs) {
  const seats = Object.keys(turns[0].seat_views).map(Number);
  return h("select", { "aria-label": "Whose view", "data-shares-keys": true, hidden: seats.length < 2 || Boolean(game.played_on), onchange: ({ target }) => lookAs(Number(target.value)) },
    h("option", { value: 0 }, "All cards"),
    seats.map((seat) => h("option", { value: seat }, `As ${game.names[seat - 1]}`)));
}

/** A clicked button would keep the focus, and Space would press it again instead of playing. */
function releaseFocus({ detail: clicks }) {
  // It returns nothing, since a handler that returns false cancels the click, and with it a link's download.
  if (clicks && document.activeElement.matches("button")) document.activeElement.blur();
}

const changing = (name, label) => h(`section.panel.${name}`, { "aria-label": label });

export const showUndealt = (replay, { home, actions }) =>
  showScreen({ title: `Replay of ${replay.game.name}`, heading: gameHeading(replay.kind, replay.game), home, actions },
    h("main.failure", {}, icon("bull"), damage(replay), h("p", {}, "No cards have been dealt, so there is nothing to replay.")));

export function layout(replay, board, source, controls) {
  const { kind, game, turns } = replay;
  const parts = [timeline(replay, controls), chart(replay, controls.go), ledger(replay, board, goAndLook)];
  const [bar, scores, points] = parts.map((part) => part.element);
  const [status, progress, surface, judged] = [h("p.status"), h("p.progress"), h("div.surface"), h("div")];
  const [worst, summary] = [changing("worst", "Worst moves"), changing("summary", "Review")];
  const [coach, offered] = [changing("coach", "Verdict"), changing("options", "Moves")];
  const story = h("div.narration", { "aria-live": "polite", "aria-label": "Narration", role: "log", tabindex: 0, "data-text": board.isText });
  const here = `This ${stageWord(replay)}`;
  const picker = viewPicker(replay, controls.lookAs);
  const main = h("main.replay", { onclick: releaseFocus },
    h("div.stage", {},
      bar,
      h("section.felt", { "aria-label": "Table" }, h("div.bar", {}, h("div", {}, status, progress), picker), surface)),
    h("aside", {},
      coach, offered,
      damage(replay), source.notice, warnings(game),
      !kind.reported && worst,
      h("section.panel.this-turn", { "aria-label": here, "data-crowded": game.names.length > 4 }, h("h2", {}, here), judged, story),
      panel("Scores", scores),
      panel("Audit", auditResult(replay)),
      h("p.buttons.sharing", {}, controls.link && copyButton(`Copy a link to ${here.toLowerCase()}`, controls.link), source.downloads?.(controls.seat))),
    h("div.evidence", {}, summary, panel("Ledger", points)));

  showScreen({ title: `Replay of ${game.name}`, heading: gameHeading(kind, game), home: source.home, actions: [rulesButton(kind, [...TIMELINE_KEYS, ...COACH_KEYS]), source.actions] }, main);

  // The ledger and the review are further down the page than the table.
  function goAndLook(turn) {
    controls.go(turn);
    bringIntoView();
  }

  function bringIntoView() {
    // On a narrow screen the verdict is above the table, and both need all the height that there is.
    const isStacked = coach.offsetWidth > main.clientWidth / 2;
    scrollTo({ top: 0 });
    if (isStacked) (coach.offsetTop < bar.offsetTop && coach.firstChild ? coach : bar).scrollIntoView();
  }

  function showReview(place) {
    const { review, opened, turn } = place;
    const now = review.choices.filter((choice) => choice.turn === turn);
    update(worst, worstMoves(replay, board, place, controls));
    worst.setAttribute("aria-label", review.isKnown ? "Worst moves" : "Review");
    update(coach, opened && verdict(replay, board, opened, { ...controls, showMoves: () => offered.scrollIntoView({ block: "end" }) }));
    update(offered, opened?.move && options(replay, board, opened, controls));
    update(judged, now.length > 0 && verdicts(replay, board, now, controls));
    update(summary, review.seats.length > 0 && reviewSummary(replay, board, place, controls));
  }

  function showPlace(place) {
    const { turn, seat, opened } = place;
    const told = turns[turn].steps.map((step) => [step.type, board.told(step, replay)]).filter(([, lines]) => lines.length);
    main.toggleAttribute("data-open", Boolean(opened));
    main.toggleAttribute("data-trying", opened?.move === null);
    main.toggleAttribute("data-start", turn === 0);
    picker.value = seat;
    parts.forEach((part) => part.show(place));
    update(status, stageStatus(replay, turn));
    update(story, told.map(([type, lines]) => h("p", { "data-step": type }, lines)));
    showReview(place);
  }

  function captionOf(scene, turn) {
    // The view after a turn may be in the next round already, so the turn's first view names it.
    const stage = board.progress(turns[turn].steps.find((step) => step.view)?.view ?? scene.view);
    if (scene.awaitsSecondTap) return "Tap the raised card to play it";
    if (scene.question) return [stage && `${stage} · `, "before the move"];
    const said = scene.step ? board.caption(scene.step, scene) : [];
    const goesOn = replay.audit.failed_at ? "The log is damaged from here" : "The game goes on";
    if (said.length) return said;
    return scene.isAtEnd ? (game.status === "playing" ? goesOn : outcome(game)) : stage;
  }

  function draw(scene, turn, motion) {
    update(progress, captionOf(scene, turn));
    glide(surface, () => update(surface, board.draw(scene)), motion);
  }

  return { showPlace, draw, bringIntoView };
}
