// boardgame.io with in-memory storage and the least that a four-player game can be.
const { Server } = require("boardgame.io/server");

const game = {
  name: "count",
  setup: () => ({ moves: 0 }),
  moves: { play: ({ G }) => void (G.moves += 1) },
  turn: { minMoves: 1, maxMoves: 1 },
  disableUndo: true,
};

Server({ games: [game], origins: [] })
  .run({ port: { host: "127.0.0.1", port: 0 } })
  .then(({ appServer }) => console.log(`port ${appServer.address().port}`));
