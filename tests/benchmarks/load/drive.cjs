// One driver for both servers: node drive.cjs gamestore|boardgame.io PORT TABLES MOVES
// Each table has one move in flight, timed from its sending until all four seats have it.
const WebSocket = require("ws");

const [kind, port, tableCount, moveCount] = process.argv.slice(2).map((word, index) => (index ? +word : word));
const SEATS = [0, 1, 2, 3];
const WARM_UP = 20;
setTimeout(() => process.exit(2), 300_000).unref();

class Table {
  sockets = [];
  latest = [];
  wake = () => {};

  open(seat, path, onMessage) {
    const socket = new WebSocket(`ws://127.0.0.1:${port}${path}`, { perMessageDeflate: false });
    socket.on("message", (data) => (onMessage(data.toString(), socket), this.wake()));
    socket.on("close", () => process.exit(3));
    this.sockets[seat] = socket;
    return new Promise((resolve) => socket.on("open", () => resolve(socket)));
  }

  everyone(holds) {
    return new Promise((resolve) => {
      this.wake = () => SEATS.every((seat) => this.latest[seat] && holds(this.latest[seat])) && resolve();
      this.wake();
    });
  }
}

class Gamestore extends Table {
  async start() {
    const setup = { game: "take5", seats: ["a", "b", "c", "d"], options: { deals: (WARM_UP + moveCount) / 40 } };
    const reply = await fetch(`http://127.0.0.1:${port}/api/v1/games`, { method: "POST", body: JSON.stringify(setup) });
    const { id, invites } = await reply.json();
    for (const seat of SEATS) {
      const socket = await this.open(seat, `/api/v1/games/${id}/live`, (text) => {
        const message = JSON.parse(text);
        if (message.type === "refused") throw new Error(text);
        if (message.type === "state") this.latest[seat] = message;
      });
      socket.send(JSON.stringify({ type: "hello", token: invites[seat + 1].split("#")[1] }));
    }
    await this.everyone(() => true);
    for (const _ of SEATS) await this.move();
  }

  move() {
    const seat = this.latest.findIndex((state) => state.question);
    const { question, seq } = this.latest[seat];
    this.sockets[seat].send(JSON.stringify({ type: "move", question: question.id, answer: question.moves[0] }));
    return this.everyone((state) => state.seq > seq);
  }
}

// Socket.IO's framing by hand, so that both sides have the same light client.
class BoardgameIo extends Table {
  id = crypto.randomUUID();

  async start() {
    for (const seat of SEATS) {
      await this.open(seat, "/socket.io/?EIO=4&transport=websocket", (text, socket) => {
        if (text === "2") socket.send("3");
        else if (text.startsWith("0")) socket.send("40/count,");
        else if (text.startsWith("40")) this.emit(seat, "sync", this.id, `${seat}`, null, 4);
        else this.heard(seat, ...JSON.parse(text.slice("42/count,".length)));
      });
      await new Promise((resolve) => (this.wake = () => this.latest[seat] && resolve()));
    }
  }

  heard(seat, type, _match, content) {
    if (type === "sync") this.latest[seat] = content.state;
    if (type === "update") this.latest[seat] = content;
  }

  emit(seat, ...message) {
    this.sockets[seat].send(`42/count,${JSON.stringify(message)}`);
  }

  move() {
    const { _stateID: version, ctx } = this.latest[0];
    const action = { type: "MAKE_MOVE", payload: { type: "play", args: [], playerID: ctx.currentPlayer } };
    this.emit(+ctx.currentPlayer, "update", action, version, this.id, ctx.currentPlayer);
    return this.everyone((state) => state._stateID > version);
  }
}

async function play(table, moves) {
  const times = [];
  while (times.length < moves) {
    const sent = performance.now();
    await table.move();
    times.push(performance.now() - sent);
  }
  return times;
}

async function main() {
  const tables = Array.from({ length: tableCount }, () => (kind === "gamestore" ? new Gamestore() : new BoardgameIo()));
  for (const table of tables) await table.start();
  await Promise.all(tables.map((table) => play(table, WARM_UP)));
  const started = performance.now();
  const times = (await Promise.all(tables.map((table) => play(table, moveCount)))).flat().sort((a, b) => a - b);
  const rate = (times.length / (performance.now() - started)) * 1000;
  const at = (share) => times[Math.floor(share * times.length)];
  console.log(JSON.stringify({ rate, p50: at(0.5), p99: at(0.99), sent: tableCount * (WARM_UP + moveCount) }));
  process.exit(0);
}

main();
