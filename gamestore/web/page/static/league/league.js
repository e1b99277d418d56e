// A table of players, or one player's part in it.
import { get } from "../common/api.js";
import { fill, h } from "../common/dom.js";
import { panel, showScreen } from "../common/shell.js";
import { addressOf, asked, queryOf } from "./addresses.js";
import { correctionDialogs } from "./corrections.js";
import { filters } from "./filters.js";
import { abandonedList, gameList } from "./games.js";
import { playerScreen } from "./player.js";
import { pointsChart } from "./season-chart.js";
import { legend, standingsTable } from "./table.js";

const UNLISTED = "Unlisted games are left out here. Each counts in its own league's table.";

function tableScreen(season, context) {
  const { standings, games } = season;
  return [
    h("div", {},
      panel("Standings", standings.length ? [standingsTable(standings, context.scope), legend()] : h("p.muted", {}, "No finished game counts here yet."),
        !season.league && h("p.muted", {}, UNLISTED)),
      standings.length > 0 && panel("The season", pointsChart(season, context.scope)),
      season.abandoned.length > 0 && abandonedList(season.abandoned)),
    games.length > 0 && gameList("Games", games, season, context),
  ];
}

export async function openStandings() {
  const { scope, player, only } = asked();
  const load = () => get(`/season?${queryOf({ ...scope, player })}`);
  const [{ kinds, needs_key: needsKey }, leagues, first] = await Promise.all([get("/catalogue"), get("/leagues"), load()]);
  const [body, news] = [h("div.season"), h("p.notice", { role: "status" })];
  const title = first.league ?? "All games";
  const heading = h("h1");

  function draw(season) {
    const context = { scope, only, kinds, correct };
    fill(heading, season.player ? [h("a", { href: addressOf(scope) }, h("bdi", {}, title)), " › ", h("bdi", {}, season.player)] : h("bdi", {}, title));
    fill(body, (season.player ? playerScreen : tableScreen)(season, context));
  }

  async function corrected(effect) {
    try {
      draw(await load());
      fill(news, effect);
    } catch {
      fill(news, `${effect} Reload this page to see it.`);
    }
  }

  const correct = correctionDialogs(needsKey, corrected);
  news.onclick = () => fill(news);
  showScreen({ title: [first.player, title].filter(Boolean).join(" · "), actions: h("a.button.quiet", { href: "/record" }, "Keep score") },
    h("main.league", {}, h("header", {}, heading, filters({ ...scope, league: first.league }, player, leagues, kinds)), body, news));
  draw(first);
  if (only) body.querySelector(".games").parentElement.scrollIntoView();
}
