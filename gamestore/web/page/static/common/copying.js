import { h } from "./dom.js";

const CONFIRMATION_MS = 1600;

/** Plain HTTP on a home network is not a secure context, and has no clipboard API. */
function copiedBySelection(text, button) {
  const field = h("input.unseen", { value: text, readonly: true });
  button.after(field);
  field.select();
  const copied = document.execCommand("copy");
  field.remove();
  button.focus();
  return copied;
}

async function copy(text, button) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return copiedBySelection(text, button);
  }
}

/** `text` is a function, since what is copied may change. It gives nothing for a link that has been replaced. */
export function copyButton(label, text, description) {
  async function onclick({ currentTarget: button }) {
    const given = await text();
    if (!given) return Object.assign(button, { textContent: "Replaced", disabled: true });
    if (!(await copy(given, button))) return prompt("Copy this:", given);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = label), CONFIRMATION_MS);
  }
  return h("button", { type: "button", onclick, title: description, "aria-live": "polite" }, label);
}
