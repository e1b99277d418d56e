// The dialogs that correct results. Each stays open until the server has stored its correction.
import { post } from "../common/api.js";
import { confirmed, dialog } from "../common/dialogs.js";
import { fill, h } from "../common/dom.js";
import { counted } from "../common/words.js";
import { field } from "../lobby/option-fields.js";
import { kept, keptKey } from "./sheets/kept.js";
import { keyField } from "./sheets/sending.js";

const keptName = kept("corrector");

export function correctionDialogs(needsKey, corrected) {
  function ask({ title, text, action, path, fields = [], body, needsReason = false, isWanted = () => true }) {
    const reason = h("input", { maxlength: 500, required: needsReason, autofocus: !fields.length });
    const by = h("input", { maxlength: 100, value: keptName.get(), autocomplete: "name" });
    const [key, problem, button] = [keyField(needsKey), h("p.problem", { role: "alert" }), h("button.primary", {}, action)];
    const close = () => form.closest("dialog")?.close();

    async function onsubmit(event) {
      event.preventDefault();
      button.disabled = true;
      keptName.set(by.value);
      try {
        if (!(await isWanted())) return (button.disabled = false);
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

  function rename(name, standings) {
    const wanted = h("input", { required: true, maxlength: 100, list: "players", autofocus: true, autocomplete: "off" });
    const known = h("datalist", { id: "players" }, standings.filter((place) => place.player !== name).map((place) => h("option", { value: place.player })));
    const body = () => ({ old: name, new: wanted.value });

    async function isWanted() {
      const { games_together: together } = await post("/club/rename/preview", keptKey.get(), body());
      const warning = `${name} and ${wanted.value} sat together in ${counted(together, "game")}, so they are probably two people. Merged, those games are not rated.`;
      return !together || confirmed("Are they one person?", warning, "Merge them");
    }

    ask({
      title: `Rename ${name}`,
      text: "Their games, in every league, count under the new name from now on. Give another player's name to merge the two.",
      action: "Rename",
      path: "/club/rename",
      fields: [field("New name", wanted), known],
      body,
      isWanted,
    });
  }

  const part = (former, name) =>
    ask({
      title: `Part ${former} from ${name}?`,
      text: `Every game that was played as ${former} counts for ${former} again.`,
      action: "Part them",
      path: "/club/rename",
      body: () => ({ old: former, new: former }),
    });

  const release = (former, name) =>
    ask({
      title: `Free the name ${former}?`,
      text: `The games so far stay with ${name}. Whoever plays as ${former} from now on is another player.`,
      action: "Free the name",
      path: "/club/release",
      body: () => ({ name: former }),
    });

  /** An unlisted game's id opens its log, so the server gives it only for the key. */
  function unlock() {
    const key = keyField(true);
    key.element.hidden = false;
    const text = "An unlisted game can be voided or restored only with the server's key. With the right key, its name and its buttons appear.";
    dialog("Give the server's key", h("form", { onsubmit: (event) => [event.preventDefault(), location.reload()] },
      h("p", {}, text), key.element,
      h("p.buttons", {}, h("button", { type: "button", onclick: ({ target }) => target.closest("dialog").close() }, "Cancel"), h("button.primary", {}, "Go on"))), []);
  }

  const aboutGame = (action, text) => (game) =>
    ask({ title: `${action} ${game.name}?`, text, action, path: `/club/${action.toLowerCase()}`, body: () => ({ game: game.id }), needsReason: action === "Void" });

  return {
    rename,
    part,
    release,
    unlock: needsKey && unlock,
    void: aboutGame("Void", "It will count in no standings or ratings, and everyone can read why. Its log stays, and it can be restored."),
    restore: aboutGame("Restore", "It will count again, in its old place."),
  };
}
