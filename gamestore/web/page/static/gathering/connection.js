// A gathering as this browser knows it: the latest table, the WebSocket that keeps it so, and what a player may ask.
import { get, PASSING, post, Refusal, socketAddress } from "../common/api.js";
import { gatheringOf, rememberGathering } from "../common/memory.js";
import { newSecret } from "../common/random.js";

const SILENCE_MS = 12000; // the server sends the table every four seconds
const RETRY_MS = 1500;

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
  let [latest, socket, timer] = [null, null, null];

  function heard(table) {
    if (table.version < latest?.version) return;
    latest = table;
    on.table(table);
  }

  function hangUp() {
    clearTimeout(timer);
    if (socket) Object.assign(socket, { onopen: null, onmessage: null, onclose: null }).close();
    socket = null;
  }

  function lost() {
    hangUp();
    on.online(false);
    timer = setTimeout(follow, RETRY_MS);
  }

  function receive(message) {
    clearTimeout(timer);
    timer = setTimeout(lost, SILENCE_MS);
    if (message.type === "table") {
      on.online(true);
      heard(message);
    } else if (!PASSING.includes(message.reason)) {
      hangUp();
      on.failed(new Refusal(message));
    }
  }

  function follow() {
    hangUp();
    timer = setTimeout(lost, SILENCE_MS);
    socket = new WebSocket(socketAddress(path));
    socket.onopen = () => socket.send(JSON.stringify({ type: "hello", token: secret }));
    socket.onmessage = ({ data }) => receive(JSON.parse(data));
    socket.onclose = lost;
  }

  // A phone that has slept may hold a socket that looks open and never answers.
  document.addEventListener("visibilitychange", () => socket && !document.hidden && follow());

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
    follow,
    hangUp,
    sit: async (name, wait) => (await asPlayer("seats", { name, wait })).notes,
    leave: (seat) => (host ? asHost : asPlayer)(`seats/${seat}/leave`),
    addBot: (bot) => asHost("bots", { bot, bots: latest.seats.filter((seat) => seat.bot).length }),
    start: () => asHost("start"),
    goOn: () => asPlayer("go-on"),
    rematch: () => asPlayer("rematch", { after: latest.games.at(-1) }),
  };
}
