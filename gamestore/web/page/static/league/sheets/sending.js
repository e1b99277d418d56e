// Getting a request through a bad network. The server counts each of ours once, so sending it again is safe.
import { PASSING, post } from "../../common/api.js";
import { h } from "../../common/dom.js";
import { field } from "../../lobby/option-fields.js";
import { keptKey } from "./kept.js";

export const PATIENCE_MS = 8000;
const RETRY_MS = 1500;

export const NOT_SAVED = "Not saved yet. This page keeps trying, even after a reload.";

/** Settles with the server's answer, however long that takes. `onDelay` is called whenever a try has failed. */
export const deliver = (path, body, onDelay) =>
  new Promise((resolve, reject) => {
    function attempt() {
      const silence = new Promise((_, giveUp) => setTimeout(() => giveUp({ reason: "unavailable" }), PATIENCE_MS));
      Promise.race([post(path, keptKey.get(), body), silence]).then(resolve, (error) => {
        if (!PASSING.includes(error.reason)) return reject(error);
        onDelay();
        return setTimeout(attempt, RETRY_MS);
      });
    }
    attempt();
  });

/** It shows only while the key is unknown, or was refused. */
export function keyField(needsKey) {
  const input = h("input", { type: "password", pattern: "\\s*[!-~]+\\s*", autocomplete: "current-password" });
  const element = field("Server's key", input, "Only those who have it can record or correct a result.");
  input.oninput = () => keptKey.set(input.validity.valid && input.value.trim());
  element.hidden = !needsKey || Boolean(keptKey.get());
  return {
    element,
    accepted: () => (element.hidden = true),
    /** Gives the words for a refusal. */
    refused(error) {
      if (error.reason !== "denied") return error.message;
      if (!needsKey) return "This server has no key, so results can be recorded or corrected only on its own computer.";
      element.hidden = false;
      return `${input.value || keptKey.get() ? "That key is wrong" : "This needs the server's key"}; ask whoever runs the server.`;
    },
  };
}
