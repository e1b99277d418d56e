// The served page: picks a screen by its address.
import { showFailure } from "./common/shell.js";

const [, id, isReplay] = location.pathname.match(/^\/g\/([^/]+)(\/replay)?/) ?? [];
const [isRecord, sheet] = location.pathname.match(/^\/record(?:\/([^/]+))?/) ?? [];
const token = location.hash.slice(1) || null;

async function open() {
  if (sheet) return (await import("./record/sheet.js")).openSheet(sheet);
  if (isRecord) return (await import("./record/start.js")).openStart();
  if (!id) return (await import("./lobby/lobby.js")).openLobby();
  if (isReplay) return (await import("./replay/served.js")).openReplay(id, token);
  return (await import("./table/table.js")).openTable(id, token);
}

// Two seats' links differ only in the fragment, and a browser does not load a page again for that.
addEventListener("hashchange", () => location.reload());
open().catch(showFailure);
