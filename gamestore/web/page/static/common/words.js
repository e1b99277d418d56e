// Small pieces of English.

const BOT = "bot:";
const LIST = new Intl.ListFormat("en-GB");
const ORDINALS = new Intl.PluralRules("en-GB", { type: "ordinal" });
const ENDINGS = { one: "st", two: "nd", few: "rd", other: "th" };

export const LONGEST_NAME = 100;

export const listed = (items) => LIST.format(items);
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const ordinal = (number) => number + ENDINGS[ORDINALS.select(number)];
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const isBot = (name) => name.startsWith(BOT);
export const withoutBot = (name) => (isBot(name) ? name.slice(BOT.length) : name);
export const namesOf = (seats, names) => listed(seats.map((seat) => withoutBot(names[seat - 1])));

export function outcome({ status, winners, names }) {
  if (status === "abandoned") return "The game was abandoned";
  return `${namesOf(winners, names)} ${winners.length === 1 ? "wins" : "win"}!`;
}

const OPTION_WORDS = { rules: (value) => `${value} rules`, deals: (value) => counted(value, "deal"), target: (value) => `to ${value}` };

export const optionsOf = (game) =>
  Object.entries(game.options)
    .filter(([, value]) => value !== false)
    .sort()
    .map(([name, value]) => (value === true ? name : (OPTION_WORDS[name]?.(value) ?? `${name}: ${value}`)));

export function clock(seconds) {
  if (seconds >= 3600) return `${Math.floor(seconds / 3600)} h ${Math.floor((seconds % 3600) / 60)} min`;
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
