// boardgame.io with in-memory storage and the least that a four-player game can be.
const { Server } = require("boardgame.io/server");
const { ActivePlayers } = require("boardgame.io/core");

const game = (name, turn) => ({
  name,
  turn,
  setup: () => ({ last: null }),
  moves: { play: { move: ({ G, playerID }) => void (G.last = playerID), ignoreStaleStateID: true } },
  disableUndo: true,
});

const games = [game("in-turn", { minMoves: 1, maxMoves: 1 }), game("together", { activePlayers: ActivePlayers.ALL })];

Server({ games, origins: [] })
  .run({ port: { host: "127.0.0.1", port: 0 } })
  .then(({ appServer }) => console.log(`port ${appServer.address().port}`));
