// Starting a score sheet, and finding one that is under way.
import { get, sheetAddress } from "../../common/api.js";
import { fill, h, times } from "../../common/dom.js";
import { panel, showScreen } from "../../common/shell.js";
import { capitalised, isBot, listed } from "../../common/words.js";
import { field, numberIn } from "../../lobby/option-fields.js";
import { kept } from "./kept.js";
import { deliver, keyField, NOT_SAVED } from "./sending.js";

const USUAL_PLAYERS = 4;
const lastSetup = kept("setup");
const unanswered = kept("start");

const randomId = () => [...crypto.getRandomValues(new Uint8Array(8))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
const today = () => new Date(Date.now() - new Date().getTimezoneOffset() * 60000).toISOString().slice(0, 10);
const suggestions = (id, words) => h("datalist", { id }, [...new Set(words)].filter(Boolean).map((value) => h("option", { value })));

function kindFields(kind, seats, options) {
  const name = (index) =>
    h("input", { value: seats[index], list: "players", maxlength: 100, autocomplete: "off", placeholder: `Player ${index + 1}`, "aria-label": `Player ${index + 1}` });
  const count = Math.min(Math.max(seats.length || USUAL_PLAYERS, kind.fewest_players), kind.most_players);
  const names = h("div.fields", {}, times(count, name));
  const more = h("button", { type: "button", hidden: count === kind.most_players, onclick: addPlayer }, "Add a player");
  const lengths = kind.options.filter((option) => option.most);
  const numbers = lengths.map(({ name: option, most }) => h("input", { type: "number", value: options[option], min: 1, max: most, placeholder: "as usual" }));

  function addPlayer() {
    names.append(name(names.children.length));
    names.lastChild.focus();
    more.hidden = names.children.length === kind.most_players;
  }

  return {
    element: [
      h("fieldset.names", {}, h("legend", {}, "Players"), names, more),
      lengths.length > 0 &&
        h("details", { open: numbers.some((input) => input.value) },
          h("summary", {}, "When the game ends"),
          h("div.fields", {}, lengths.map((option, index) => field(capitalised(option.name), numbers[index], option.help)))),
    ],
    value: () => ({
      game: kind.name,
      seats: [...names.children].map((input) => input.value.trim()).filter(Boolean),
      options: Object.fromEntries(lengths.map((option, index) => [option.name, numberIn(numbers[index])])),
    }),
  };
}

function startForm({ kinds, needs_key: needsKey }, last) {
  const game = h("select", { onchange: () => choose(fields.value().seats) },
    kinds.map(({ name, title }) => h("option", { value: name, selected: name === last.game }, title)));
  const date = h("input", { type: "date", required: true, value: today(), max: today() });
  const league = h("input", { value: last.league, list: "leagues", maxlength: 100, autocomplete: "off", placeholder: "none" });
  const [particulars, problem, key] = [h("div"), h("p.problem", { role: "alert" }), keyField(needsKey)];
  const submit = h("button.primary.large", {}, "Start the score sheet");
  let fields = null;

  function choose(seats) {
    fields = kindFields(kinds[game.selectedIndex], seats, game.value === last.game ? last.options : {});
    fill(particulars, fields.element);
  }

  async function send(sheet) {
    submit.disabled = true;
    fill(problem);
    unanswered.set(sheet);
    lastSetup.set(sheet);
    try {
      const { notes } = await deliver("/sheets", sheet, () => fill(problem, NOT_SAVED));
      kept("notes").set({ id: sheet.id, notes });
      location.replace(sheetAddress(sheet.id));
    } catch (error) {
      fill(problem, key.refused(error));
      submit.disabled = false;
    }
    unanswered.set(null);
  }

  function onsubmit(event) {
    event.preventDefault();
    send({ id: randomId(), ...fields.value(), played_on: date.value, league: league.value.trim() || undefined });
  }

  choose(last.seats);
  if (unanswered.get()) send(unanswered.get());
  return h("form", { onsubmit },
    h("div.pair", {}, field("Game", game), field("Played on", date)),
    particulars,
    field("League", league),
    key.element,
    problem,
    submit);
}

const openSheet = (game) =>
  h("li.game", {},
    h("div", {}, h("h3", {}, h("bdi", {}, listed(game.seats))), h("p.muted", {}, `${game.name} · ${game.played_on}`)),
    h("a.button", { href: sheetAddress(game.id) }, "Go on"));

export async function openStart() {
  const [catalogue, games] = await Promise.all([get("/catalogue"), get("/games?limit=200")]);
  const like = new URLSearchParams(location.search).get("like");
  const last = like ? (await get(`/games/${like}`)).view : (lastSetup.get() ?? games.find((game) => game.played_on) ?? { game: "take5", seats: [], options: {} });
  const underWay = games.filter((game) => game.played_on && game.status === "playing");
  showScreen({ title: "Keep score" },
    h("main.record", {},
      h("h1", {}, "Keep score for real cards"),
      underWay.length > 0 && panel("Under way", h("ul", {}, underWay.map(openSheet))),
      panel("New game", startForm(catalogue, last)),
      suggestions("players", games.flatMap((game) => game.seats).filter((name) => !isBot(name))),
      suggestions("leagues", games.map((game) => game.league))));
}
