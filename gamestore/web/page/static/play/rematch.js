// Another game like one that had a link for each seat. Only its host can make it, and must send the new links.
import { post } from "../common/api.js";
import { dialog } from "../common/dialogs.js";
import { h } from "../common/dom.js";
import { inviteList } from "../common/invites.js";
import { remember, setting } from "../common/memory.js";
import { newSecret } from "../common/random.js";

const NO_KEY = "This browser does not have the server's key. Start the game from the lobby, which asks for it.";

export function rematchButton({ game, seats, options, league, no_hints, unlisted, turn_seconds }) {
  const secret = newSecret(); // so that a second press shows the same game

  function show({ id, host, watch, invites }) {
    remember(id, { host, watch, invites });
    dialog("Your next game is ready", inviteList({ id, host, watch, invites }, seats));
  }

  const refuse = ({ reason, message }) => dialog("No game was made", h("p", {}, reason === "denied" ? NO_KEY : message));
  const button = h("button.primary", { onclick }, "Play again");

  async function onclick() {
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    await post("/games", setting("key"), { game, seats, options, league, no_hints, unlisted, turn_seconds, secret }).then(show, refuse);
    button.ariaBusy = null;
  }

  return button;
}
