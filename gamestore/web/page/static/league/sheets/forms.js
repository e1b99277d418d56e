// What stands under the sheet: a deal's points to type, the result to confirm, or the end.
import { replayAddress } from "../../common/api.js";
import { confirmed } from "../../common/dialogs.js";
import { h } from "../../common/dom.js";
import { player } from "../../common/shell.js";
import { listed, outcome } from "../../common/words.js";
import { addressOf, mendingAddress } from "../addresses.js";
import { isBlank, pointsBox } from "./points.js";

// A double tap's second half may land on whatever the first has put there, so these count as choices.
const button = (selector, label, onclick) => h(selector, { type: onclick && "button", onclick, "data-choice": label }, label);

function askFirst(label, title, text, act) {
  return [label, async () => (await confirmed(title, text, label)) && act()];
}

export const isVoid = (game) => game.labels.includes("void");

const mendLink = (game, label) => h("a.button.quiet", { href: mendingAddress(game.id) }, label);

const byName = (game, points) => listed(game.names.map((name, index) => `${name} ${points[index]}`));

const confirmResult = async (game, label, send) =>
  (await confirmed("Is this the result?", `${byName(game, game.scores)}. It will count in the standings.`, label)) && send({ action: "confirm" });

/** `draft` is `{ deal, typed }`, and for a correction `was`, the points that it began from. `send` gives the sheet as saved. */
export function dealForm(game, draft, { send, type, cancel, complain }) {
  const { deal, was: isCorrection } = draft;
  const inputs = game.names.map((_, seat) => pointsBox({ value: draft.typed[seat], oninput: () => type(typed()) }));
  const typed = () => inputs.map((input) => input.value);
  const save = () => send({ action: isCorrection ? "correct" : "report", deal, points: typed().map(Number) });
  const withdraw = askFirst("Withdraw it", `Withdraw deal ${deal}?`, "Its points leave the totals. The log keeps what was written.", () => send({ action: "withdraw", deal }));
  const abandon = askFirst("Abandon", "Abandon this game?", "It ends with no result.", () => send({ action: "abandon" }));

  function onsubmit(event) {
    event.preventDefault();
    if (isBlank(typed())) complain("Type the points first.");
    else save();
  }

  async function endHere({ target }) {
    if (!target.form.reportValidity()) return;
    const text = `You have typed ${byName(game, typed().map(Number))}. To end without this deal, cancel and empty its boxes.`;
    const latest = isBlank(typed()) ? game : (await confirmed(`Save deal ${deal} first?`, text, "Save it")) && (await save());
    if (latest) await confirmResult(latest, "End the game here", send);
  }

  return h("form", { onsubmit },
    h("h2", {}, isCorrection ? `Correct deal ${deal}` : `Deal ${deal}`),
    h("div.points", {}, inputs.map((input, seat) => h("label.field", {}, player(game.names[seat]), input))),
    button("button.primary.large", isCorrection ? "Save the correction" : `Save deal ${deal}`),
    h("p.buttons", {},
      isCorrection || game.at_end
        ? [button("button.quiet", "Cancel", cancel), deal === game.deals.length && button("button.quiet", ...withdraw)]
        : [deal > 1 && button("button.quiet", "End the game here", endHere), button("button.quiet", ...abandon), mendLink(game, "Change names, date or league")]));
}

export const resultForm = (game, { send, playOn }) =>
  h("form", {},
    h("h2", {}, "That was the last deal"),
    h("p", {}, "Check the sheet. To correct a deal, tap its number."),
    button("button.primary.large", "Confirm the result", () => confirmResult(game, "Confirm the result", send)),
    h("p.buttons", {}, button("button.quiet", "Play one more deal", playOn)));

export const following = (write) =>
  h("form", {},
    h("p", {}, "You are following this game. The sheet keeps itself up to date."),
    h("p.buttons", {}, button("button", "Keep score on this device", write)));

export const ending = (game) =>
  h("form", {},
    h("h2.outcome", {}, isVoid(game) ? "This game is void" : outcome(game)),
    h("p.buttons", {},
      h("a.button.primary", { href: `/record?like=${game.id}` }, "Keep score for another game"),
      h("a.button", { href: addressOf({ league: game.league }) }, "Standings"),
      h("a.button", { href: replayAddress(game.id) }, "Log and audit"),
      game.status === "finished" && !isVoid(game) && mendLink(game, "Mend this result")));
