// What stands under the sheet: a deal's points to type, the result to confirm, or the end.
import { replayAddress } from "../../common/api.js";
import { confirmed } from "../../common/dialogs.js";
import { h } from "../../common/dom.js";
import { player } from "../../common/shell.js";
import { listed, outcome } from "../../common/words.js";
import { addressOf } from "../addresses.js";

const TOTALS_THAT_FIT = 4; // in the sheet, on a phone

// A double tap's second half may land on whatever the first has put there, so these count as choices.
const button = (selector, label, onclick) => h(selector, { type: onclick && "button", onclick, "data-choice": label }, label);

function askFirst(label, title, text, act) {
  return [label, async () => (await confirmed(title, text, label)) && act()];
}

function confirming(game, label, send) {
  const scores = listed(game.names.map((name, index) => `${name} ${game.scores[index]}`));
  return askFirst(label, "Is this the result?", `${scores}. After this, no deal can be corrected.`, () => send({ action: "confirm" }));
}

/** `draft` is `{ deal, isCorrection, typed }`. */
export function dealForm(game, draft, { send, type, cancel, complain }) {
  const { deal, isCorrection } = draft;
  const inputs = game.names.map((_, seat) =>
    h("input", { type: "number", inputmode: "numeric", placeholder: 0, value: draft.typed[seat], oninput: () => type(inputs.map((input) => input.value)) }));
  const withdraw = askFirst("Withdraw it", `Withdraw deal ${deal}?`, "Its points leave the totals. The log keeps what was written.", () => send({ action: "withdraw", deal }));
  const abandon = askFirst("Abandon", "Abandon this game?", "It ends with no result.", () => send({ action: "abandon" }));

  function onsubmit(event) {
    event.preventDefault();
    if (inputs.every((input) => input.value === "")) complain("Type the points first.");
    else send({ action: isCorrection ? "correct" : "report", deal, points: inputs.map((input) => Number(input.value)) });
  }

  return h("form", { onsubmit },
    h("h2", {}, isCorrection ? `Correct deal ${deal}` : `Deal ${deal}`),
    h("div.points", {}, inputs.map((input, seat) =>
      h("div", {}, h("label.field", {}, player(game.names[seat]), input), game.names.length > TOTALS_THAT_FIT && h("small.muted", {}, `Total ${game.scores[seat]}`)))),
    button("button.primary.large", isCorrection ? "Save the correction" : `Save deal ${deal}`),
    h("p.buttons", {},
      isCorrection || game.at_end
        ? [button("button.quiet", "Cancel", cancel), deal === game.deals.length && button("button.quiet", ...withdraw)]
        : [deal > 1 && button("button.quiet", ...confirming(game, "End the game here", send)), button("button.quiet", ...abandon)]));
}

export const resultForm = (game, { send, playOn }) =>
  h("form", {},
    h("h2", {}, "That was the last deal"),
    h("p", {}, "Check the sheet. To correct a deal, tap its number."),
    button("button.primary.large", ...confirming(game, "Confirm the result", send)),
    h("p.buttons", {}, button("button.quiet", "Play one more deal", playOn)));

export const ending = (game) =>
  h("form", {},
    h("h2.outcome", {}, outcome(game)),
    h("p.buttons", {},
      h("a.button.primary", { href: "/record" }, "Keep score for another game"),
      h("a.button", { href: addressOf({ league: game.league }) }, "Standings"),
      h("a.button", { href: replayAddress(game.id) }, "Log and audit")));
