// The served page: picks a screen by its address.
import { gatheringAddress } from "./common/api.js";
import { gatheringOf, keepSetting, linksOf } from "./common/memory.js";
import { showFailure } from "./common/shell.js";

// Mail and chat programs leave the sentence's punctuation on a link.
const path = location.pathname.replace(/(?:[.,;:!)\]'*]|%3E|%22)+$/, "");
const [, place, id, isReplay] = path.match(/^\/([gt])\/([^/]+)(\/replay)?\/?$/) ?? [];
const [isRecord, sheet] = path.match(/^\/record(?:\/([^/]+))?/) ?? [];
const token = location.hash.match(/^#([\w-]+)/)?.[1] ?? null;

/** The address bar gets shared, so a secret that has been stored is taken out of it. */
const hideFragment = () => history.replaceState(history.state, "", path + location.search);

async function openReplay(gathering, bearer) {
  await (await import("./history/served.js")).openReplay(id, bearer);
  if (gathering) document.body.append((await import("./gathering/summons.js")).summons(gathering, id));
}

async function openGame() {
  const { gathering } = linksOf(id);
  const own = gathering && gatheringOf(gathering).secret;
  if (isReplay) return openReplay(gathering, token ?? (linksOf(id).wasDealtIn ? own : null));
  if (gathering && (!token || token === own)) return location.replace(gatheringAddress(gathering));
  return (await import("./play/play.js")).openLiveGame(id, token);
}

async function openLobby() {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (key) keepSetting("key", key);
  hideFragment();
  return (await import("./lobby/lobby.js")).openLobby();
}

async function open() {
  if (path === "/") return openLobby();
  if (place === "g") return openGame();
  if (place === "t") return (await import("./gathering/gathering.js")).openEvening(id, token, hideFragment);
  if (sheet) return (await import("./league/sheets/sheet.js")).openSheet(sheet);
  if (isRecord) return (await import("./league/sheets/start.js")).openStart();
  if (path === "/standings") return (await import("./league/league.js")).openStandings();
  throw new Error("There is no page at this address.");
}

// Two seats' links differ only in the fragment, and a browser does not load a page again for that.
addEventListener("hashchange", () => location.reload());
open().catch(showFailure);
