// A sheet's players, the points that are known already, the variants, and when the game ends.
import { fill, h, times } from "../../common/dom.js";
import { capitalised, LONGEST_NAME } from "../../common/words.js";
import { field, numberIn } from "../../lobby/option-fields.js";
import { isBlank, pointsBox } from "./points.js";

const USUAL_PLAYERS = 4;

const folded = (title, options, controls, open) =>
  options.length > 0 &&
  h("details", { open }, h("summary", {}, title),
    h("div.fields", {}, options.map((option, index) => field(capitalised(option.name), controls[index], option.help))));

/** `rows` are the deals so far, or with `totalsOnly` one row of totals. An open sheet's deals are corrected on the sheet, not here. */
export function sheetFields(kind, { seats, options, rows, totalsOnly, isFinished }) {
  const isLocked = !isFinished && rows.length > 0;
  const count = Math.min(Math.max(seats.length || USUAL_PLAYERS, kind.fewest_players), kind.most_players);
  const [names, points] = [h("div.fields", {}, times(count, nameBox)), h("div.known-points")];
  const more = h("button", { type: "button", hidden: isLocked || count === kind.most_players, onclick: addPlayer }, "Add a player");
  const lengths = kind.options.filter((option) => option.most);
  const numbers = lengths.map(({ name, most }) => pointsBox({ value: options[name], min: 1, max: most, placeholder: "as usual", onkeydown: null }));
  const variants = kind.options.filter((option) => !option.most && !option.choices);
  const switches = variants.map(({ name }) => h("input", { type: "checkbox", checked: Boolean(options[name]) }));
  const typed = rows.map((row) => row.map(String));

  const nameOf = (seat) => names.children[seat].value.trim();
  const allSeats = () => times(names.children.length, (seat) => seat);
  const hasPoints = (seat) => typed.some((row) => row[seat]);
  const taken = () => allSeats().filter((seat) => nameOf(seat) || hasPoints(seat));
  const takenRows = () => typed.map((row) => taken().map((seat) => row[seat] ?? ""));

  function nameBox(seat) {
    const label = `Player ${seat + 1}`;
    return h("input", { value: seats[seat], list: "players", maxlength: LONGEST_NAME, autocomplete: "off", placeholder: label, "aria-label": label, oninput: drawPoints });
  }

  /** Points with no name, like a name with no total, would change the result unseen. */
  const requireNames = () => allSeats().forEach((seat) => (names.children[seat].required = hasPoints(seat)));

  function drawPoints() {
    const box = (row, seat) =>
      h("label.field", {}, h("span.player", {}, h("bdi", {}, nameOf(seat) || "No name")),
        pointsBox({ value: row[seat], disabled: isLocked, required: totalsOnly && Boolean(nameOf(seat)), placeholder: !totalsOnly && 0, oninput: ({ target }) => [(row[seat] = target.value), requireNames()] }));
    fill(points, taken().length > 0 && typed.map((row, index) =>
      h("fieldset", {}, h("legend", {}, totalsOnly ? "Final totals" : `Deal ${index + 1}`), h("div.points", {}, taken().map((seat) => box(row, seat))))));
    requireNames();
  }

  function addPlayer() {
    names.append(nameBox(names.children.length));
    names.lastChild.focus();
    more.hidden = names.children.length === kind.most_players;
  }

  drawPoints();
  return {
    element: [
      h("fieldset.names", {}, h("legend", {}, "Players"), names, more),
      points,
      isFinished && !totalsOnly &&
        h("p.buttons", {},
          h("button", { type: "button", onclick: () => [typed.push([]), drawPoints()] }, "Add a deal"),
          h("small.muted", {}, "To leave out a deal, empty its boxes. To leave out a player, empty their name and their boxes.")),
      folded("Variants", variants, switches, switches.some((input) => input.checked)),
      folded("When the game ends", lengths, numbers, numbers.some((input) => input.value)),
    ],
    value: () => ({
      seats: taken().map(nameOf),
      options: Object.fromEntries([
        ...lengths.map((option, index) => [option.name, numberIn(numbers[index])]),
        ...variants.map((option, index) => [option.name, switches[index].checked]),
      ]),
      rows: takenRows().filter((row) => !isBlank(row)).map((row) => row.map(Number)),
    }),
  };
}
