import { h } from "./dom.js";

/** Resolves, once it closes, with the value of the button that closed it. */
export function dialog(title, content, buttons = [["Close", ""]]) {
  const button = ([label, value]) => h(value ? "button.primary" : "button", { onclick: () => box.close(value) }, label);
  const box = h("dialog", { "aria-label": title }, h("h2", {}, title), content, h("p.buttons", {}, buttons.map(button)));
  document.body.append(box);
  box.showModal();
  // The focus has gone to a button, which may be at the end of a long text.
  box.scrollTop = 0;
  return new Promise((resolve) => {
    box.onclose = () => {
      box.remove();
      resolve(box.returnValue);
    };
  });
}

export const confirmed = async (title, text, action) =>
  Boolean(await dialog(title, h("p", {}, text), [["Cancel", ""], [action, "yes"]]));

/** The rules come wrapped for a terminal. A line that goes on with a sentence joins the one before. */
const paragraphs = (rules) => rules.replace(/(?<![.:;])\n\s*|\n\s*(?=[a-z])/g, " ").split("\n");

function paragraph(text) {
  return text.startsWith(" ") ? h("p.point", {}, text.trim().replace(/^- /, "")) : h("p", {}, text);
}

export function rulesButton(kind, keys) {
  const key = ([pressed, does]) => [h("dt", {}, h("kbd", {}, pressed)), h("dd", {}, does)];
  const open = () =>
    dialog(`How to play ${kind.title}`, [
      paragraphs(kind.rules).map(paragraph),
      keys.length > 0 && h("h3", {}, "Keys"),
      h("dl.keys", {}, keys.map(key)),
    ]);
  return h("button.quiet", { onclick: open, "aria-keyshortcuts": "?" }, "Rules");
}
