// Lines over time. Each has its own dashes and ends in its number, so it needs no colour.
import { svg, times } from "./dom.js";
import { seatMark } from "./shell.js";

export const [WIDTH, HEIGHT] = [340, 190];
export const [LEFT, RIGHT, TOP, BOTTOM] = [32, 312, 12, 168];
const LABEL_GAP = 15;

export function ticks(lowest, highest) {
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

/** `lines` are arrays of one length. Gives the parts of the drawing, and where a step and a value lie in it. */
export function lineChart(lines) {
  const last = Math.max(lines[0].length - 1, 1);
  const levels = ticks(Math.min(0, ...lines.map((line) => Math.min(...line))), Math.max(...lines.map((line) => Math.max(...line))));
  const x = (step) => LEFT + ((RIGHT - LEFT) * step) / last;
  const y = (value) => BOTTOM - ((BOTTOM - TOP) * (value - levels[0])) / (levels.at(-1) - levels[0]);
  const ends = spread(lines.map((line) => y(line.at(-1))));
  const level = (value) => [svg("line", { x1: LEFT, x2: RIGHT, y1: y(value), y2: y(value) }), svg("text.level", { x: LEFT - 6, y: y(value) }, value)];
  const series = (line, index) =>
    svg("g.series", { "data-seat": index + 1 },
      svg("polyline", { points: line.map((value, step) => `${x(step)},${y(value)}`).join(" ") }),
      lines.length > 1 && [svg("circle", { cx: RIGHT + 14, cy: ends[index], r: 7.5 }), svg("text", { x: RIGHT + 14, y: ends[index] }, index + 1)]);
  return { parts: [levels.map(level), lines.map(series)], x, y, last };
}

/** A line's number and dashes, for a key. */
export const swatch = (number) => [
  seatMark(number),
  svg("svg.series", { "data-seat": number, viewBox: "0 0 28 4", "aria-hidden": true }, svg("polyline", { points: "0,2 28,2" })),
];
