// The keyboard. A key presses the button that names it in `aria-keyshortcuts`.

let lastInput = "mouse";

addEventListener("pointerdown", (event) => (lastInput = event.pointerType), true);
addEventListener("keydown", () => (lastInput = "keyboard"), true);

export const isUsing = (input) => lastInput === input;

export const choices = () => [...document.querySelectorAll('[data-choice]:not([aria-disabled="true"])')];

/** Whoever is typing, or reading a dialog, keeps the focus. */
export function focusOn(selector) {
  if (!document.activeElement.matches("input, select, dialog *")) document.querySelector(selector)?.focus({ preventScroll: true });
}

function isForThePage({ target, ctrlKey, metaKey, altKey, key }) {
  const pressesFocused = key === " " && target.matches("button, summary");
  // A list or a slider that shares the keys keeps only those that the page has no use for.
  const isTyping = target.matches(":is(input, select):not([data-shares-keys])");
  return !(ctrlKey || metaKey || altKey || pressesFocused || isTyping || document.querySelector("dialog[open]"));
}

function buttonOf(key) {
  const name = key === " " ? "space" : key.toLowerCase();
  const buttons = [...document.querySelectorAll("[aria-keyshortcuts]")];
  return buttons.find((button) => button.getAttribute("aria-keyshortcuts").toLowerCase() === name);
}

function neighbourOf(key) {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
  const all = choices();
  const index = all.indexOf(document.activeElement);
  return by && all.at(index < 0 ? Math.min(by, 0) : (index + by) % all.length);
}

export function listenToKeys() {
  addEventListener("keydown", (event) => {
    if (!isForThePage(event)) return;
    // A key that is held down must not answer the next question too.
    if (event.repeat && !event.key.startsWith("Arrow") && event.key !== "Tab") return event.preventDefault();
    const button = buttonOf(event.key);
    const neighbour = neighbourOf(event.key);
    if (button || neighbour) event.preventDefault();
    if (button) button.click();
    else neighbour?.focus();
  });
}
