// Who sits where, in the form for a new game.
import { fill, h } from "../common/dom.js";
import { seatMark } from "../common/shell.js";
import { capitalised, isBot, withoutBot } from "../common/words.js";
import { nameInput } from "./set-up-fields.js";

export function personInput(attributes) {
  const input = nameInput(attributes);
  input.addEventListener("input", () => input.setCustomValidity(isBot(input.value.trim()) ? "Only a bot's name starts with “bot:”." : ""));
  return input;
}

/** `names` is shared by every game's form, so that what was typed stays when the game is switched. */
export function seatFields(kind, names, ownName) {
  const seats = kind.default_seats.map((name) => ({ bot: isBot(name) ? name : "" }));
  const list = h("ol.seat-fields", { oninput: () => showDefaults(), onchange: () => showDefaults() });
  const adding = h("button", { type: "button", onclick: add }, "Add a seat");
  const isFixed = kind.fewest_players === kind.most_players;

  /** The first person who has no name is you, unless you have named yourself in another seat. */
  function defaultName(index) {
    const isSeated = seats.some((seat, at) => !seat.bot && names[at]?.trim().toLowerCase() === ownName().toLowerCase());
    const isOwn = !isSeated && index === seats.findIndex((seat, at) => !seat.bot && !names[at]?.trim());
    return (isOwn && ownName()) || `Player ${index + 1}`;
  }

  const showDefaults = () => list.querySelectorAll("input").forEach((input, index) => (input.placeholder = defaultName(index)));

  function field(seat, index) {
    const number = index + 1;
    const name = personInput({
      value: names[index], placeholder: defaultName(index), hidden: Boolean(seat.bot), disabled: Boolean(seat.bot),
      "aria-label": `Name in seat ${number}`,
      oninput: () => (names[index] = name.value),
    });
    function onchange({ target }) {
      seat.bot = target.value;
      name.hidden = name.disabled = Boolean(seat.bot);
    }
    const option = (bot) => h("option", { value: bot, selected: bot === seat.bot }, bot ? `${capitalised(withoutBot(bot))} bot` : "Person");
    return h("li", {},
      seatMark(number),
      h("select", { onchange, "aria-label": `Seat ${number}` }, ["", ...kind.bots].map(option)),
      name,
      !isFixed && h("button.quiet.remove", {
        type: "button", disabled: seats.length <= kind.fewest_players, "aria-label": `Remove seat ${number}`, onclick: () => remove(index),
      }, "×"));
  }

  function draw() {
    fill(list, seats.map(field));
    adding.hidden = seats.length >= kind.most_players;
  }

  function add() {
    seats.push({ bot: "" });
    draw();
    list.lastChild.querySelector("input").focus();
  }

  function remove(index) {
    seats.splice(index, 1);
    names.splice(index, 1);
    draw();
    adding.focus();
  }

  function drawn() {
    // A seat that was given a name in another game's form is that person's here too.
    seats.filter((_, index) => names[index]).forEach((seat) => (seat.bot = ""));
    draw();
    return h("div", { role: "group", "aria-label": "Seats" }, list, adding);
  }

  return {
    drawn,
    value: () => seats.map((seat, index) => seat.bot || names[index]?.trim() || defaultName(index)),
  };
}
