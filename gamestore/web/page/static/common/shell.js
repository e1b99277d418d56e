// What every screen has: the masthead, panels, and a way to fail.
import { get, isUnreachable, whenServerIsBack } from "./api.js";
import { icon, sprites } from "./art.js";
import { fill, h } from "./dom.js";
import { isBot, optionsOf, withoutBot } from "./words.js";

const RETRY_MS = 3000;

export function showScreen({ title, heading, actions, home = "/" }, main) {
  document.title = title ? `${title} · gamestore` : "gamestore";
  const brand = [icon("bull"), h("span", {}, "gamestore")];
  fill(document.body,
    sprites(),
    h("header.masthead", {},
      home ? h("a.brand", { href: home, "aria-label": "gamestore lobby" }, brand) : h("span.brand", {}, brand),
      heading,
      h("nav", {}, actions)),
    main);
}

export const gameHeading = (kind, game) =>
  h("div.heading", {},
    h("h1", {}, h("bdi", {}, game.name)),
    h("p", {}, [kind.title, ...optionsOf(game)].join(" · ")));

export const panel = (title, ...content) => h("section.panel", { "aria-label": title }, h("h2", {}, title), content);

export const player = (name) =>
  h("span.player", { title: name }, isBot(name) && [icon("bot"), h("span.unseen", {}, "bot ")], h("bdi", {}, withoutBot(name)));

export const seatMark = (seat) => h("span.seat-mark", { "data-seat": seat, "aria-hidden": true }, seat);

export const offlineNotice = () => h("p.notice.offline", { role: "alert", hidden: true }, "The connection is lost. Reconnecting…");

/** Puts an error in `problem`. One that says that the server is away goes when it is back. */
export function showProblem(problem, error) {
  fill(problem, error.message);
  if (isUnreachable(error)) whenServerIsBack(() => problem.textContent === error.message && fill(problem));
}

/** Makes handlers that run an action, and show its failure in `problem`. */
export const reportingTo = (problem) => (action) => () => action().then(() => fill(problem), (error) => showProblem(problem, error));

/** The server's own advice here is for a terminal. */
const wordsFor = ({ reason, message }) =>
  reason === "not_found" && message.includes("gamestore list") ? "There is no such game on this server. Check that the link is whole." : message;

const reloadWhenBack = () => setTimeout(() => get("/catalogue").then(() => location.reload(), reloadWhenBack), RETRY_MS);

export function showFailure(error) {
  if (isUnreachable(error)) reloadWhenBack();
  showScreen({ title: "Cannot open" },
    h("main.failure", {},
      icon("bull"),
      h("h1", {}, "This cannot be opened"),
      h("p", { role: "alert" }, wordsFor(error)),
      h("p.buttons", {},
        h("button.primary", { onclick: () => location.reload() }, "Try again"),
        h("a.button", { href: "/" }, "Go to the lobby"))));
}
