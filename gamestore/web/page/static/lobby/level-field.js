// How strong the bots are in "Play against bots". The server says when to suggest the next level.
import { get } from "../common/api.js";
import { fill, h } from "../common/dom.js";
import { keepSetting, setting } from "../common/memory.js";
import { capitalised, isBot, withoutBot } from "../common/words.js";
import { field } from "./option-fields.js";

const MOST_GAMES = 10;

export const GUEST = "Guest";

export function levelField() {
  const select = h("select", { onchange: () => pick(select.value) });
  const advice = h("p", { role: "status", hidden: true });
  const control = field("Level of the bots", select);
  let [kind, levels, ended, asked, suggested] = [null, [], [], null, null];

  function pick(level) {
    keepSetting(`level.${kind.name}`, level);
    select.value = level;
    select.focus();
    advise();
  }

  function advise() {
    const bot = `bot:${suggested}`;
    advice.hidden = levels.indexOf(bot) <= levels.indexOf(select.value);
    fill(advice, !advice.hidden && ["You keep winning. ", h("button", { type: "button", onclick: () => pick(bot) }, `Try ${suggested}`)]);
  }

  async function ask() {
    const games = ended.filter((game) => game.game === kind.name).slice(0, MOST_GAMES).map((game) => game.id);
    const path = `/level?${new URLSearchParams({ player: setting("name") || GUEST, games })}`;
    if (path === asked) return;
    asked = path;
    const reply = games.length ? await get(path).catch(() => null) : null;
    if (path === asked) suggested = reply?.level;
    advise();
  }

  function choose(chosen) {
    [kind, levels, suggested, asked] = [chosen, chosen.bots.filter((bot) => bot !== "bot:random"), null, null];
    const wanted = setting(`level.${kind.name}`) || kind.default_seats.find(isBot);
    fill(select, levels.map((bot) => h("option", { value: bot, selected: bot === wanted }, capitalised(withoutBot(bot)))));
    control.hidden = levels.length < 2;
    ask();
  }

  /** This browser's finished games, newest first. */
  function consider(games) {
    ended = games;
    ask();
  }

  /** A bot of that level in each of the game's usual seats but the player's. */
  const seats = () => (select.value ? kind.default_seats.slice(1).map(() => select.value) : kind.default_seats.filter(isBot));

  return { elements: [control, advice], choose, consider, seats };
}
