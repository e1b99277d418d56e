export const API = "/api/v1";

export class Refusal extends Error {
  constructor({ error, reason }) {
    super(error);
    this.reason = reason;
  }
}

/** The reasons for a refusal after which it is worth asking again. */
export const PASSING = ["limit", "unavailable"];

const UNREACHABLE = { error: "The server cannot be reached; try again in a moment.", reason: "unavailable" };
const PATIENCE_MS = 12000; // for a change or a quick read; a review may rightly take longer
const QUICK = /^\/(catalogue|tables\/)/;

const awaitingServer = new Set();

export const isUnreachable = (error) => error.message === UNREACHABLE.error;

/** Runs `action` once, when the server has answered something that was asked after this call. */
export const whenServerIsBack = (action) => awaitingServer.add(action);

export const serverAnswered = (actions = [...awaitingServer]) => actions.forEach((action) => awaitingServer.delete(action) && action());

const authorised = (token) => token && { authorization: `Bearer ${token}` };

async function request(method, path, token, body) {
  const headers = { ...authorised(token), ...(body && { "content-type": "application/json" }) };
  const signal = method === "POST" || QUICK.test(path) ? AbortSignal.timeout(PATIENCE_MS) : null;
  const awaiting = [...awaitingServer];
  const reply = await fetch(API + path, { method, headers, body: body && JSON.stringify(body), signal }).catch(() => null);
  const content = await reply?.json().catch(() => null);
  if (content) serverAnswered(awaiting);
  if (reply?.ok && content) return content;
  throw new Refusal(content?.error ? content : UNREACHABLE);
}

/** Saves a file that needs a token, which a plain link cannot send. */
export async function download(address, token, name) {
  const reply = await fetch(address, { headers: { ...authorised(token) } }).catch(() => null);
  if (!reply?.ok) throw new Refusal((await reply?.json().catch(() => null)) ?? UNREACHABLE);
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(await reply.blob()), download: name }).click();
}

export const get = (path, token) => request("GET", path, token);
export const post = (path, token, body) => request("POST", path, token, body);

export const socketAddress = (path) => `${location.origin.replace(/^http/, "ws")}${API}${path}/live`;
export const gatheringAddress = (id) => `/t/${id}`;
export const gameAddress = (id, token) => `/g/${id}${token ? `#${token}` : ""}`;
export const replayAddress = (id, token) => `/g/${id}/replay${token ? `#${token}` : ""}`;
export const sheetAddress = (id) => `/record/${id}`;
export const exportAddress = (id, format) => `${API}/games/${id}/export?format=${format}`;
export const tokenOf = (link) => new URL(link).hash.slice(1);
