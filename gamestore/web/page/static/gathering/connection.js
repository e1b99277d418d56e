// A gathering as this browser knows it: the latest table, the WebSocket that keeps it so, and what a player may ask.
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

/** `on` has `table`, `online`, and `failed` (for good). */
export function connectToGathering(id, on) {
  const path = `/tables/${id}`;
  const [secret, { host }] = [seatSecret(id), gatheringOf(id)];
  let latest = null;
  // The server sends the table every four seconds, so silence means a lost connection.
  const socket = reconnectingSocket(path, {
    greeting: () => [{ type: "hello", token: secret }],
    receive,
    interrupted: () => on.online(false),
  });

  function heard(table) {
    if (table.version < latest?.version) return;
    latest = table;
    on.table(table);
  }

  function receive(message) {
    if (message.type === "table") {
      on.online(true);
      heard(message);
    } else if (PASSING.includes(message.reason)) {
      socket.retryLater();
    } else {
      socket.close();
      on.failed(new Refusal(message));
    }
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

  // The reply is the table as the host's token sees it, which has no seat.
  const asHost = (action, body) => ask(action, host, body).then(look);

  return {
    secret,
    host,
    look,
    follow: socket.open,
    hangUp: socket.close,
    sit: async (name, wait) => (await asPlayer("seats", { name, wait })).notes,
    leave: (seat) => (host ? asHost : asPlayer)(`seats/${seat}/leave`),
    addBot: (bot) => asHost("bots", { bot, bots: latest.seats.filter((seat) => seat.bot).length }),
    start: () => asHost("start"),
    goOn: () => asPlayer("go-on"),
    rematch: () => asPlayer("rematch", { after: latest.games.at(-1) }),
  };
}
