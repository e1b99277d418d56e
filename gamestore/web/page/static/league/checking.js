// What a doubter needs: the corrections that touch a league, and the command that audits its season.
import { h } from "../common/dom.js";
import { panel } from "../common/shell.js";
import { day } from "./figures.js";

const forShell = (word) => (/^[\p{L}\p{N}_.:/][\p{L}\p{N}_.:/-]*$/u.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`);

export function correctionList(corrections) {
  const item = ({ date, effect, reason, by }) =>
    h("li", {},
      h("p", {}, h("bdi", {}, effect)),
      h("p.muted", {}, day(date), by && [" · by ", h("bdi", {}, by)], reason && [" · ", h("bdi", {}, reason)]));
  return panel("Corrections", h("ul.corrections", {}, corrections.map(item)));
}

export const auditPanel = (league) =>
  panel("Check this table",
    h("p", {}, "With gamestore on your own computer, this checks the season's games and works the table out again. It needs no key."),
    h("p", {}, h("code.command", {}, `gamestore --server ${forShell(location.origin)} audit --league ${forShell(league)}`)));
