// The scores over time. Each line has its own dashes and ends in its seat's number, so it needs no colour.
import { h, svg, times, update } from "../common/dom.js";
import { player, seatMark } from "../common/shell.js";

const [WIDTH, HEIGHT] = [340, 190];
const [LEFT, RIGHT, TOP, BOTTOM] = [32, 312, 12, 168];
const LABEL_GAP = 15;

function ticks(lowest, highest) {
  const rough = Math.max((highest - lowest) / 5, 1);
  const magnitude = 10 ** Math.floor(Math.log10(rough));
  const gap = [1, 2, 5, 10].find((factor) => factor * magnitude >= rough) * magnitude;
  const first = Math.floor(lowest / gap);
  return times(Math.max(Math.ceil(highest / gap) - first, 1) + 1, (index) => (first + index) * gap);
}

/** Heights for the labels at the lines' ends, moved apart where they would overlap. */
function spread(heights) {
  const upwards = heights.map((y, index) => ({ y, index })).sort((a, b) => b.y - a.y);
  const raised = upwards.reduce((placed, { y }) => [...placed, Math.min(y, (placed.at(-1) ?? Infinity) - LABEL_GAP)], []);
  const fitted = raised.map((y, rank) => Math.max(y, TOP + (raised.length - 1 - rank) * LABEL_GAP));
  return heights.map((_, index) => fitted[upwards.findIndex((label) => label.index === index)]);
}

export function chart({ turns, game }, go) {
  const last = Math.max(turns.length - 1, 1);
  const all = turns.flatMap((turn) => turn.scores);
  const levels = ticks(Math.min(0, ...all), Math.max(...all));
  const x = (turn) => LEFT + ((RIGHT - LEFT) * turn) / last;
  const y = (points) => BOTTOM - ((BOTTOM - TOP) * (points - levels[0])) / (levels.at(-1) - levels[0]);
  const ends = spread(turns.at(-1).scores.map(y));
  const cursor = svg("line.cursor", { y1: TOP - 6, y2: BOTTOM });
  const marks = svg("g");
  const totals = game.names.map(() => h("b"));

  const series = (_, index) =>
    svg("g.series", { "data-seat": index + 1 },
      svg("polyline", { points: turns.map(({ turn, scores }) => `${x(turn)},${y(scores[index])}`).join(" ") }),
      svg("circle", { cx: RIGHT + 14, cy: ends[index], r: 7.5 }),
      svg("text", { x: RIGHT + 14, y: ends[index] }, index + 1));

  function onclick({ clientX, currentTarget }) {
    // The drawing need not fill its box, so only its own matrix says where a click fell.
    const point = new DOMPoint(clientX, 0).matrixTransform(currentTarget.getScreenCTM().inverse());
    go(Math.round(((point.x - LEFT) * last) / (RIGHT - LEFT)));
  }

  const key = (name, index) =>
    h("li", {}, seatMark(index + 1),
      svg("svg.series", { "data-seat": index + 1, viewBox: "0 0 28 4", "aria-hidden": true }, svg("polyline", { points: "0,2 28,2" })),
      player(name), totals[index]);

  const element = [
    svg("svg.chart", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "Scores by turn. The ledger has the same figures.", onclick },
      levels.map((points) => [
        svg("line", { x1: LEFT, x2: RIGHT, y1: y(points), y2: y(points) }),
        svg("text.level", { x: LEFT - 6, y: y(points) }, points),
      ]),
      ticks(0, last).filter((turn) => turn <= last).map((turn) => svg("text", { x: x(turn), y: BOTTOM + 13 }, turn)),
      cursor,
      game.names.map(series),
      marks),
    h("ul.chart-key", {}, game.names.map(key)),
  ];

  const mark = ({ turn, seat, grade }) => svg("circle.mark", { "data-grade": grade, cx: x(turn), cy: y(turns[turn].scores[seat - 1]), r: 3.5 });

  function show({ turn, seat, review }) {
    update(marks, seat > 0 && review.mistakes.map(mark));
    ["x1", "x2"].forEach((end) => cursor.setAttribute(end, x(turn)));
    totals.forEach((total, index) => (total.textContent = turns[turn].scores[index]));
  }

  return { element, show };
}
