// Opening a live game: the connection, and the seat that listens to it.
import { get, replayAddress, sheetAddress, gameAddress } from "../common/api.js";
import { listenToKeys } from "../common/keys.js";
import { forgetLink, remember } from "../common/memory.js";
import { showFailure } from "../common/shell.js";
import { connect } from "./connection.js";
import { ignoreRepeatedClicks } from "./gestures.js";
import { sitDown } from "./seat.js";

/** At a gathering, `evening` has the catalogue, the host's token, the parts to show `above` and `beside` the game, `opened`, `replaced` and `ended`. */
export async function openLiveGame(id, token, evening = null) {
  const { kinds, address } = evening?.catalogue ?? (await get("/catalogue"));
  let seat = null;
  const connection = connect(id, token, {
    state(state) {
      if (state.game.played_on) {
        location.replace(sheetAddress(state.game.id));
        return;
      }
      if (!seat) {
        if (!evening) rememberLink(address, state, token);
        seat = sitDown(kinds.find((kind) => kind.name === state.game.game), state, token, connection, evening);
        evening?.opened();
      }
      seat.receive(state);
    },
    accepted: () => seat.accept(),
    advice: (advice) => seat.advise(advice),
    refused: (refusal, move) => seat.refuse(refusal, move),
    online(isOnline) {
      if (seat) seat.setOnline(isOnline);
      else if (!isOnline) showFailure(new Error("The server does not answer. Still trying…"));
    },
    failed(refusal) {
      if (refusal.reason === "denied") forgetLink(id, token);
      if (refusal.reason === "denied" && evening && token) evening.replaced();
      else if (refusal.reason === "damaged") location.replace(replayAddress(id));
      else showFailure(refusal);
    },
  });
  listenToKeys();
  ignoreRepeatedClicks();
}

function rememberLink(address, { game, seat, host }, token) {
  const link = address + gameAddress(game.id, token);
  if (host) remember(game.id, { host: link });
  if (seat) remember(game.id, { invites: { [seat]: link }, seats: [seat] });
}
