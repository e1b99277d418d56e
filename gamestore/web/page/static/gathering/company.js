// Who is at the table, and the running score.
import { icon } from "../common/art.js";
import { confirmed } from "../common/dialogs.js";
import { h, update } from "../common/dom.js";
import { panel, player, reportingTo, seatMark } from "../common/shell.js";
import { capitalised, counted, withoutBot } from "../common/words.js";
import { startAgainButton } from "./going-on.js";
import { sittingForm } from "./sitting.js";

const AVERAGE = new Intl.NumberFormat("en-GB", { maximumFractionDigits: 1 });
const LEAVING_A_GAME = "The others can have a bot play on for you, and the game still counts. Until it ends, you can take your seat back.";
const REMOVING_FROM_A_GAME = "A bot can then play out their cards. ";

const scoreTable = (score) =>
  h("table.running-score", {},
    h("caption", {}, "Running score ", h("small.muted", {}, "by wins, then average points")),
    h("tr", {}, ["Player", "Games", "Wins", "Points", "Average"].map((title) => h("th", { scope: "col" }, title))),
    score.map(({ name, games, wins, points }) => h("tr", {}, [player(name), games, wins, points, AVERAGE.format(points / games)].map((cell) => h("td", {}, cell)))));

function absence(seat) {
  if (seat.stood_in) return "a bot plays";
  return seat.gone ? "gone" : !seat.connected && "disconnected";
}

export function company(kind, connection) {
  const notes = h("p.notice", { hidden: true });
  const form = sittingForm(connection, (texts) => Object.assign(notes, { textContent: texts.join(" "), hidden: !texts.length }));
  const [count, list, bots, score] = [h("p.muted"), h("ol.company"), h("p.buttons.company"), h("div")];
  const [lastResort, problem] = [h("p.buttons"), h("p.problem", { role: "alert" })];
  const reporting = reportingTo(problem);

  function isMeant(table, { id, name, bot }, isOwn) {
    const isPlaying = table.status === "playing" && table.players.some((one) => one.id === id);
    if (isOwn) return !isPlaying || confirmed("Leave the table?", LEAVING_A_GAME, "Leave");
    return bot || confirmed(`Remove ${name}?`, `${isPlaying ? REMOVING_FROM_A_GAME : ""}They can sit down again with the table's link.`, "Remove");
  }

  async function remove(table, seat, isOwn) {
    if (await isMeant(table, seat, isOwn)) await connection.leave(seat.id);
  }

  function row(table, seat, index) {
    const isOwn = seat.id === table.you;
    return h("li", {},
      seatMark(index + 1), player(seat.label), isOwn && h("span.tag", {}, "you"),
      seat.ready && h("span.ready", {}, icon("tick"), "ready"),
      absence(seat) && h("span.away", {}, absence(seat)),
      seat.may_remove && h("button.quiet", {
        onclick: reporting(() => remove(table, seat, isOwn)), "aria-label": isOwn ? "Leave the table" : `Remove ${withoutBot(seat.label)}`,
      }, isOwn ? "Leave" : "Remove"));
  }

  function draw(table) {
    const isFull = table.seats.length >= table.most_players;
    const botButton = (bot) =>
      h("button", { disabled: isFull, onclick: reporting(() => connection.addBot(bot)), "aria-label": `Add ${/^[aeiou]/.test(withoutBot(bot)) ? "an" : "a"} ${withoutBot(bot)} bot` },
        "+", icon("bot"), capitalised(withoutBot(bot)));
    form.draw(table);
    update(count, `${table.seats.length} of ${counted(table.most_players, "seat")} taken${table.status === "playing" ? " for the next game" : ""}`);
    update(list, table.seats.map((seat, index) => row(table, seat, index)));
    notes.hidden = table.you === null || !notes.textContent;
    update(bots, table.may_manage && kind.bots.map(botButton));
    update(score, table.score.length > 0 && scoreTable(table.score));
    update(lastResort, startAgainButton(table, connection, reporting));
  }

  // The buttons are above the list, so that they stay where they are while it grows.
  return { element: panel("At the table", score, count, bots, problem, list, notes, lastResort), form, draw };
}
