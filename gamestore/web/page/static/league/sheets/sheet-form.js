// The form that stores a new sheet, which may take the place of an old one.
import { sheetAddress } from "../../common/api.js";
import { fill, h } from "../../common/dom.js";
import { field } from "../../lobby/option-fields.js";
import { kept } from "./kept.js";
import { deliver, keyField, NOT_SAVED } from "./sending.js";
import { sheetFields } from "./sheet-fields.js";

export const lastSetup = kept("setup");
const unanswered = kept("start");

const randomId = () => [...crypto.getRandomValues(new Uint8Array(8))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
const today = () => new Date(Date.now() - new Date().getTimezoneOffset() * 60000).toISOString().slice(0, 10);
const asPoints = (rows, totalsOnly) => (totalsOnly ? { totals: rows[0] ?? [] } : { deals: rows });

/** `own` is `{ fields, submit, complete }`: what this form adds, its button, and what makes the whole request. */
function sheetForm({ kinds, needs_key: needsKey }, first, own) {
  const game = h("select", { onchange: () => redraw() }, kinds.map(({ name, title }) => h("option", { value: name, selected: name === first.game }, title)));
  const date = h("input", { type: "date", required: true, value: first.date, max: [today(), first.date].sort().at(-1) });
  const league = h("input", { value: first.league, list: "leagues", maxlength: 100, autocomplete: "off", placeholder: "none" });
  const [particulars, problem, key] = [h("div.particulars"), h("p.problem", { role: "alert" }), keyField(needsKey)];
  let [shape, fields] = [first, null];

  function draw(next) {
    shape = { ...next, options: game.value === first.game ? next.options : {} };
    fields = sheetFields(kinds[game.selectedIndex], { ...shape, rows: shape.totalsOnly ? [shape.rows[0] ?? []] : shape.rows });
    fill(particulars, fields.element);
  }

  const redraw = (changes) => draw({ ...shape, ...fields.value(), ...changes });

  async function send(sheet) {
    own.submit.disabled = true;
    fill(problem);
    unanswered.set(sheet);
    try {
      const { notes, view } = await deliver("/sheets", sheet, () => fill(problem, NOT_SAVED));
      kept("notes").set({ id: sheet.id, events: view.events, notes });
      location.replace(sheetAddress(sheet.id));
    } catch (error) {
      fill(problem, key.refused(error));
      own.submit.disabled = false;
    }
    unanswered.set(null);
  }

  function onsubmit(event) {
    event.preventDefault();
    const { rows, ...setup } = fields.value();
    const sheet = { id: randomId(), game: game.value, ...setup, ...asPoints(rows, shape.totalsOnly), played_on: date.value, league: league.value.trim() || undefined };
    send(own.complete(sheet));
  }

  draw(first);
  if (unanswered.get()) send(unanswered.get());
  return h("form", { onsubmit },
    h("div.pair", {}, field("Game", game), field("Played on", date)),
    own.fields(redraw), particulars, field("League", league), key.element, problem, own.submit);
}

export function startForm(catalogue, { game, seats, options, league }) {
  const submit = h("button.primary.large", {}, "Start the score sheet");

  function fields(redraw) {
    function onchange({ target: { checked } }) {
      redraw({ totalsOnly: checked, isFinished: checked, rows: [] });
      fill(submit, checked ? "Record the result" : "Start the score sheet");
    }
    return field("The game is over, and I have only its totals", h("input", { type: "checkbox", onchange }));
  }

  function complete(sheet) {
    lastSetup.set(sheet);
    return sheet;
  }

  return sheetForm(catalogue, { game, seats, options, league, date: today(), rows: [] }, { fields, submit, complete });
}

export function mendForm(catalogue, old) {
  const [finished, totalsOnly] = [old.status === "finished", Boolean(old.totals_only)];
  const reason = h("input", { maxlength: 500 });

  function complete(sheet) {
    const options = { ...(sheet.game === old.game && old.options), ...sheet.options };
    return { ...sheet, options, finished, unlisted: old.unlisted, replaces: old.id, reason: reason.value };
  }

  return sheetForm(catalogue,
    { ...old, date: old.played_on, totalsOnly, rows: totalsOnly ? [old.scores] : old.deals, isFinished: finished },
    {
      fields: () => finished && field("Reason (optional)", reason, "It is kept for good, and everyone can read it."),
      submit: h("button.primary.large", {}, finished ? "Save the mended result" : "Save the changes"),
      complete,
    });
}
