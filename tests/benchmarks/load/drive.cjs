// One driver for both servers: node drive.cjs SERVER PID PORT TABLES MOVES AT_ONCE
// SERVER is gamestore (as `join` connects), gamestore-page (as the page does) or boardgame.io.
// At each table AT_ONCE seats move together. A move is timed from its sending until all four seats have it.
const { readFileSync } = require("fs");
const WebSocket = require("ws");

const [kind, pid, port, tableCount, moveCount, atOnce] = process.argv.slice(2).map((word, index) => (index ? +word : word));
const SEATS = [0, 1, 2, 3];
const HELLO = { gamestore: { brief: true }, "gamestore-page": { after: 0, recent: true, changes: true, draws: ["take5"] } };
const WARM_UP = 20;
setTimeout(() => process.exit(2), 300_000).unref();

class Table {
  sockets = [];
  flying = new Map(); // by the seat that moved
  next = 0;

  open(seat, path, onMessage) {
    const socket = new WebSocket(`ws://127.0.0.1:${port}${path}`, { perMessageDeflate: false });
    socket.on("message", (data) => onMessage(data.toString()));
    socket.on("close", () => process.exit(3));
    this.sockets[seat] = socket;
    return new Promise((resolve) => (this.greeted = resolve));
  }

  // One seat has heard of this seat's move.
  delivered(mover) {
    const move = this.flying.get(mover);
    if (--move.missing === 0) move.resolve(performance.now() - move.sent);
  }

  move() {
    const seat = this.next++ % SEATS.length;
    return new Promise((resolve) => {
      this.flying.set(seat, { resolve, missing: SEATS.length, sent: performance.now() });
      this.send(seat);
    });
  }
}

class Gamestore extends Table {
  questions = [];

  async start() {
    const setup = { game: "take5", seats: ["a", "b", "c", "d"], options: { deals: (WARM_UP + moveCount) / 40 } };
    const reply = await fetch(`http://127.0.0.1:${port}/api/v1/games`, { method: "POST", body: JSON.stringify(setup) });
    const { id, invites } = await reply.json();
    for (const seat of SEATS) {
      const greeted = this.open(seat, `/api/v1/games/${id}/live`, (text) => this.heard(seat, JSON.parse(text)));
      const hello = { type: "hello", token: invites[seat + 1].split("#")[1], ...HELLO[kind] };
      this.sockets[seat].on("open", () => this.sockets[seat].send(JSON.stringify(hello)));
      await greeted;
    }
    for (const _ of SEATS) await this.move(); // ready
  }

  heard(seat, message) {
    if (message.type === "refused") throw new Error(message.error);
    if (message.type === "state") this.questions[seat] = message.question;
    if (message.introduction?.length) this.greeted();
    for (const step of message.steps ?? []) {
      if (step.type === "card_chosen" || step.type === "word_added") this.delivered(step.data.seat - 1);
    }
  }

  send(seat) {
    const { id, moves } = this.questions[seat];
    this.sockets[seat].send(JSON.stringify({ type: "move", question: id, answer: moves[0] }));
  }
}

// Socket.IO's framing by hand, so that both sides have the same light client.
class BoardgameIo extends Table {
  id = crypto.randomUUID();
  game = "/take5,";
  hands = [];

  async start() {
    for (const seat of SEATS) {
      await this.open(seat, "/socket.io/?EIO=4&transport=websocket", (text) => {
        if (text === "2") this.sockets[seat].send("3");
        else if (text.startsWith("0")) this.sockets[seat].send(`40${this.game}`);
        else if (text.startsWith("40")) this.emit(seat, "sync", this.id, `${seat}`, null, 4);
        else this.heard(seat, ...JSON.parse(text.slice(`42${this.game}`.length)));
      });
    }
  }

  heard(seat, type, _match, told) {
    if (type !== "sync" && type !== "update") return;
    const { G } = told.state ?? told;
    this.hands[seat] = G.hand;
    if (type === "sync") this.greeted();
    else this.delivered(G.last);
  }

  emit(seat, ...message) {
    this.sockets[seat].send(`42${this.game}${JSON.stringify(message)}`);
  }

  send(seat) {
    const action = { type: "MAKE_MOVE", payload: { type: "choose", args: [this.hands[seat][0]], playerID: `${seat}` } };
    this.emit(seat, "update", action, this.next - 1, this.id, `${seat}`);
  }
}

async function play(table, moves) {
  const times = [];
  while (times.length < moves) times.push(...(await Promise.all(SEATS.slice(0, atOnce).map(() => table.move()))));
  return times;
}

// The server's processor time so far, in microseconds. Linux counts it in hundredths of a second.
function used() {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return (+fields[11] + +fields[12]) * 10_000;
}

async function main() {
  const tables = Array.from({ length: tableCount }, () => new (kind === "boardgame.io" ? BoardgameIo : Gamestore)());
  for (const table of tables) await table.start();
  await Promise.all(tables.map((table) => play(table, WARM_UP)));
  const [started, usedBefore] = [performance.now(), used()];
  const times = (await Promise.all(tables.map((table) => play(table, moveCount)))).flat().sort((a, b) => a - b);
  const rate = (times.length / (performance.now() - started)) * 1000;
  const cost = (used() - usedBefore) / times.length;
  const at = (share) => times[Math.floor(share * times.length)];
  console.log(JSON.stringify({ rate, cost, p50: at(0.5), p99: at(0.99), sent: tableCount * (WARM_UP + moveCount) }));
  process.exit(0);
}

main();
