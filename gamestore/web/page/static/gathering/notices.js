// What a table tells one viewer about its seats, most pressing first. The server says what that viewer may do.
// A notice is `{ key, text, actions, stays, passes }`, and an action `[label, run, selector]`.
// One that `stays` cannot be closed, and one that `passes` closes by itself.
import { confirmed } from "../common/dialogs.js";
import { listed } from "../common/words.js";
import { everyone } from "./connection.js";

const MOST_NAMED = 2;

const whoAgreed = (by) => by ?? "the host";
const namesOf = (people) => people.map((one) => one.name);
const briefly = (names) => (names.length > MOST_NAMED ? `${names[0]} and ${names.length - 1} others` : listed(names));
const subject = (names, one, many) => `${briefly(names)} ${names.length === 1 ? one : many}`;

/** Those in the game that is on, or else those who are seated for the next. */
const othersAt = (table) => (table.status === "playing" ? table.players : table.seats).filter((one) => !one.bot && one.id !== table.you);

function ownSeat({ replaced, may_take_back: mayTakeBack, waits_for_deal: waitsForDeal, you }, connection) {
  if (replaced) {
    const text = `Your seat is now on another device, let in by ${whoAgreed(replaced.by)}.`;
    return { key: "replaced", text, stays: mayTakeBack, actions: mayTakeBack ? [["Win it back", connection.takeBack]] : [] };
  }
  if (mayTakeBack) {
    const text = you === null ? "You have left this game." : "A bot is playing for you.";
    return { key: "take back", text, stays: true, actions: [["Take my seat back", connection.takeBack]] };
  }
  return waitsForDeal && { key: "next deal", text: "You are back. A bot plays out this deal, and you get cards from the next deal or game." };
}

function request(table, connection, asked) {
  const holder = everyone(table).find((one) => one.name === asked.name);
  const warning = `That device gets ${asked.name}'s seat and cards. Check with ${asked.name} that it is theirs.`;
  const letIn = async () => (await confirmed(`Is it ${asked.name}?`, warning, "Yes, let them in")) && connection.letIn(asked);
  const wait = !asked.may_let_in && holder?.gone_in ? ` You can agree in ${Math.ceil(holder.gone_in)} s.` : "";
  return {
    key: `request ${asked.id}`,
    text: holder?.id === table.you ? "Another device asks for your seat." : `A new device asks for ${asked.name}'s seat.${wait}`,
    stays: true,
    actions: [asked.may_let_in && ["Let in", letIn], asked.may_turn_away && ["Turn away", () => connection.turnAway(asked), "button"]].filter(Boolean),
  };
}

export const returned = ({ id, name, by, won_back: wonBack }) => ({
  key: `return ${id}`,
  text: wonBack ? `${name}'s first device has won the seat back.` : `${name} is back on a new device, let in by ${whoAgreed(by)}.`,
  passes: true,
});

const standIn = ({ may_stand_in_for: names }, connection) =>
  names.length > 0 && { key: "stand in", text: `${subject(names, "has", "have")} gone.`, stays: true, actions: [["Let a bot play on", connection.standIn]] };

function outlook(table, away) {
  const seconds = Math.ceil(Math.min(...away.map((one) => one.gone_in ?? Infinity)));
  const isCounting = seconds < Infinity;
  if (table.you === null || !table.games.length) return "They can come back by this table's link.";
  if (table.status !== "playing") return isCounting ? `In ${seconds} s you can go on without them.` : "You can play again without them.";
  return isCounting ? `A bot can play on for them in ${seconds} s.` : "If they keep you waiting, a bot can play on.";
}

function disconnected(table) {
  const away = othersAt(table).filter((one) => !one.connected && !one.stood_in);
  const key = `away ${namesOf(away)} ${away.some((one) => one.gone_in)}`;
  const words = away.every((one) => one.gone) ? ["has gone.", "have gone."] : ["is disconnected.", "are disconnected."];
  return away.length > 0 && { key, text: `${subject(namesOf(away), ...words)} ${outlook(table, away)}` };
}

function stoodIn(table) {
  const names = namesOf(othersAt(table).filter((one) => one.stood_in));
  return names.length > 0 && { key: `stood in ${names}`, text: `A bot plays for ${briefly(names)}, who can come back by this table's link.` };
}

export const noticesOf = (table, connection) => [
  ownSeat(table, connection),
  ...table.requests.filter((asked) => asked.may_let_in || table.you !== null).map((asked) => request(table, connection, asked)),
  standIn(table, connection),
  ...table.returns.map(returned),
  disconnected(table),
  stoodIn(table),
].filter(Boolean);
