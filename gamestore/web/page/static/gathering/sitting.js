// Saying who you are: a new name takes a seat, and a known one asks for that seat back.
import { fill, h, update } from "../common/dom.js";
import { keepSetting, setting } from "../common/memory.js";
import { reportingTo, showProblem } from "../common/shell.js";
import { LONGEST_NAME } from "../common/words.js";
import { everyone } from "./connection.js";

const ALIKE = new Intl.Collator("en", { sensitivity: "base", ignorePunctuation: true });
const REFUSALS = { turned_away: "You were not let in.", expired: "Nobody let you in in time. You can ask again." };

const isFull = (table) => table.seats.length >= table.most_players;
const hasBots = (table) => table.seats.some((seat) => seat.bot);
const personNamed = (table, name) => everyone(table).find((one) => one.name === name);

function whoCanLetIn(table) {
  const { gone, gone_in: seconds } = personNamed(table, table.asked.name) ?? {};
  if (gone) return "Ask anyone at the table to press Let in.";
  return seconds ? `The host can let you in now, and any player in ${Math.ceil(seconds)} s.` : "The host can let you in now, and any player once you are waited for.";
}

export function sittingForm(connection, showNotes) {
  const name = h("input", { value: setting("name"), required: true, maxlength: LONGEST_NAME, autocomplete: "nickname", "aria-label": "Your name", placeholder: "Your name" });
  name.oninput = () => keepSetting("name", name.value); // the page is loaded again when a game starts
  const [title, button, known, problem] = [h("p", { role: "status" }), h("button.primary"), h("p.buttons"), h("p.problem", { role: "alert" })];
  const reporting = reportingTo(problem);
  const watch = h("button.quiet", { type: "button", onclick: dismiss }, "Just watch");
  const cancel = h("button.quiet", { type: "button", onclick: reporting(() => connection.turnAway(table.asked)) }, "Cancel");
  const element = h("form.panel.sitting", { onsubmit }, h("div.line", {}, title, watch, cancel), h("div.line", {}, name, button), problem, known);
  let [table, wasSeated, isDismissed, claimed] = [null, false, false, null];

  /** It makes room for the game, and comes back at its end. */
  function dismiss() {
    isDismissed = true;
    draw(table);
  }

  async function refuse(error) {
    await connection.look().catch(() => null);
    claimed = table.may_ask_for.find((one) => ALIKE.compare(one, name.value) === 0);
    showProblem(problem, claimed ? new Error(`${claimed} has a seat already. If that is not you, choose another name.`) : error);
    draw(table);
    name.focus();
  }

  async function onsubmit(event) {
    event.preventDefault();
    fill(problem);
    update(title, "Sitting down…");
    keepSetting("name", name.value.trim());
    await connection.sit(name.value, table.status === "playing").then(showNotes, refuse);
  }

  function heading() {
    if (table.asked?.status === "waiting") return `Waiting to be let in as ${table.asked.name}. ${whoCanLetIn(table)}`;
    if (REFUSALS[table.asked?.status]) return REFUSALS[table.asked.status];
    if (isFull(table) && !(table.games.length && hasBots(table))) return "Every seat is taken. If one is yours, say who you are.";
    if (table.status === "playing") return "This game has begun, so you are watching.";
    if (isFull(table)) return "Type your name to take a bot's seat.";
    return wasSeated ? "You no longer have a seat here." : "Type your name to sit down.";
  }

  const isLikely = (one) => one === claimed || !personNamed(table, one)?.connected;
  const comeBackButton = (one) =>
    h("button", { type: "button", onclick: reporting(() => connection.comeBack(one)) }, h("span", {}, `I am ${one}`));

  function draw(latest) {
    table = latest;
    const isAsking = table.asked?.status === "waiting";
    wasSeated ||= table.you !== null;
    watch.hidden = table.status !== "playing" || isAsking;
    cancel.hidden = !isAsking;
    element.hidden = table.you !== null || table.may_take_back || (isDismissed && !watch.hidden);
    name.parentNode.hidden = isAsking;
    update(title, heading());
    update(button, table.status === "playing" ? "Play in the next" : "Sit down");
    update(known, !isAsking && table.may_ask_for.filter(isLikely).map(comeBackButton));
  }

  return { element, draw, focus: () => name.focus(), hasFocus: () => document.activeElement === name };
}
