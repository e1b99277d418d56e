import { h } from "../common/dom.js";

export const turnButton = (word, turn, go) => h("button.turn", { onclick: () => go(turn), "aria-label": `Go to ${word} ${turn}` }, turn);

export const dataTable = (label, headings, rows) =>
  h("div.scroller", { tabindex: 0, role: "group", "aria-label": label },
    h("table", {}, h("thead", {}, h("tr", {}, headings.map((heading) => h("th", { scope: "col" }, heading)))), h("tbody", {}, rows)));
