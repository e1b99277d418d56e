// The links that this browser has been given. The server keeps only their hashes, so it cannot give them again.

const KEY = "gamestore.links";
const MOST_GAMES = 200;

/** Newest first: `{ id, host, watch, invites, seats }`, where `seats` are those that were played here. */
export function remembered() {
  try {
    return JSON.parse(localStorage.getItem(KEY)).filter((game) => game.id && game.invites && game.seats);
  } catch {
    return [];
  }
}

function keep(games) {
  try {
    localStorage.setItem(KEY, JSON.stringify(games.slice(0, MOST_GAMES)));
  } catch {
    // Storage may be full or switched off, and the links still work without it.
  }
}

const others = (id) => remembered().filter((game) => game.id !== id);

export const linksOf = (id) => remembered().find((game) => game.id === id) ?? { id, invites: {}, seats: [] };

export function remember(id, { invites, seats = [], ...links }) {
  const known = linksOf(id);
  const merged = { invites: { ...known.invites, ...invites }, seats: [...new Set([...known.seats, ...seats])] };
  keep([{ ...known, ...links, ...merged }, ...others(id)]);
}

/** For a link that has been replaced. */
export function forgetLink(id, token) {
  const { invites, seats, ...links } = linksOf(id);
  const [seat] = Object.entries(invites).find(([, link]) => link.endsWith(`#${token}`)) ?? [];
  if (!seat) return;
  delete invites[seat];
  keep([{ ...links, invites, seats: seats.filter((one) => one !== Number(seat)) }, ...others(id)]);
}

export const forget = (id) => keep(others(id));
