// The table's screen: its fixed parts, and drawing one scene into them.
import { replayAddress, tokenOf } from "../common/api.js";
import { icon } from "../common/art.js";
import { fact, warnings } from "../common/dealing.js";
import { rulesButton } from "../common/dialogs.js";
import { h, update } from "../common/dom.js";
import { linksOf } from "../common/memory.js";
import { glide } from "../common/motion.js";
import { gameHeading, offlineNotice, panel, showScreen } from "../common/shell.js";
import { arrivals } from "./arrivals.js";
import { countdown } from "./countdown.js";
import { hostPanel } from "./hosting.js";
import { narration } from "./narration.js";
import { rematchButton } from "./rematch.js";
import { result } from "./result.js";
import { standing, whereabouts } from "./status.js";

export function layout(kind, board, first, token, { skip, hint }, evening) {
  const { game } = first;
  const story = narration(board, kind);
  const timer = countdown();
  const hasHints = kind.has_expert && !game.no_hints;
  const [status, caption, progress] = [h("p.status", { role: "status" }), h("p.status", { "aria-hidden": true }), h("p.progress")];
  const [tools, surface, ending, facts] = [h("span.tools"), h("div.surface"), h("div.ending"), h("dl.facts")];
  const offline = offlineNotice();
  const message = h("p.message", { role: "status" });
  const hostLink = linksOf(game.id).host;
  const hostToken = first.host ? token : (evening?.host ?? (hostLink && tokenOf(hostLink)));
  const hosting = hostToken && hostPanel(game, hostToken, Boolean(evening));
  const felt = h("section.felt", { "aria-label": "Table" },
    h("div.head", {}, h("div.bar", {}, h("div", {}, status, caption, h("div.below", {}, timer.element, progress)), tools), message),
    surface);
  const actions = [
    rulesButton(kind, [...board.keys, ["H", "Take a hint"], ["Esc", "Skip the animation"], ["?", "Show this"]]),
    h("a.button.quiet", { href: replayAddress(game.id, evening ? null : token) }, "Replay"),
  ];

  showScreen({ title: game.name, heading: gameHeading(kind, game), actions },
    h("main.table", {},
      h("div.stage", {}, offline, evening?.above, ending, felt),
      h("aside", {}, first.host && hosting, panel("What happened", story.element), evening?.beside, !first.host && hosting, panel("Fair play", warnings(game), facts))));

  // Each tool keeps its own place, so that neither turns into the other under the pointer.
  const toolsOf = ({ step, question, canPlay, isDealt, isThinking }) => isDealt && [
    h("button.skip", { onclick: skip, disabled: !step, title: "Skip the animation", "aria-label": "Skip", "aria-keyshortcuts": "Escape" }, icon("last")),
    canPlay && hasHints && h("button", { onclick: hint, "aria-disabled": !question || isThinking, "aria-keyshortcuts": "H" }, "Hint"),
  ];

  function drawHead(scene) {
    const { step, notice, isDealt } = scene;
    const told = step && board.caption(step, scene);
    [status.hidden, caption.hidden] = [Boolean(step), !step];
    if (!step) update(status, standing(board, scene));
    if (!step || told.length) update(caption, told || null);
    update(progress, whereabouts(board, scene));
    update(tools, toolsOf(scene));
    update(message, h("span", {}, notice.length ? notice : isDealt ? board.tip(scene) : warnings(game).map((warning) => warning.textContent).join(" ")));
    message.toggleAttribute("data-news", notice.length > 0);
  }

  function showResult(state) {
    ending.append(result(board, state, Boolean(evening), !evening && hostToken ? rematchButton(state.game) : null));
    evening?.ended(ending);
  }

  function draw(scene, motion) {
    const { state, question, step } = scene;
    const hasEnded = !step && state.game.status !== "playing";
    felt.toggleAttribute("data-asking", Boolean(question));
    felt.toggleAttribute("data-late", Boolean(scene.unsent) && scene.isLate);
    felt.toggleAttribute("data-fitted", scene.isDealt && !hasEnded && !board.isText);
    felt.setAttribute("aria-busy", Boolean(step));
    offline.hidden = scene.isOnline;
    drawHead(scene);
    if (hasEnded && !ending.firstChild) showResult(state);
    update(facts, fact("Commitment", game.commitment), fact("Receipt", hasEnded && state.receipt));
    if (hosting) hosting.hidden = hasEnded;
    glide(surface, () => update(surface, scene.isDealt ? board.draw(scene) : !hasEnded && arrivals(state.game)), motion);
    document.title = `${question ? "Your move · " : ""}${game.name} · gamestore`;
  }

  return { draw, tell: story.tell, startTimer: timer.start, showTop: () => ending.firstChild.scrollIntoView({ block: "nearest" }) };
}
