// What this browser has been given. The server keeps only the hashes of links and secrets, so it cannot give them again.
// Everything is read afresh each time, since another tab may have changed it.

const MOST_KEPT = 200;
const MOST_RECEIPTS = 2000;

function read(name) {
  try {
    return JSON.parse(localStorage.getItem(`gamestore.${name}`)) ?? history.state?.[name];
  } catch {
    return history.state?.[name];
  }
}

function write(name, value) {
  try {
    localStorage.setItem(`gamestore.${name}`, JSON.stringify(value));
  } catch {
    // Storage may be full or switched off. The tab's history then keeps a seat through a reload.
    history.replaceState({ ...history.state, [name]: value }, "");
  }
}

/** Entries with an `id`, the latest first. */
function shelf(name, isWhole, most = MOST_KEPT) {
  const all = () => [read(name)].flat().filter((entry) => entry?.id && isWhole(entry));
  const others = (id) => all().filter((entry) => entry.id !== id);
  return {
    all,
    find: (id) => all().find((entry) => entry.id === id),
    put: (entry) => write(name, [entry, ...others(entry.id)].slice(0, most)),
    remove: (id) => write(name, others(id)),
  };
}

/** `key`, the server's, and `name`, the player's. */
export const setting = (name) => String(read(name) ?? "");
export const keepSetting = write;

/** `{ id, host, watch, invites, seats }`, where `seats` are those that were played here, or `{ id, gathering, wasDealtIn, refusedAt }`.
 * Either may have the latest `hint`. */
const games = shelf("links", (game) => game.invites && game.seats);

export const remembered = games.all;
export const forget = games.remove;
export const linksOf = (id) => games.find(id) ?? { id, invites: {}, seats: [] };

export function remember(id, { invites, seats = [], ...links }) {
  const known = linksOf(id);
  games.put({ ...known, ...links, invites: { ...known.invites, ...invites }, seats: [...new Set([...known.seats, ...seats])] });
}

/** For a link that has been replaced. */
export function forgetLink(id, token) {
  const { invites, seats, ...links } = linksOf(id);
  const [seat] = Object.entries(invites).find(([, link]) => link.endsWith(`#${token}`)) ?? [];
  if (!seat) return;
  delete invites[seat];
  games.put({ ...links, invites, seats: seats.filter((one) => one !== Number(seat)) });
}

/** `{ id, secret, host, visitedAt }`: the secret holds this browser's seat, and `host` is the host's token. */
const gatherings = shelf("gatherings", () => true);

export const rememberedGatherings = gatherings.all;
export const forgetGathering = gatherings.remove;
export const gatheringOf = (id) => gatherings.find(id) ?? { id };
export const rememberGathering = (id, news) => gatherings.put({ ...gatheringOf(id), ...news, visitedAt: Date.now() });

/** `{ id, text, isSigned }`: the text is as `gamestore audit --receipts` reads it. */
export const receipts = shelf("receipts", (receipt) => receipt.text, MOST_RECEIPTS);
