// This browser's own games and tables. They may be unlisted, or crowded out of a busy server's lists.
import { get } from "../common/api.js";
import { forget, forgetGathering, remembered, rememberedGatherings } from "../common/memory.js";
import { keepReceipt } from "../common/receipts.js";

const MOST_GAMES = 20;
const MOST_TABLES = 5;
const TABLE_KEPT_MS = 24 * 60 * 60 * 1000;

const ended = new Map();

const unlessGone = (forgetIt) => (error) => {
  if (error.reason === "not_found") forgetIt();
  return null;
};

async function lookUp({ id }) {
  const game = ended.get(id) ?? (await get(`/games/${id}`).catch(unlessGone(() => forget(id))))?.view;
  if (game && game.status !== "playing" && !ended.has(id)) {
    ended.set(id, game);
    await keepReceipt(id); // it may have ended while this browser was away
  }
  return game;
}

export const ownGames = async () => (await Promise.all(remembered().slice(0, MOST_GAMES).map(lookUp))).filter(Boolean);

/** One where this browser only watched is left out, and so is one that has been idle for a day. */
export async function ownTables() {
  async function look({ id, secret, host, visitedAt }) {
    const table = await get(`/tables/${id}`, secret).catch(unlessGone(() => forgetGathering(id)));
    const isCurrent = table?.status === "playing" || Date.now() - visitedAt < TABLE_KEPT_MS;
    return table && isCurrent && (host || table.you || table.dealt_in) ? table : null;
  }
  return (await Promise.all(rememberedGatherings().slice(0, MOST_TABLES).map(look))).filter(Boolean);
}
