// How a game's cards were dealt, and whether its players can trust that.
import { icon } from "./art.js";
import { h } from "./dom.js";

const WARNINGS = {
  reported: (game) => `Reported: played with real cards on ${game.played_on}.`,
  void: (game) => `This game is void, and counts in no standings or ratings: ${game.void_reason}`,
  stacked: () => "This game is stacked: its first deal was chosen, not shuffled.",
  seeded: () => "This game is seeded: whoever knows the seed knows the deals.",
  forked: ({ parent }) =>
    h("span", {}, "This game is forked from ", parent.href ? h("a", { href: parent.href }, parent.name) : `the game with the id ${parent.id}`, ` after turn ${parent.turn}.`),
};

export const warnings = (game) =>
  game.labels
    .filter((label) => Object.hasOwn(WARNINGS, label))
    .map((label) => h("p.notice", { role: "note" }, icon("warning"), WARNINGS[label](game)));

export const fact = (name, value) => value && [h("dt", {}, name), h("dd", {}, h("code", {}, value))];
