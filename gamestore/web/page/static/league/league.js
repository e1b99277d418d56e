// A table of players, or one player's part in it.
import { API, get } from "../common/api.js";
import { fill, h } from "../common/dom.js";
import { panel, showScreen } from "../common/shell.js";
import { addressOf, asked, queryOf } from "./addresses.js";
import { auditPanel, correctionList } from "./checking.js";
import { correctionDialogs } from "./corrections.js";
import { filters } from "./filters.js";
import { abandonedList, gameList } from "./games.js";
import { playerScreen } from "./player.js";
import { pointsChart } from "./season-chart.js";
import { keptKey } from "./sheets/kept.js";
import { legend, standingsTable } from "./table.js";

const UNLISTED = "Unlisted games are left out here. Each counts in its own league's table.";

// Excel misreads accents in a file with no byte order mark.
const csvLink = (scope) => h("p.buttons", {}, h("a.button", { href: `${API}/standings.csv?${queryOf({ ...scope, bom: true })}`, download: true }, "Save as CSV"));

function tableScreen(season, context) {
  const [{ standings, games }, { scope }] = [season, context];
  // The chart adds up every game, so it would contradict any other ranking.
  const isByTotal = !scope.best && scope.by !== "average";
  return [
    h("div", {},
      panel("Standings", standings.length ? [standingsTable(standings, scope), legend(scope), csvLink(scope)] : h("p.muted", {}, "No finished game counts here yet."),
        season.unlisted_left_out && h("p.muted", {}, UNLISTED)),
      standings.length > 0 && isByTotal && panel("The season", pointsChart(season, scope)),
      season.abandoned.length > 0 && abandonedList(season.abandoned),
      season.corrections.length > 0 && correctionList(season.corrections),
      season.league && auditPanel(season.league)),
    games.length > 0 && gameList("Games", games, season, context),
  ];
}

/** Whoever may correct results is told which the unlisted games are. */
function seasonOf(query, needsKey) {
  const ask = (reveal) => get(`/season?${queryOf({ ...query, reveal })}`, reveal ? keptKey.get() : null);
  const mayCorrect = !needsKey || Boolean(keptKey.get());
  return query.league && mayCorrect ? ask(true).catch((error) => (error.reason === "denied" ? ask(false) : Promise.reject(error))) : ask(false);
}

export async function openStandings() {
  const { scope, player, only } = asked();
  const [{ kinds, needs_key: needsKey }, leagues] = await Promise.all([get("/catalogue"), get("/leagues")]);
  const load = () => seasonOf({ ...scope, player: asked().player }, needsKey);
  const first = await load();
  const [body, news] = [h("div.season"), h("p.notice", { role: "status" })];
  const title = first.league ?? "All games";
  const heading = h("h1");

  function draw(season) {
    // The page follows a renamed player, since the old name may be freed for someone else.
    if (season.player) history.replaceState(history.state, "", addressOf(scope, { player: season.player, only }));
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
