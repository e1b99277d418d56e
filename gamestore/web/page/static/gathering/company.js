// Who is at the table, the running score, and the form for sitting down.
import { icon } from "../common/art.js";
import { confirmed } from "../common/dialogs.js";
import { fill, h, update } from "../common/dom.js";
import { keepSetting, setting } from "../common/memory.js";
import { panel, player, reportingTo, seatMark, showProblem } from "../common/shell.js";
import { capitalised, counted, LONGEST_NAME, withoutBot } from "../common/words.js";

const AVERAGE = new Intl.NumberFormat("en-GB", { maximumFractionDigits: 1 });
const LEAVING_A_GAME = "No bot takes over your cards. Play this game out if you can, or the others may have to end it with no result.";
const REMOVING_FROM_A_GAME = "This is for the next game: they keep any cards that they hold. If they have gone, you can soon go on without them. ";

function sittingForm(connection, showNotes) {
  const name = h("input", { value: setting("name"), required: true, maxlength: LONGEST_NAME, autocomplete: "nickname", "aria-label": "Your name", placeholder: "Your name" });
  name.oninput = () => keepSetting("name", name.value); // the page is loaded again when a game starts
  const [title, button, problem] = [h("p"), h("button.primary"), h("p.problem", { role: "alert" })];
  const watch = h("button.quiet", { type: "button", onclick: dismiss }, "Just watch");
  const element = h("form.panel.sitting", { onsubmit }, h("div.line", {}, title, watch), h("div.line", {}, name, button), problem);
  let [table, wasSeated, isDismissed] = [null, false, false];

  /** It makes room for the game, and comes back at its end. */
  function dismiss() {
    isDismissed = true;
    draw(table);
  }

  async function onsubmit(event) {
    event.preventDefault();
    fill(problem);
    update(title, "Sitting down…");
    keepSetting("name", name.value.trim());
    await connection.sit(name.value, table.status === "playing").then(showNotes, async (error) => {
      showProblem(problem, error);
      draw(table);
      name.focus();
      await connection.look().catch(() => null);
    });
  }

  function heading() {
    if (table.seats.length >= table.most_players) return "Every seat is taken, so you will watch.";
    if (table.status === "playing") return "This game has begun, so you are watching.";
    return wasSeated ? "You no longer have a seat here." : "Type your name to sit down.";
  }

  function draw(latest) {
    table = latest;
    wasSeated ||= table.you !== null;
    watch.hidden = table.status !== "playing";
    element.hidden = table.you !== null || (isDismissed && !watch.hidden);
    name.parentNode.hidden = table.seats.length >= table.most_players;
    update(title, heading());
    update(button, table.status === "playing" ? "Play in the next" : "Sit down");
  }

  return { element, draw, focus: () => name.focus(), hasFocus: () => document.activeElement === name };
}

const scoreTable = (score) =>
  h("table.running-score", {},
    h("caption", {}, "Running score ", h("small.muted", {}, "by wins, then average points")),
    h("tr", {}, ["Player", "Games", "Wins", "Points", "Average"].map((title) => h("th", { scope: "col" }, title))),
    score.map(({ name, games, wins, points }) => h("tr", {}, [player(name), games, wins, points, AVERAGE.format(points / games)].map((cell) => h("td", {}, cell)))));

export function company(kind, connection) {
  const notes = h("p.notice", { hidden: true });
  const form = sittingForm(connection, (texts) => Object.assign(notes, { textContent: texts.join(" "), hidden: !texts.length }));
  const [count, list, bots, score, problem] = [h("p.muted"), h("ol.company"), h("p.buttons.company"), h("div"), h("p.problem", { role: "alert" })];
  const reporting = reportingTo(problem);

  function isMeant(table, { name, bot }, isOwn) {
    const isOn = table.status === "playing";
    if (isOwn) return !(isOn && table.dealt_in) || confirmed("Leave the table?", LEAVING_A_GAME, "Leave");
    return bot || confirmed(`Remove ${name}?`, `${isOn ? REMOVING_FROM_A_GAME : ""}They can sit down again with the table's link.`, "Remove");
  }

  async function remove(table, seat, isOwn) {
    if (await isMeant(table, seat, isOwn)) await connection.leave(seat.id);
  }

  function row(table, seat, index) {
    const isOwn = seat.id === table.you;
    return h("li", {},
      seatMark(index + 1), player(seat.name), isOwn && h("span.tag", {}, "you"),
      seat.ready && h("span.ready", {}, icon("tick"), "ready"),
      (isOwn || connection.host) && h("button.quiet", {
        onclick: reporting(() => remove(table, seat, isOwn)), "aria-label": isOwn ? "Leave the table" : `Remove ${withoutBot(seat.name)}`,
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
    update(bots, connection.host && kind.bots.map(botButton));
    update(score, table.score.length > 0 && scoreTable(table.score));
  }

  // The buttons are above the list, so that they stay where they are while it grows.
  return { element: panel("At the table", score, count, bots, problem, list, notes), form, draw };
}
