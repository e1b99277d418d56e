// The dialogs that correct results. Each stays open until the server has stored its correction.
import { post } from "../common/api.js";
import { dialog } from "../common/dialogs.js";
import { fill, h } from "../common/dom.js";
import { field } from "../lobby/option-fields.js";
import { kept, keptKey } from "./sheets/kept.js";
import { keyField } from "./sheets/sending.js";

const keptName = kept("corrector");

export function correctionDialogs(needsKey, corrected) {
  function ask({ title, text, action, path, fields = [], body, needsReason = false }) {
    const reason = h("input", { maxlength: 500, required: needsReason, autofocus: !fields.length });
    const by = h("input", { maxlength: 100, value: keptName.get(), autocomplete: "name" });
    const [key, problem, button] = [keyField(needsKey), h("p.problem", { role: "alert" }), h("button.primary", {}, action)];
    const close = () => form.closest("dialog")?.close();

    async function onsubmit(event) {
      event.preventDefault();
      button.disabled = true;
      keptName.set(by.value);
      try {
        const { effect } = await post(path, keptKey.get(), { ...body(), reason: reason.value, by: by.value });
        close();
        await corrected(effect);
      } catch (error) {
        // Someone else has done it, or an earlier try did and its answer was lost.
        if (error.reason === "stale") return [close(), await corrected(error.message)];
        fill(problem, key.refused(error));
        button.disabled = false;
      }
    }

    const form = h("form", { onsubmit },
      h("p", {}, text), fields,
      field(needsReason ? "Reason" : "Reason (optional)", reason, "It is kept for good."),
      field("Your name (optional)", by), key.element, problem,
      h("p.buttons", {}, h("button", { type: "button", onclick: close }, "Cancel"), button));
    dialog(title, form, []);
  }

  function rename(name, formerNames, standings) {
    const old = h("select", {}, [name, ...formerNames].map((one) => h("option", { value: one }, one)));
    const wanted = h("input", { required: true, maxlength: 100, list: "players", autofocus: true, autocomplete: "off" });
    const known = h("datalist", { id: "players" }, standings.filter((place) => place.player !== name).map((place) => h("option", { value: place.player })));
    ask({
      title: `Rename ${name}`,
      text: "Their games, in every league, count under the new name from now on. Give another player's name to merge the two.",
      action: "Rename",
      path: "/club/rename",
      fields: [formerNames.length > 0 && field("Old name", old, "To undo a merge, choose the old name and type it again."), field("New name", wanted), known],
      body: () => ({ old: old.value, new: wanted.value }),
    });
  }

  const aboutGame = (action, text) => (game) =>
    ask({ title: `${action} ${game.name}?`, text, action, path: `/club/${action.toLowerCase()}`, body: () => ({ game: game.id }), needsReason: action === "Void" });

  return {
    rename,
    void: aboutGame("Void", "It will count in no standings or ratings, and everyone can read why. Its log stays, and it can be restored."),
    restore: aboutGame("Restore", "It will count again, in its old place."),
  };
}
