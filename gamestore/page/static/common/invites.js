// A game's links, to copy or to open.
import { tableAddress, tokenOf } from "./api.js";
import { copyButton } from "./copying.js";
import { h } from "./dom.js";
import { player, seatMark } from "./shell.js";

export const linkRow = (title, description, link, ...actions) =>
  h("li", {},
    h("span.who", {}, title),
    link && h("input", { readonly: true, value: link, "aria-label": description, onfocus: ({ target }) => target.select() }),
    h("span.buttons", {}, link && copyButton("Copy", () => link, `Copy: ${description}`), actions));

export const seatRow = (seat, name, link, ...actions) =>
  linkRow([seatMark(seat), player(name)], `Link of seat ${seat}`, link, actions);

export const watchRow = ({ id, watch }, ...actions) =>
  linkRow("Spectators", "Link to watch", watch ?? location.origin + tableAddress(id), actions);

export function inviteList(links, seats) {
  const open = (selector, label, link) => h(selector, { href: tableAddress(links.id, link && tokenOf(link)) }, label);
  return [
    h("p.muted", {}, "Send each person their own link. It opens in a browser, or in a terminal with ",
      h("code", {}, "gamestore join"), ". The cards are dealt when everyone has come."),
    h("ul.links", {},
      Object.entries(links.invites).map(([seat, link]) =>
        seatRow(seat, seats[seat - 1], link, open("a.button.primary", "Play", link))),
      watchRow(links, open("a.button", "Watch")),
      links.host && linkRow("Host (keep this one)", "Link of the host", links.host, open("a.button", "Open", links.host))),
  ];
}
