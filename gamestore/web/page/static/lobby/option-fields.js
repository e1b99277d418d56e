// A game's options as the catalogue describes them: a choice, a number or a switch.
import { h } from "../common/dom.js";
import { capitalised } from "../common/words.js";

export const field = (label, control, help) =>
  h(control.type === "checkbox" ? "label.field.switch" : "label.field", {}, h("span", {}, label), control, help && h("small", {}, help));

export const numberIn = (input) => (input.value === "" ? undefined : input.valueAsNumber);

/** It is checked here, since a browser's own check of the step fails near the largest safe numbers. */
export function wholeNumber(least, most, placeholder) {
  const range = least > 0 ? ` from ${least} to ${most.toLocaleString("en")}` : " of up to 15 digits";
  const fits = (number) => number === undefined || (Number.isInteger(number) && number >= least && number <= most);
  const oninput = ({ target }) => target.setCustomValidity(fits(numberIn(target)) ? "" : `Give a whole number${range}.`);
  return h("input", { type: "number", placeholder, oninput });
}

function control({ choices, most }) {
  if (choices) return h("select", {}, choices.map((choice) => h("option", {}, choice)));
  return most ? wholeNumber(1, most, "default") : h("input", { type: "checkbox" });
}

function valueOf(input) {
  if (input.type === "checkbox") return input.checked;
  return input.type === "number" ? numberIn(input) : input.value;
}

export function optionFields({ options }) {
  const controls = options.map(control);
  const fields = options.map((option, index) => field(capitalised(option.name), controls[index], option.help));
  return {
    element: options.length > 0 && h("div.fields", {}, fields),
    value: () => Object.fromEntries(options.map((option, index) => [option.name, valueOf(controls[index])])),
  };
}
