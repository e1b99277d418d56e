// The replay as the server shows it. Its place is kept in the query, and its address never holds a token.
import { icon } from "../common/art.js";
import { download, exportAddress, get, gameAddress, replayAddress } from "../common/api.js";
import { dialog } from "../common/dialogs.js";
import { h } from "../common/dom.js";
import { linksOf } from "../common/memory.js";
import { showReplay } from "./replay.js";

/** People share addresses, so a token moves from there to this tab's history, where a reload finds it. */
function withdrawn(given) {
  const token = given ?? history.state?.token ?? null;
  history.replaceState({ token }, "", location.pathname + location.search);
  return token;
}

/** A link that has been replaced still gets what anyone may see. */
async function fetchReplay(id, token) {
  try {
    return { replay: await get(`/games/${id}/replay`, token), token };
  } catch (error) {
    if (error.reason !== "denied") throw error;
    return { replay: await get(`/games/${id}/replay`), token: null };
  }
}

function ownSeat(id, token) {
  const { invites, seats } = linksOf(id);
  const [invited] = Object.entries(invites).find(([, link]) => link.endsWith(`#${token}`)) ?? [];
  return Number(invited ?? seats[0]);
}

/** A fork's parent, with its name and address if this server has it. */
const linked = (parent) =>
  get(`/games/${parent.id}`).then(({ view }) => ({ ...parent, name: view.name, href: `${replayAddress(parent.id)}?turn=${parent.turn}` }), () => parent);

function whyUnreviewed({ kind, game, audit }) {
  if (audit.failed_at) return "A damaged game has no review here.";
  if (kind.reported) return "There is no record of the play to review.";
  return game.status === "playing" && "The review opens when the game ends.";
}

export async function openReplay(name, given) {
  const offered = withdrawn(given);
  const { replay, token } = await fetchReplay(name, offered);
  const { id, parent } = replay.game; // links use the id, since `last` will later mean another game
  const hasEnded = replay.game.status !== "playing";
  const isWhole = !replay.audit.failed_at;
  const unreviewed = whyUnreviewed(replay);

  // The file shows what the screen does: an unfinished game needs the token for that, and an ended one the seat.
  const saveFile = (seat) =>
    download(exportAddress(id, "html") + (hasEnded && seat ? `&as=${seat}&reveal=true` : ""), token, `${id}.html`)
      .catch((error) => dialog("Nothing was saved", h("p", {}, error.message)));

  showReplay({ ...replay, game: { ...replay.game, parent: parent && (await linked(parent)) } }, {
    review: (seat) => (unreviewed ? Promise.reject(new Error(unreviewed)) : get(`/games/${id}/review${seat ? `?as=${seat}` : ""}`)),
    place: new URLSearchParams(location.search),
    ownSeat: ownSeat(id, offered),
    addressOf: (place) => `${replayAddress(id)}?${place}`,
    linkTo: (place) => `${location.origin}${replayAddress(id)}?${place}`,
    home: "/",
    notice: offered && !token && !hasEnded && h("p.notice", { role: "note" }, icon("warning"), "Your link has been replaced, so this is the public replay."),
    actions: isWhole && h("a.button.quiet", { href: gameAddress(id, token) }, "Table"),
    downloads: (seat) => isWhole && [
      h("button", { onclick: () => saveFile(seat()) }, "Save as one file"),
      hasEnded && h("a.button", { href: exportAddress(id, "log"), download: "" }, "Save the log"),
    ],
  });
}
