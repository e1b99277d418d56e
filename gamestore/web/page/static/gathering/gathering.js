// A gathering's one address. It shows the waiting room or the latest game, and carries on into the next.
import { get } from "../common/api.js";
import { rulesButton } from "../common/dialogs.js";
import { h } from "../common/dom.js";
import { linksOf, remember, rememberGathering } from "../common/memory.js";
import { gameHeading, offlineNotice, showFailure, showScreen } from "../common/shell.js";
import { ignoreRepeatedClicks } from "../play/gestures.js";
import { openLiveGame } from "../play/play.js";
import { banner } from "./banner.js";
import { company } from "./company.js";
import { connectToGathering } from "./connection.js";
import { invitation } from "./invitation.js";
import { nextGame } from "./next-game.js";

async function acceptHostToken(id, token) {
  if ((await get(`/tables/${id}`, token)).host) rememberGathering(id, { host: token });
}

export async function openEvening(id, token, hideToken) {
  const [catalogue, first] = await Promise.all([get("/catalogue"), get(`/tables/${id}`), token && acceptHostToken(id, token)]);
  hideToken();
  const kind = catalogue.kinds.find(({ name }) => name === first.game);
  const offline = offlineNotice();
  const connection = connectToGathering(id, { table: show, online: (is) => (offline.hidden = is), failed: showFailure });
  const [next, seats, invite] = [nextGame(connection), company(kind, connection), invitation(first, connection.host)];
  const booked = h("p.notice", { role: "status", hidden: true }, "You play in the next game.");
  const notices = banner(connection, first);
  let [latest, shownGame, shownToken, isInRoom] = [null, null, null, false];

  /** A game that has refused this browser's secret is watched, until the table changes. */
  const gameToken = (table) => (table.dealt_in && linksOf(table.games.at(-1)).refusedAt !== table.version ? connection.secret : null);

  function showRoom(table) {
    isInRoom = true;
    const heading = gameHeading(kind, { ...table, name: table.name ?? (connection.host ? "Your table" : "A table of friends") });
    showScreen({ title: table.name ?? kind.title, heading, actions: rulesButton(kind, []) },
      h("main.room", {}, offline, notices.element, h("div.stage", {}, seats.form.element, next.element, seats.element), invite));
    ignoreRepeatedClicks();
    seats.form.focus();
  }

  function showGame(table) {
    [shownGame, shownToken] = [table.games.at(-1), gameToken(table)];
    remember(shownGame, { gathering: id, wasDealtIn: table.dealt_in, watch: table.link });
    invite.querySelector("details").open = false;
    const wasTyping = seats.form.hasFocus();
    const evening = {
      catalogue,
      host: connection.host,
      above: [notices.element, h("div.stage", {}, seats.form.element, booked)],
      beside: h("div.stage", {}, seats.element, invite),
      opened: () => wasTyping && seats.form.focus(),
      replaced() {
        remember(shownGame, { refusedAt: latest.version });
        location.reload();
      },
      ended(ending) {
        ending.querySelector(".result .muted").after(seats.form.element, next.element);
        // Until now, the game's own connection has said when it was lost.
        ending.append(offline, seats.element);
        connection.follow(); // at once, since the table hears of the end only when someone looks
      },
    };
    openLiveGame(shownGame, shownToken, evening).catch(showFailure);
  }

  function show(table) {
    latest = table;
    if (shownGame && (shownGame !== table.games.at(-1) || shownToken !== gameToken(table))) {
      connection.hangUp();
      return location.reload();
    }
    next.draw(table);
    seats.draw(table);
    notices.draw(table);
    booked.hidden = table.status !== "playing" || table.you === null || table.players.some(({ id: seat }) => seat === table.you);
    if (!shownGame && table.games.length) showGame(table);
    else if (!shownGame && !isInRoom) showRoom(table);
  }

  await connection.look();
  connection.follow();
}
