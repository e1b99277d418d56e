// boardgame.io playing Take5 by the simple rules: node peer.cjs DEALS [FOLDER]
// With a folder it uses its own file store, and otherwise memory.
const { Server, FlatFile } = require("boardgame.io/server");
const { ActivePlayers, INVALID_MOVE } = require("boardgame.io/core");

const [deals, folder] = process.argv.slice(2);
const DECK = Array.from({ length: 104 }, (_, index) => index + 1);
const heads = (card) => (card === 55 ? 7 : card % 11 === 0 ? 5 : card % 10 === 0 ? 3 : card % 5 === 0 ? 2 : 1);

function deal(G, random) {
  const deck = random.Shuffle(DECK);
  G.hands = G.scores.map(() => deck.splice(0, 10).sort((a, b) => a - b));
  G.rows = deck.slice(0, 4).map((card) => [card]);
  G.deal += 1;
  return G;
}

function place(G, card, seat) {
  const rising = [...G.rows].sort((a, b) => a.at(-1) - b.at(-1));
  const fitting = rising.findLast((row) => row.at(-1) < card);
  const row = fitting ?? rising[0];
  const taken = !fitting || row.length === 5 ? row.splice(0) : [];
  row.push(card);
  G.scores[seat] += taken.reduce((sum, one) => sum + heads(one), 0);
  return { seat, card, row: G.rows.indexOf(row), taken };
}

function choose({ G, playerID, random }, card) {
  const seat = +playerID;
  if (G.choices[seat] || !G.hands[seat].includes(card)) return INVALID_MOVE;
  G.hands[seat] = G.hands[seat].filter((held) => held !== card);
  G.choices[seat] = card;
  G.last = seat;
  if (G.choices.includes(null)) return;
  G.placed = [...G.choices].sort((a, b) => a - b).map((one) => place(G, one, G.choices.indexOf(one)));
  G.choices.fill(null);
  G.turn += 1;
  if (G.turn % 10 === 0 && G.deal < deals) deal(G, random);
}

const take5 = {
  name: "take5",
  setup: ({ ctx, random }) => {
    const each = (value) => Array(ctx.numPlayers).fill(value);
    return deal({ deal: 0, turn: 0, scores: each(0), choices: each(null), placed: [] }, random);
  },
  turn: { activePlayers: ActivePlayers.ALL },
  moves: { choose: { move: choose, client: false, redact: true, ignoreStaleStateID: true } },
  playerView: ({ G: { hands, choices, ...open }, playerID }) => ({
    ...open,
    hand: hands[playerID],
    choice: choices[playerID],
    chosen: choices.map(Boolean),
  }),
  endIf: ({ G }) => (G.turn === deals * 10 ? { scores: G.scores } : undefined),
  disableUndo: true,
};

Server({ games: [take5], origins: [], db: folder && new FlatFile({ dir: folder }) })
  .run({ port: { host: "127.0.0.1", port: 0 } })
  .then(({ appServer }) => console.log(`port ${appServer.address().port}`));
