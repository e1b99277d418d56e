// A box for each player's points.
import { h } from "../../common/dom.js";

/** Enter goes on to the next box, so that it cannot save a row that is half typed. */
function onkeydown(event) {
  const boxes = [...event.target.form.querySelectorAll(".points input")];
  const next = event.key === "Enter" && boxes[boxes.indexOf(event.target) + 1];
  if (!next) return;
  event.preventDefault();
  next.focus();
  next.select();
}

// A wheel changes the number in a box that has the focus.
const onwheel = ({ target }) => target.blur();

export const pointsBox = (attributes) => h("input", { type: "number", inputmode: "numeric", placeholder: 0, onkeydown, onwheel, ...attributes });

export const isBlank = (typed) => typed.every((text) => text === "");
