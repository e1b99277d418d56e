// One game's score sheet, kept deal by deal. Several phones may have it open.
import { get, gameAddress, sheetAddress } from "../../common/api.js";
import { copyButton } from "../../common/copying.js";
import { warnings } from "../../common/dealing.js";
import { fill, h, update } from "../../common/dom.js";
import { listenToKeys } from "../../common/keys.js";
import { gameHeading, offlineNotice, showScreen } from "../../common/shell.js";
import { ignoreRepeatedClicks } from "../../play/gestures.js";
import { dealForm, ending, following, resultForm } from "./forms.js";
import { kept, keptKey } from "./kept.js";
import { isBlank } from "./points.js";
import { scoreTable } from "./score-table.js";
import { deliver, keyField, NOT_SAVED, PATIENCE_MS } from "./sending.js";

const REFRESH_MS = 4000;

const shareButton = (url) =>
  navigator.share ? h("button", { onclick: () => navigator.share({ url }).catch(() => null) }, "Share") : copyButton("Share", () => url, "Copy this sheet's link");

export async function openSheet(id) {
  const [{ kinds, needs_key: needsKey }, { view }] = await Promise.all([get("/catalogue"), get(`/games/${id}`)]);
  if (!view.played_on) return location.replace(gameAddress(view.id));
  const [typing, unanswered, key] = [kept(`${view.id}.drafts`), kept(`${view.id}.entry`), keyField(needsKey)];
  const [table, form] = [h("div.score-sheet", { tabindex: 0, role: "region", "aria-label": "Score sheet" }), h("fieldset")];
  const [problem, keyPlace, offline] = [h("p.problem", { role: "alert" }), h("div", {}, key.element), offlineNotice()];
  const complain = (text) => fill(problem, text);
  const noted = kept("notes").get();
  const notes = noted?.id === view.id && noted.events === view.events && noted.notes.map((note) => h("p.notice", {}, note));
  let game = view;
  let isScorer = !needsKey || Boolean(keptKey.get() || typing.get());
  // The next deal's points wait while an earlier deal is corrected.
  let drafts = typing.get() ?? {};

  const current = () => (drafts.correction ? "correction" : "next");
  const nextDeal = () => ({ deal: game.deals.length + 1, typed: [] });
  const correction = (deal) => ({ deal, was: game.deals[deal - 1], typed: game.deals[deal - 1] });
  const isOutdated = ({ deal, was }) => game.status !== "playing" || (was ? String(was) !== String(game.deals[deal - 1]) : deal !== nextDeal().deal);

  function keep(changes) {
    drafts = { ...drafts, ...changes };
    typing.set((drafts.next || drafts.correction) && drafts);
  }

  function work(changes) {
    if (form.disabled) return;
    keep(changes);
    complain("");
    drawTable();
    drawForm();
  }

  function drawTable() {
    const correct = isScorer && game.status === "playing" && ((deal) => work({ correction: correction(deal) }));
    update(table, scoreTable(game, drafts.correction?.deal, correct));
  }

  function drawForm() {
    const draft = drafts[current()];
    const shown = draft ?? nextDeal();
    const type = (typed) => keep({ [current()]: { ...shown, typed } });
    const actions = { send, complain, type, cancel: () => work({ [current()]: null }), playOn: () => work({ next: shown }) };
    if (game.status !== "playing") fill(form, ending(game));
    else if (!isScorer) fill(form, following(becomeScorer));
    else fill(form, game.at_end && !draft ? resultForm(game, actions) : dealForm(game, shown, actions));
    keyPlace.hidden = !isScorer || game.status !== "playing";
  }

  function becomeScorer() {
    isScorer = true;
    work({});
  }

  /** Typed points must neither slide into the next deal, nor undo what another phone has written. */
  function dropIfOutdated(name) {
    const draft = drafts[name];
    if (!draft || !isOutdated(draft)) return;
    if (!isBlank(draft.typed)) complain(`Someone else has changed the sheet, so your points for deal ${draft.deal} were not saved.`);
    keep({ [name]: null });
  }

  function show(next) {
    game = next;
    ["next", "correction"].forEach(dropIfOutdated);
    drawTable();
    drawForm();
    table.scrollTop = table.scrollHeight;
  }

  async function send(entry) {
    if (form.disabled) return null;
    const numbered = { turn: game.turn, ...entry };
    form.disabled = true;
    complain("");
    unanswered.set(numbered);
    const saved = await deliver(`/sheets/${game.id}/entries`, numbered, () => complain(NOT_SAVED)).catch((error) => complain(key.refused(error)));
    if (saved) {
      keep(draftsAfter(entry));
      complain("");
      key.accepted();
      show(saved.view);
    }
    unanswered.set(null);
    form.disabled = false;
    await refresh();
    return saved && game;
  }

  function draftsAfter({ action, deal }) {
    if (action === "withdraw") return { correction: null, next: drafts.next && { ...drafts.next, deal } };
    return action === "correct" ? { correction: null } : { correction: null, next: null };
  }

  /** Not under an open dialog, which asks about the sheet as it was. */
  async function refresh() {
    const silence = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
    const latest = await Promise.race([get(`/games/${game.id}`).catch(() => null), silence]);
    offline.hidden = Boolean(latest) || game.status !== "playing";
    if (latest?.view.events > game.events && !form.disabled && !document.querySelector("dialog")) show(latest.view);
  }

  showScreen({ title: game.name, heading: gameHeading(kinds.find((kind) => kind.name === game.game), game), actions: shareButton(location.origin + sheetAddress(game.id)) },
    h("main.record", {}, offline, warnings(game), game.league && h("p.muted", {}, "League: ", h("bdi", {}, game.league)), notes, table, h("section.panel", {}, problem, keyPlace, form)));
  listenToKeys();
  ignoreRepeatedClicks();
  show(game);
  setInterval(() => document.hidden || game.status !== "playing" || refresh(), REFRESH_MS);
  return unanswered.get() && send(unanswered.get());
}
