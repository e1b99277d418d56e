// The scores over time, with the turn that is shown and one seat's mistakes.
import { h, svg, update } from "../common/dom.js";
import { BOTTOM, HEIGHT, LEFT, lineChart, RIGHT, swatch, ticks, TOP, WIDTH } from "../common/line-chart.js";
import { player } from "../common/shell.js";
import { stageWord } from "./stages.js";

export function chart(replay, go) {
  const { turns, game } = replay;
  const { parts, x, y, last } = lineChart(game.names.map((_, index) => turns.map(({ scores }) => scores[index])));
  const cursor = svg("line.cursor", { y1: TOP - 6, y2: BOTTOM });
  const marks = svg("g");
  const totals = game.names.map(() => h("b"));

  function onclick({ clientX, currentTarget }) {
    // The drawing need not fill its box, so only its own matrix says where a click fell.
    const point = new DOMPoint(clientX, 0).matrixTransform(currentTarget.getScreenCTM().inverse());
    go(Math.round(((point.x - LEFT) * last) / (RIGHT - LEFT)));
  }

  const key = (name, index) => h("li", {}, swatch(index + 1), player(name), totals[index]);

  const element = [
    svg("svg.chart", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `Scores by ${stageWord(replay)}. The ledger has the same figures.`, onclick },
      parts,
      ticks(0, last).filter((turn) => turn <= last).map((turn) => svg("text", { x: x(turn), y: BOTTOM + 13 }, turn)),
      cursor,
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
