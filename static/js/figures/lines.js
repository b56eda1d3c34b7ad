/** A line for each term of a model, named at its end. */

import { shortened, term } from "../format.js";
import { clamp, extent, joined, line, words } from "./plot.js";
import { largest } from "./weights.js";

const MOST_LINES = 60;
const TINTS = 4;

/**
 * A line for each term, in a few traces. Terms that are known to be absent from the truth are dotted.
 * @param {Look} look
 * @param {Curve} x
 * @param {number[][]} weights By x, then term.
 * @param {boolean[] | null} truth
 */
export function termLines(look, x, weights, truth, inLegend = true) {
  const sizes = weights[0].map((_, j) =>
    truth?.[j] ? Infinity : extent(weights.map((row) => Math.abs(row[j])))[1],
  );
  const shown = largest(sizes, MOST_LINES);
  const tint = (/** @type {number} */ j) =>
    truth && !truth[j] ? look.color.pinned : look.color[`term${shown.indexOf(j) % TINTS}`];
  const traces = [...Map.groupBy(shown, tint)].map(([color, group]) => {
    const style = truth
      ? truth[group[0]]
        ? { width: 2.4 }
        : { width: 1.3, dash: "dot" }
      : { width: shown.length > 20 ? 1.2 : 1.8 };
    return line(look, joined(group.map((j) => [x, weights.map((row) => row[j])])), color, style);
  });
  const empty = { x: [null], y: [null] };
  const keys = [
    line(look, empty, look.color.term0, { name: "True term" }),
    line(look, empty, look.color.pinned, { name: "Other", dash: "dot" }),
  ];
  return { shown, tint, traces: truth && inLegend ? [...traces, ...keys] : traces };
}

/**
 * Names at the lines' ends, moved apart until none overlap. Where there is not room for all, the
 * largest are named.
 * @param {Look} look
 * @param {number} x
 * @param {{y: number, text: string, color: string, rank: number}[]} ends
 * @param {Span} range
 * @param {string} position
 */
export function endLabels(look, x, ends, range, position) {
  const rows = Math.floor((look.height / look.scale - 60) / 13.5);
  const gap = (range[1] - range[0]) / rows;
  const labels = largest(
    ends.map((end) => end.rank),
    rows + 1,
  )
    .map((i) => ({ ...ends[i], x, y: clamp(ends[i].y, range) }))
    .sort((a, b) => a.y - b.y);
  for (let pass = 0; pass < 200; pass++) {
    for (let i = 1; i < labels.length; i++) {
      const overlap = Math.max(0, gap - (labels[i].y - labels[i - 1].y));
      labels[i].y = clamp(labels[i].y + overlap / 2, range);
      labels[i - 1].y = clamp(labels[i - 1].y - overlap / 2, range);
    }
  }
  return words(look, labels, position, 12);
}

/** @param {string} name */
export const endName = (name) => shortened(term(name), 16);
/** @param {string[]} names */
export const roomFor = (names) => 14 + 6.8 * Math.max(...names.map((name) => endName(name).length));
