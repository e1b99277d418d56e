// The three ways to start: a table for friends, a game against bots, or named seats with a link for each.
import { boardOf } from "../boards/boards.js";
import { gatheringAddress, post, tokenOf } from "../common/api.js";
import { dialog } from "../common/dialogs.js";
import { fill, h } from "../common/dom.js";
import { inviteList } from "../common/invites.js";
import { keepSetting, remember, rememberGathering, setting } from "../common/memory.js";
import { newSecret } from "../common/random.js";
import { panel, showProblem } from "../common/shell.js";
import { capitalised } from "../common/words.js";
import { seatSecret } from "../gathering/connection.js";
import { GUEST } from "./level-field.js";
import { field, optionFields } from "./option-fields.js";
import { personInput, seatFields } from "./seat-fields.js";
import { keyField, setUpFields } from "./set-up-fields.js";

function kindTile(kind, isChosen, onchange) {
  const { fewest_players: fewest, most_players: most } = kind;
  const aim = kind.rules.split("\n")[0].replace(`${kind.title}: `, "");
  return h("label.kind", {},
    h("input", { type: "radio", name: "kind", checked: isChosen, onchange, "aria-label": kind.title }),
    h("span.fan", { "aria-hidden": true }, boardOf(kind).cover(kind.legend)),
    h("b", {}, kind.title),
    h("small", {}, `${fewest === most ? most : `${fewest} to ${most}`} players. ${capitalised(aim)}`));
}

/** A request that is sent again carries the same secret, so the server makes only one game of it. */
function creator(key) {
  let [asked, secret] = [null, null];
  return {
    async create(path, body) {
      const request = path + JSON.stringify(body);
      if (request !== asked) [asked, secret] = [request, newSecret()];
      const made = await post(path, key.value(), { ...body, secret });
      if (key.value()) keepSetting("key", key.value());
      return made;
    },
    done: () => (asked = null),
  };
}

export function newGame({ kinds, needs_key: needsKey }, level, onCreated) {
  const seatNames = [];
  const forms = kinds.map((kind) => ({ kind, seats: seatFields(kind, seatNames, () => ownName.value.trim()), options: optionFields(kind) }));
  const [setUp, key, ownName] = [setUpFields(), keyField(needsKey), personInput({ value: setting("name"), autocomplete: "nickname", oninput: () => fill(seats, chosen.seats.drawn()) })];
  const { create, done } = creator(key);
  const [options, seats, problem] = [h("div"), h("div"), h("p.problem", { role: "alert" })];
  const linksButton = h("button.primary", { value: "links" }, "Create the game");
  const element = h("form", { onsubmit });
  let chosen = null;

  function choose(form) {
    chosen = form;
    keepSetting("kind", form.kind.name);
    level.choose(form.kind);
    fill(options, form.options.element);
    fill(seats, form.seats.drawn());
  }

  const wanted = () => ({ game: chosen.kind.name, options: chosen.options.value(), ...setUp.value() });

  function startAfresh() {
    done();
    setUp.clear();
  }

  async function gather(name, terms) {
    const { id, host } = await create("/tables", { ...wanted(), ...terms });
    if (name) await post(`/tables/${id}/seats`, seatSecret(id), { name });
    rememberGathering(id, { host: tokenOf(host) });
    // Until the table has loaded, another tap must repeat this request, and not make a new one.
    addEventListener("pagehide", startAfresh, { once: true });
    location.assign(gatheringAddress(id));
  }

  async function makeLinks(name) {
    const players = chosen.seats.value();
    const { id, host, watch, invites, notes } = await create("/games", { ...wanted(), seats: players });
    remember(id, { host, watch, invites });
    startAfresh();
    onCreated();
    dialog("Your game is ready", [notes.map((note) => h("p.notice", {}, note)), inviteList({ id, host, watch, invites }, players)]);
    // Enter must not open a friend's seat.
    const own = Object.keys(invites).length === 1 ? Object.keys(invites)[0] : players.indexOf(name) + 1;
    (document.querySelector(`dialog [data-plays="${own}"]`) ?? document.querySelector("dialog button")).focus();
  }

  const WAYS = {
    friends: (name) => gather(name, {}),
    bots: (name) => gather(name || GUEST, { people: 1, seats: level.seats() }),
    links: makeLinks,
  };

  function refuse(error) {
    const isKeyWrong = error.reason === "denied" && needsKey;
    showProblem(problem, isKeyWrong ? new Error("That is not this server's key; ask whoever runs it.") : error);
    problem.scrollIntoView({ block: "nearest" });
    if (isKeyWrong) key.ask();
  }

  // The buttons are never disabled, since that would drop the focus.
  async function onsubmit(event) {
    event.preventDefault();
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    fill(problem);
    keepSetting("name", ownName.value.trim());
    await WAYS[event.submitter.value](ownName.value.trim()).catch(refuse);
    element.ariaBusy = null;
  }

  function submitSeats(event) {
    if (event.key !== "Enter" || !event.target.matches("input")) return;
    event.preventDefault();
    element.requestSubmit(linksButton);
  }

  choose(forms.find((form) => form.kind.name === setting("kind")) ?? forms[0]);
  // A browser cannot point at a wrong field that is folded away.
  element.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);
  fill(element,
    h("div.kinds", { role: "radiogroup", "aria-label": "Game" }, forms.map((form) => kindTile(form.kind, form === chosen, () => choose(form)))),
    field("Your name", ownName),
    key.element,
    h("p.buttons.ways", {},
      h("button.primary.large", { value: "friends" }, "Play with friends"),
      h("button.large", { value: "bots" }, "Play against bots")),
    level.elements,
    problem,
    h("details", {}, h("summary", {}, "Options"), h("div.folded", {}, options, setUp.element)),
    h("details", { onkeydown: submitSeats }, h("summary", {}, "Name the seats, with a link for each"), h("div.folded", {}, seats, linksButton)));
  return panel("Start a game", element);
}
