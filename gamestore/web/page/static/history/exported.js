// The replay in a file of its own. Its place is kept in the fragment, which works from disk.
import { showReplay } from "./replay.js";

const { replay, review } = JSON.parse(document.getElementById("game").textContent);

addEventListener("hashchange", () => location.reload());
showReplay(replay, {
  review: () => (review.error ? Promise.reject(new Error(review.error)) : Promise.resolve(review)),
  place: new URLSearchParams(location.hash.slice(1) || location.search),
  addressOf: (place) => `#${place}`,
  // A path on this disk is no link for anyone else.
  linkTo: location.protocol.startsWith("http") && ((place) => new URL(`#${place}`, location.href).href),
  home: null,
});
