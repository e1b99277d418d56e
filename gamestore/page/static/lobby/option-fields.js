// A game's options as the catalogue describes them: a choice, a number or a switch.
import { h } from "../common/dom.js";
import { capitalised } from "../common/words.js";

export const field = (label, control, help) =>
  h(control.type === "checkbox" ? "label.field.switch" : "label.field", {}, h("span", {}, label), control, help && h("small", {}, help));

export const numberIn = (input) => (input.value === "" ? undefined : input.valueAsNumber);

function control({ choices, most }) {
  if (choices) return h("select", {}, choices.map((choice) => h("option", {}, choice)));
  return h("input", most ? { type: "number", min: 1, max: most, placeholder: "default" } : { type: "checkbox" });
}

function valueOf(input) {
  if (input.type === "checkbox") return input.checked;
  return input.type === "number" ? numberIn(input) : input.value;
}

export function optionFields({ options }) {
  const controls = options.map(control);
  const fields = options.map((option, index) => field(capitalised(option.name), controls[index], option.help));
  return {
    element: options.length > 0 && h("fieldset", {}, h("legend", {}, "Options"), h("div.fields", {}, fields)),
    value: () => Object.fromEntries(options.map((option, index) => [option.name, valueOf(controls[index])])),
  };
}
