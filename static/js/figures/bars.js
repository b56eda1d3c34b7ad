/** A few named bars, each with its value written on top. */

import { number } from "../format.js";
import { frame } from "./frame.js";
import { clamp, extent } from "./numbers.js";
import { barTrace, plain, words } from "./traces.js";

/**
 * @typedef {object} Bar
 * @property {string} label
 * @property {number | null} value Null leaves a gap, with `instead` written in it.
 * @property {string} color
 * @property {string} [instead]
 */

/** An axis with a name under each of the places 0, 1, … @param {Look} look @param {string[]} labels @returns {import("./frame.js").AxisStyle} */
export const namesAxis = (look, labels) => ({
  range: [-0.55, labels.length - 0.45],
  more: {
    tickvals: [...labels.keys()],
    ticktext: labels.map(plain),
    tickfont: { color: look.color.ink, size: 12.5 * look.scale },
    showgrid: false,
  },
});

/** Values over their bars. One that is past the axis's end gets an arrow. @param {Look} look @param {{x: number, value: number | null, instead?: string}[]} bars @param {Span} range */
export function valueLabels(look, bars, range) {
  const labels = bars.map(({ x, value, instead = "" }) => ({
    x,
    y: clamp(value ?? 0, range),
    text: value == null ? instead : number(value, 2) + (value > range[1] ? " ↑" : ""),
    color: look.color.ink,
  }));
  return words(look, labels, "top center", bars.length > 4 ? 12 : 14);
}

/**
 * @param {Look} look
 * @param {Bar[]} bars
 * @param {{title: string, top?: number}} axis With `top`, charts can be compared.
 * @returns {Omit<Drawing, "summary">}
 */
export function barChart(look, bars, { title, top }) {
  const [, high] = extent(bars.map(({ value }) => value || null));
  /** @type {Span} */
  const range = [0, top ?? 1.1 * high];
  const points = { x: [...bars.keys()], y: bars.map(({ value }) => clamp(value ?? 0, range)) };
  return {
    traces: [
      barTrace(
        look,
        points,
        bars.map(({ color }) => color),
      ),
      valueLabels(
        look,
        bars.map((bar, x) => ({ ...bar, x })),
        range,
      ),
    ],
    layout: frame(
      look,
      namesAxis(
        look,
        bars.map(({ label }) => label),
      ),
      { title, range },
      { t: 22, b: 26 },
    ),
    table: () => ({ columns: ["Of", title], rows: bars.map(({ label, value }) => [label, value]) }),
  };
}
