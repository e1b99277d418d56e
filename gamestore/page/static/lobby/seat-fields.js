// Who sits where, in the form for a new game.
import { fill, h } from "../common/dom.js";
import { seatMark } from "../common/shell.js";
import { capitalised, isBot, withoutBot } from "../common/words.js";

const LONGEST_NAME = 100;

export function seatFields(kind) {
  const seats = kind.default_seats.map((name) => ({ bot: isBot(name) ? name : "", name: "" }));
  const list = h("ol.seat-fields");
  const adding = h("button", { type: "button", onclick: add }, "Add a seat");
  const isFixed = kind.fewest_players === kind.most_players;

  function field(seat, index) {
    const number = index + 1;
    const name = h("input", {
      value: seat.name, placeholder: `Player ${number}`, maxlength: LONGEST_NAME, hidden: Boolean(seat.bot), autocomplete: "off",
      "aria-label": `Name in seat ${number}`,
      oninput: () => (seat.name = name.value),
    });
    function onchange({ target }) {
      seat.bot = target.value;
      name.hidden = Boolean(seat.bot);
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
    seats.push({ bot: "", name: "" });
    draw();
    list.lastChild.querySelector("input").focus();
  }

  function remove(index) {
    seats.splice(index, 1);
    draw();
    adding.focus();
  }

  draw();
  return {
    element: h("fieldset", {}, h("legend", {}, "Seats"), list, adding),
    value: () => seats.map((seat, index) => seat.bot || seat.name.trim() || `Player ${index + 1}`),
  };
}
