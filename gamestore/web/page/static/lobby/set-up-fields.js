// The set-up that every game has, and the server's key.
import { get } from "../common/api.js";
import { fill, h } from "../common/dom.js";
import { setting } from "../common/memory.js";
import { LONGEST_NAME } from "../common/words.js";
import { field, numberIn, wholeNumber } from "./option-fields.js";

const LONGEST_TURN = 7 * 24 * 60 * 60;

export const nameInput = (attributes) => h("input", { maxlength: LONGEST_NAME, autocomplete: "off", ...attributes });

export function setUpFields() {
  const [name, league] = [nameInput(), nameInput({ list: "leagues", onfocus: suggestLeagues, placeholder: "none", value: new URLSearchParams(location.search).get("league") })];
  const leagues = h("datalist", { id: "leagues" });
  const seconds = wholeNumber(1, LONGEST_TURN, "none");
  const seed = wholeNumber(Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER, "none");
  const [noHints, listed] = [h("input", { type: "checkbox" }), h("input", { type: "checkbox" })];

  async function suggestLeagues() {
    const known = await get("/leagues").catch(() => []);
    fill(leagues, known.map((one) => h("option", { value: one.name })));
  }

  return {
    element: h("div.fields", {},
      leagues,
      field("Name of the game", name),
      field("League", league, "The game counts in its standings."),
      field("Seconds for a move", seconds, "A bot moves for anyone who takes longer."),
      field("Seed", seed, "Gives the same deals every time. All players are told."),
      field("No hints", noHints, "Nobody can ask the expert."),
      field("Public", listed, "Anyone on this server can find and watch it.")),
    value: () => ({
      name: name.value.trim() || undefined,
      league: league.value.trim() || undefined,
      turn_seconds: numberIn(seconds),
      seed: numberIn(seed),
      no_hints: noHints.checked,
      unlisted: !listed.checked,
    }),
    /** These two are for one game only. */
    clear: () => ([name.value, seed.value] = ["", ""]),
  };
}

/** Shown until the server has accepted a key, and again if it refuses that one. */
export function keyField(isNeeded) {
  const input = h("input", { type: "password", value: setting("key"), required: isNeeded, autocomplete: "current-password", oninput: check });
  const element = field("Server's key", input, "Joining friends? You need no key: ask the host for the table's link. The host's key was printed when the server started, and this browser will remember it.");

  function check() {
    input.setCustomValidity(/^\s*[!-~]*\s*$/.test(input.value) ? "" : "A key has no spaces or accents in it.");
  }

  function ask() {
    element.hidden = false;
    input.select();
    input.focus();
  }

  check();
  element.hidden = !isNeeded || input.checkValidity();
  return { element, ask, value: () => (isNeeded ? input.value.trim() : null) };
}
