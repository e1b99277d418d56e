import { boardOf } from "../boards/boards.js";
import { post } from "../common/api.js";
import { dialog } from "../common/dialogs.js";
import { fill, h } from "../common/dom.js";
import { inviteList } from "../common/invites.js";
import { remember } from "../common/memory.js";
import { panel } from "../common/shell.js";
import { capitalised } from "../common/words.js";
import { field, numberIn, optionFields } from "./option-fields.js";
import { seatFields } from "./seat-fields.js";

function kindTile(kind, isChosen, onchange) {
  const { fewest_players: fewest, most_players: most } = kind;
  const aim = kind.rules.split("\n")[0].replace(`${kind.title}: `, "");
  return h("label.kind", {},
    h("input", { type: "radio", name: "kind", checked: isChosen, onchange, "aria-label": kind.title }),
    h("span.fan", { "aria-hidden": true }, boardOf(kind).cover(kind.legend)),
    h("b", {}, kind.title),
    h("small", {}, `${fewest === most ? most : `${fewest} to ${most}`} players. ${capitalised(aim)}`));
}

export function newGame({ kinds, needs_key: needsKey }, onCreated) {
  const forms = kinds.map((kind) => ({ kind, seats: seatFields(kind), options: optionFields(kind) }));
  const particulars = h("div");
  const name = h("input", { maxlength: 100, autocomplete: "off" });
  const seconds = h("input", { type: "number", min: 1, placeholder: "none" });
  const seed = h("input", { type: "number", min: Number.MIN_SAFE_INTEGER, max: Number.MAX_SAFE_INTEGER, placeholder: "none" });
  const key = h("input", { type: "password", required: true, pattern: "\\s*[!-~]+\\s*", autocomplete: "current-password" });
  const problem = h("p.problem", { role: "alert" });
  const submit = h("button.primary.large", {}, "Create the game");
  let chosen = null;

  function choose(form) {
    chosen = form;
    fill(particulars, form.seats.element, form.options.element);
  }

  async function create() {
    const seats = chosen.seats.value();
    const { id, host, watch, invites } = await post("/games", key.value.trim(), {
      game: chosen.kind.name,
      name: name.value.trim() || undefined,
      seats,
      options: chosen.options.value(),
      seed: numberIn(seed),
      turn_seconds: numberIn(seconds),
    });
    remember(id, { host, watch, invites });
    name.value = "";
    onCreated();
    dialog("Your game is ready", inviteList({ id, host, watch, invites }, seats));
    document.querySelector("dialog a").focus();
  }

  async function onsubmit(event) {
    event.preventDefault();
    submit.disabled = true;
    fill(problem);
    await create().catch((error) =>
      fill(problem, error.reason === "denied" && needsKey ? "That is not this server's key; ask whoever runs it." : error.message));
    submit.disabled = false;
  }

  choose(forms[0]);
  return panel("Start a game",
    h("form", { onsubmit },
      h("div.kinds", { role: "radiogroup", "aria-label": "Game" }, forms.map((form) => kindTile(form.kind, form === chosen, () => choose(form)))),
      particulars,
      h("details", {},
        h("summary", {}, "Name, timer and seed"),
        h("div.fields", {},
          field("Name of the game", name),
          field("Seconds for a move", seconds, "A bot moves for anyone who takes longer."),
          field("Seed", seed, "Gives the same deals every time. All players are told."))),
      needsKey && field("Server's key", key, "This server needs its key for creating games."),
      problem,
      submit));
}
