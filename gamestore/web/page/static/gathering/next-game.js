// Starting the first game, and playing again. One press offers another game, and whoever is looking goes along.
import { h, update } from "../common/dom.js";
import { reportingTo } from "../common/shell.js";
import { counted, listed, withoutBot } from "../common/words.js";
import { goOnButton } from "./going-on.js";

const SECONDS_TO_DECLINE = 5;

const namesOf = (seats) => listed(seats.map((seat) => seat.name));

function beforeTheFirst({ people, seats, fewest_players: fewest, may_manage: mayManage, host_gone: hasHostGone }) {
  const seated = seats.filter((seat) => !seat.bot).length;
  if (people > seated) return `The game starts when ${people - seated} more ${people - seated === 1 ? "sits" : "sit"} down.`;
  if (seats.length < fewest) return `The game needs ${counted(fewest - seats.length, "more player")}.${mayManage ? " Invite friends, or add bots." : ""}`;
  if (mayManage && hasHostGone) return "The host has gone, so any player can start the game.";
  return mayManage ? "Start when everyone is here." : "The host will start the game.";
}

/** On a phone, the running score itself may be below the screen. */
const leader = ([first, second]) => (first?.games > 1 && first.wins > second?.wins ? `${withoutBot(first.name)} leads the running score, with ${counted(first.wins, "win")}. ` : "");

export function nextGame(connection) {
  const [buttons, status, lastResort, problem] = [h("p.buttons"), h("p", { role: "status" }), h("p.buttons"), h("p.problem", { role: "alert" })];
  const element = h("div.next-game", {}, buttons, h("div.outlook", {}, status, lastResort), problem);
  const reporting = reportingTo(problem);
  const rematch = reporting(connection.rematch);
  let [table, offeredFor] = [null, 0];

  const people = () => table.seats.filter((seat) => !seat.bot);
  const own = () => table.seats.find((seat) => seat.id === table.you);
  const [ready, unready] = [() => people().filter((seat) => seat.ready), () => people().filter((seat) => !seat.ready)];

  function betweenGames() {
    if (table.seats.length < table.fewest_players) return beforeTheFirst({ ...table, people: 0 });
    if (!ready().length) return `${leader(table.score)}${own() ? "Everyone here comes along, with no new link." : ""}`;
    if (own()?.ready) return `Waiting for ${namesOf(unready())}.`;
    const offer = `${namesOf(ready())} ${ready().length === 1 ? "wants" : "want"} another game.`;
    return own() ? `${offer} You join in ${Math.max(SECONDS_TO_DECLINE - offeredFor, 0)} s.` : offer;
  }

  // Both are always there, so that an offer moves neither under the pointer.
  const rematchButtons = () => [
    h("button.primary.large", { onclick: rematch, disabled: own().ready }, "Play again"),
    h("button.large.leave", { onclick: reporting(() => connection.leave(table.you)) }, "Leave"),
  ];

  function draw(latest = table) {
    table = latest;
    const canStart = people().length > 0 && table.seats.length >= table.fewest_players;
    const start = table.may_manage && h("button.primary.large", { onclick: reporting(connection.start), disabled: !canStart }, "Start the game");
    element.hidden = table.status === "playing";
    update(buttons, table.games.length && own() ? rematchButtons() : start);
    update(lastResort, !element.hidden && goOnButton(table, reporting(connection.goOn)));
    update(status, table.games.length ? betweenGames() : beforeTheFirst(table));
  }

  /** A tab that nobody is looking at agrees to nothing. */
  function tick() {
    if (!table || !element.isConnected || document.hidden) return;
    offeredFor = ready().length ? offeredFor + 1 : 0;
    if (own() && !own().ready && offeredFor >= SECONDS_TO_DECLINE) rematch();
    draw();
  }

  setInterval(tick, 1000);
  return { element, draw };
}
