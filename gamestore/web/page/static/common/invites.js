// A game's links, to copy or to open. Only those that still work are offered.
import { get, gameAddress, tokenOf } from "./api.js";
import { copyButton } from "./copying.js";
import { h } from "./dom.js";
import { forgetLink, linksOf } from "./memory.js";
import { player, seatMark } from "./shell.js";

/** A seat's link may have been replaced in another tab, or on another device. */
export async function liveLink(id, seat) {
  const link = linksOf(id).invites[seat];
  const isDead = link && (await get(`/games/${id}`, tokenOf(link)).then(() => false, (error) => error.reason === "denied"));
  if (isDead) forgetLink(id, tokenOf(link));
  return isDead ? null : link;
}

export async function liveLinks(id) {
  await Promise.all(Object.keys(linksOf(id).invites).map((seat) => liveLink(id, seat)));
  return linksOf(id);
}

export const isLocal = (link) => /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(link).hostname);

export const localWarning = (link) =>
  isLocal(link) && h("p.notice", { role: "note" },
    h("span", {}, "Links from this server work on this computer only. To let in friends on your network, start it again with ",
      h("code", {}, "gamestore serve --host 0.0.0.0")));

export const linkRow = (title, description, link, { text = () => link, actions } = {}) =>
  h("li", {},
    title && h("span.who", {}, title),
    link && h("input", { readonly: true, value: link, "aria-label": description, onfocus: ({ target }) => target.select() }),
    h("span.buttons", {}, link && copyButton("Copy", text, `Copy: ${description}`), actions));

export const seatRow = ({ id, invites }, seat, name, actions) =>
  linkRow([seatMark(seat), player(name)], `Link of seat ${seat}`, invites[seat], { text: () => liveLink(id, seat), actions });

export const watchRow = ({ id, watch }, actions) =>
  linkRow("Spectators", "Link to watch", watch ?? location.origin + gameAddress(id), { actions });

export function inviteList(links, seats) {
  const open = (selector, label, link, seat) => h(selector, { href: gameAddress(links.id, link && tokenOf(link)), "data-plays": seat }, label);
  return [
    h("p.muted", {}, "Send each person their own link. It opens in a browser, or in a terminal with ",
      h("code", {}, "gamestore join"), ". The cards are dealt when everyone has come."),
    localWarning(links.watch ?? location.origin),
    h("ul.links", {},
      Object.entries(links.invites).map(([seat, link]) => seatRow(links, seat, seats[seat - 1], open("a.button.primary", "Play", link, seat))),
      watchRow(links, open("a.button", "Watch")),
      links.host && linkRow("Host (keep this one)", "Link of the host", links.host, { actions: open("a.button", "Open", links.host) })),
  ];
}
