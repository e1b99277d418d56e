// One game's score sheet, kept deal by deal. Several phones may have it open.
import { get, gameAddress } from "../../common/api.js";
import { warnings } from "../../common/dealing.js";
import { fill, h, update } from "../../common/dom.js";
import { listenToKeys } from "../../common/keys.js";
import { gameHeading, showScreen } from "../../common/shell.js";
import { ignoreRepeatedClicks } from "../../play/gestures.js";
import { dealForm, ending, resultForm } from "./forms.js";
import { kept } from "./kept.js";
import { scoreTable } from "./score-table.js";
import { deliver, keyField, NOT_SAVED } from "./sending.js";

const REFRESH_MS = 4000;

export async function openSheet(id) {
  const [{ kinds, needs_key: needsKey }, { view }] = await Promise.all([get("/catalogue"), get(`/games/${id}`)]);
  if (!view.played_on) return location.replace(gameAddress(view.id));
  const [typing, unanswered, key] = [kept(`${view.id}.draft`), kept(`${view.id}.entry`), keyField(needsKey)];
  const [table, form] = [h("div.score-sheet", { tabindex: 0, role: "region", "aria-label": "Score sheet" }), h("fieldset")];
  const problem = h("p.problem", { role: "alert" });
  const complain = (text) => fill(problem, text);
  const noted = kept("notes").get();
  const notes = noted?.id === view.id && !view.turn && noted.notes.map((note) => h("p.notice", {}, note));
  let game = view;
  let draft = typing.get();

  const nextDeal = () => ({ deal: game.deals.length + 1, isCorrection: false, typed: [] });
  const correction = (deal) => ({ deal, isCorrection: true, typed: game.deals[deal - 1] });
  const isOutdated = () => draft && (draft.isCorrection ? draft.deal > game.deals.length : draft.deal !== nextDeal().deal);

  function keep(next) {
    draft = next;
    typing.set(next);
  }

  function work(next) {
    if (form.disabled) return;
    keep(next);
    complain("");
    drawTable();
    drawForm();
  }

  function drawTable() {
    const correct = game.status === "playing" && ((deal) => work(correction(deal)));
    update(table, scoreTable(game, draft?.isCorrection && draft.deal, correct));
  }

  function drawForm() {
    const shown = draft ?? nextDeal();
    const actions = { send, complain, type: (typed) => keep({ ...shown, typed }), cancel: () => work(null), playOn: () => work(shown) };
    if (game.status !== "playing") fill(form, ending(game));
    else fill(form, game.at_end && !draft ? resultForm(game, actions) : dealForm(game, shown, actions));
    key.element.hidden ||= game.status !== "playing";
  }

  function show(next) {
    game = next;
    // Points that were typed for a deal must not slide into the next one.
    if (isOutdated()) complain(`Someone else has changed the sheet, so your points for deal ${draft.deal} were not saved.`);
    if (isOutdated() || game.status !== "playing") keep(null);
    drawTable();
    drawForm();
    table.scrollTop = table.scrollHeight;
  }

  async function send(entry) {
    if (form.disabled) return;
    const numbered = { turn: game.turn, ...entry };
    form.disabled = true;
    complain("");
    unanswered.set(numbered);
    try {
      const saved = await deliver(`/sheets/${game.id}/entries`, numbered, () => complain(NOT_SAVED));
      keep(null);
      complain("");
      key.accepted();
      show(saved.view);
    } catch (error) {
      complain(key.refused(error));
    }
    unanswered.set(null);
    form.disabled = false;
    await refresh();
  }

  /** Not under an open dialog, which asks about the sheet as it was. */
  async function refresh() {
    const latest = await get(`/games/${game.id}`).catch(() => null);
    if (latest?.view.events > game.events && !form.disabled && !document.querySelector("dialog")) show(latest.view);
  }

  showScreen({ title: game.name, heading: gameHeading(kinds.find((kind) => kind.name === game.game), game) },
    h("main.record", {}, warnings(game), game.league && h("p.muted", {}, "League: ", h("bdi", {}, game.league)), notes, table, h("section.panel", {}, problem, key.element, form)));
  listenToKeys();
  ignoreRepeatedClicks();
  show(game);
  setInterval(() => document.hidden || game.status !== "playing" || refresh(), REFRESH_MS);
  return unanswered.get() && send(unanswered.get());
}
