// The table's screen: its fixed parts, and drawing one scene into them.
import { replayAddress } from "../common/api.js";
import { fact, warnings } from "../common/dealing.js";
import { rulesButton } from "../common/dialogs.js";
import { h, update } from "../common/dom.js";
import { glide } from "../common/motion.js";
import { gameHeading, panel, showScreen } from "../common/shell.js";
import { namesOf, outcome } from "../common/words.js";
import { countdown } from "./countdown.js";
import { gathering } from "./gathering.js";
import { hostPanel } from "./hosting.js";
import { narration } from "./narration.js";
import { result } from "./result.js";

function standing(board, scene) {
  const { game, question, seat } = scene;
  if (game.status !== "playing") return outcome(game);
  if (question) return board.asking(scene);
  const others = game.waiting_for.filter((waited) => waited !== seat);
  return others.length ? `Waiting for ${namesOf(others, game.names)}` : "Sending your move…";
}

function whereabouts(board, { game, view, seat, question, isDealt, awaitsSecondTap }) {
  if (question && awaitsSecondTap) return "Tap it again to play it";
  const others = question ? game.waiting_for.filter((waited) => waited !== seat) : [];
  return [
    !seat && "Watching",
    isDealt && board.progress(view),
    isDealt && game.status === "playing" && `Turn ${(view.turn ?? game.turn) + 1}`,
    others.length > 0 && `also waiting for ${namesOf(others, game.names)}`,
  ].filter(Boolean).join(" · ");
}

export function layout(kind, board, first, token, { skip, hint }) {
  const { game } = first;
  const story = narration(board);
  const timer = countdown();
  const [status, caption, progress] = [h("p.status", { role: "status" }), h("p.status", { "aria-hidden": true }), h("p.progress")];
  const [tools, surface, ending, facts] = [h("span.tools"), h("div.surface"), h("div"), h("dl.facts")];
  const offline = h("p.notice.offline", { role: "alert", hidden: true }, "The connection is lost. Reconnecting…");
  const message = h("p.message", { role: "status" });
  const hosting = first.host && hostPanel(game, token);
  const felt = h("section.felt", { "aria-label": "Table" },
    h("div.bar", {}, h("div", {}, status, caption, progress), timer.element, tools), surface, message);
  const actions = [
    rulesButton(kind, [...board.keys, ["Esc", "Skip the animation"], ["?", "Show this"]]),
    h("a.button.quiet", { href: replayAddress(game.id, token) }, "Replay"),
  ];

  showScreen({ title: game.name, heading: gameHeading(kind, game), actions },
    h("main.table", {},
      h("div.stage", {}, offline, warnings(game), ending, felt),
      h("aside", {}, hosting, panel("What happened", story.element), panel("Fair play", facts))));

  function draw(scene, motion) {
    const { state, question, step } = scene;
    const hasEnded = !step && state.game.status !== "playing";
    felt.toggleAttribute("data-asking", Boolean(question));
    felt.setAttribute("aria-busy", Boolean(step));
    [status.hidden, caption.hidden] = [Boolean(step), !step];
    if (!step) update(status, standing(board, scene));
    if (!step || scene.caption) update(caption, scene.caption);
    update(progress, whereabouts(board, scene));
    update(tools,
      step && h("button", { onclick: skip, "aria-keyshortcuts": "Escape" }, "Skip"),
      question && kind.has_expert && h("button", { onclick: hint }, "Hint"));
    update(ending, hasEnded && result(board, state));
    update(facts, fact("Commitment", game.commitment), fact("Receipt", hasEnded && state.receipt));
    if (hosting) hosting.hidden = hasEnded;
    glide(surface, () => update(surface, scene.isDealt ? board.draw(scene) : !hasEnded && gathering(state.game)), motion);
    document.title = `${question ? "Your move · " : ""}${game.name} · gamestore`;
  }

  return {
    draw,
    tell: story.tell,
    startTimer: timer.start,
    say: (text) => update(message, text),
    setOnline: (isOnline) => (offline.hidden = isOnline),
    showTop: () => ending.scrollIntoView({ block: "nearest" }),
  };
}
