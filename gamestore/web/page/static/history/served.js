// The replay as the server shows it. Its place is kept in the query, and its address never holds a token.
import { icon } from "../common/art.js";
import { download, exportAddress, get, gameAddress } from "../common/api.js";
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

function whyUnreviewed({ kind, game, audit }) {
  if (audit.failed_at) return "A damaged game has no review here.";
  if (kind.reported) return "There is no record of the play to review.";
  return game.status === "playing" && "The review opens when the game ends.";
}

export async function openReplay(id, given) {
  const offered = withdrawn(given);
  const { replay, token } = await fetchReplay(id, offered);
  const hasEnded = replay.game.status !== "playing";
  const isWhole = !replay.audit.failed_at;
  const unreviewed = whyUnreviewed(replay);

  // The file shows what the screen does: an unfinished game needs the token for that, and an ended one the seat.
  const saveFile = (seat) =>
    download(exportAddress(id, "html") + (hasEnded && seat ? `&as=${seat}&reveal=true` : ""), token, `${replay.game.id}.html`)
      .catch((error) => dialog("Nothing was saved", h("p", {}, error.message)));

  showReplay(replay, {
    review: (seat) => (unreviewed ? Promise.reject(new Error(unreviewed)) : get(`/games/${id}/review${seat ? `?as=${seat}` : ""}`)),
    place: new URLSearchParams(location.search),
    ownSeat: ownSeat(replay.game.id, offered),
    addressOf: (place) => `?${place}`,
    linkTo: (place) => `${location.origin}${location.pathname}?${place}`,
    home: "/",
    notice: offered && !token && !hasEnded && h("p.notice", { role: "note" }, icon("warning"), "Your link has been replaced, so this is the public replay."),
    actions: isWhole && h("a.button.quiet", { href: gameAddress(id, token) }, "Table"),
    downloads: (seat) => isWhole && [
      h("button", { onclick: () => saveFile(seat()) }, "Save as one file"),
      hasEnded && h("a.button", { href: exportAddress(id, "log"), download: "" }, "Save the log"),
    ],
  });
}
