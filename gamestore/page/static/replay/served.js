// The replay as the server shows it. Its place is kept in the query, since the fragment may hold a token.
import { exportAddress, get, tableAddress } from "../common/api.js";
import { h } from "../common/dom.js";
import { showReplay } from "./replay.js";

export async function openReplay(id, token) {
  const replay = await get(`/games/${id}/replay`, token);
  const hasEnded = replay.game.status !== "playing";
  const unreviewed = replay.kind.reported ? "There is no record of the play to review." : !hasEnded && "The review opens when the game ends.";
  const download = (label, format) => h("a.button", { href: exportAddress(id, format), download: "" }, label);
  showReplay(replay, {
    review: unreviewed ? { error: unreviewed } : get(`/games/${id}/review`).catch((error) => ({ error: error.message })),
    place: new URLSearchParams(location.search),
    addressOf: (place) => `?${place}${location.hash}`,
    linkTo: (place) => `${location.origin}${location.pathname}?${place}`,
    home: "/",
    actions: h("a.button.quiet", { href: tableAddress(id, token) }, "Table"),
    downloads: [download("Save as one file", "html"), hasEnded && download("Save the log", "log")],
  });
}
