// A gathering as this browser knows it: the latest table, the WebSockets that keep it so, and what a player may ask.
import { get, PASSING, post, Refusal } from "../common/api.js";
import { gatheringOf, rememberGathering } from "../common/memory.js";
import { newSecret } from "../common/random.js";
import { reconnectingSocket } from "../common/socket.js";

/** It is stored before it is first used, so a reply that is lost cannot lose the seat. */
export function seatSecret(id) {
  const secret = gatheringOf(id).secret ?? newSecret();
  rememberGathering(id, { secret });
  return secret;
}

export const everyone = (table) => [...table.players, ...table.seats];

/** The table comes as the seat's secret sees it, and the host's token may always do these things. */
const withHostsRights = (table) => ({
  ...table,
  may_manage: true,
  seats: table.seats.map((seat) => ({ ...seat, may_remove: true })),
  requests: table.requests.map((request) => ({ ...request, may_let_in: true, may_turn_away: true })),
});

/** `on` has `table`, `online`, and `failed` (for good). */
export function connectToGathering(id, on) {
  const path = `/tables/${id}`;
  const [secret, { host }] = [seatSecret(id), gatheringOf(id)];
  const manager = host ?? secret;
  let [latest, ticking] = [null, null];
  // The host's token has a socket of its own, only to show that the host is here.
  const sockets = [socketFor(secret, heard, on.online), host && socketFor(host, () => null, () => null)].filter(Boolean);

  // The server sends the table every four seconds, so silence means a lost connection.
  function socketFor(token, hear, online) {
    const socket = reconnectingSocket(path, { greeting: () => [{ type: "hello", token }], receive, interrupted: () => online(false) });

    function receive(message) {
      if (message.type === "table") {
        online(true);
        hear(message);
      } else if (PASSING.includes(message.reason)) {
        socket.retryLater();
      } else {
        socket.close();
        on.failed(new Refusal(message));
      }
    }

    return socket;
  }

  function heard(table) {
    if (table.version < latest?.version) return;
    latest = table;
    clearTimeout(ticking);
    if (everyone(table).some((one) => one.gone_in)) ticking = setTimeout(countDown, 1000);
    on.table(host ? withHostsRights(table) : table);
  }

  /** Only the server can say that someone has gone, so it is asked when a count runs out. */
  function countDown() {
    const later = (one) => ({ ...one, gone_in: one.gone_in && one.gone_in - 1 });
    if (everyone(latest).some((one) => one.gone_in && one.gone_in <= 1)) look().catch(() => null);
    else heard({ ...latest, seats: latest.seats.map(later), players: latest.players.map(later) });
  }

  const look = async () => heard(await get(path, secret));

  /** Asking twice is safe, and the first try may have met a connection that had died unnoticed. */
  function ask(action, token, body) {
    const send = () => post(`${path}/${action}`, token, body);
    return send().catch((error) => (error.reason === "unavailable" ? send() : Promise.reject(error)));
  }

  async function asPlayer(action, body) {
    const table = await ask(action, secret, body);
    heard(table);
    return table;
  }

  // The reply may be the table as the host's token sees it, which has no seat.
  const asManager = (action, body) => ask(action, manager, body).then(look);
  const settle = (action) => ({ id: request, name }) => asManager(action, { name, request });

  async function comeBack(name) {
    const { asked } = await asPlayer("come-back", { name });
    if (host) await settle("let-in")(asked);
  }

  return {
    secret,
    host,
    look,
    comeBack,
    follow: () => sockets.forEach((socket) => socket.open()),
    hangUp: () => sockets.forEach((socket) => socket.close()),
    sit: async (name, wait) => (await asPlayer("seats", { name, wait })).notes,
    leave: (seat) => asManager(`seats/${seat}/leave`),
    addBot: (bot) => asManager("bots", { bot, bots: latest.seats.filter((seat) => seat.bot).length }),
    start: () => asManager("start"),
    letIn: settle("let-in"),
    turnAway: settle("turn-away"),
    standIn: () => asPlayer("stand-in"),
    takeBack: () => asPlayer("take-back"),
    goOn: () => asPlayer("go-on"),
    rematch: () => asPlayer("rematch", { after: latest.games.at(-1) }),
  };
}
