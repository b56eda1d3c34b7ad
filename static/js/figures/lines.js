/** A line for each term of a model, named at its end. */

import { shortened, term } from "../format.js";
import { clamp, extent, largest } from "./numbers.js";
import { joined, line, words } from "./traces.js";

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

/** The share of an axis that is left free at the lines' ends, for the leaders to their names. */
export const GUTTER = 0.045;

/**
 * Names for the lines, moved apart until none overlap, each with a leader to its line's end. Where
 * there is not room for all, the largest are named.
 * @param {Look} look
 * @param {Span} gutter From where the lines end to where the names stand.
 * @param {{y: number, name: string, color: string, rank: number}[]} ends
 * @param {Span} range
 */
export function endLabels(look, [from, x], ends, range) {
  const rows = Math.max(Math.floor((look.height / look.scale - 56) / 13.5), 2);
  const gap = (range[1] - range[0]) / rows;
  const labels = largest(
    ends.map((end) => end.rank),
    ends.length > rows ? Math.ceil(0.7 * rows) : rows,
  )
    .map((i) => ({ ...ends[i], x, end: clamp(ends[i].y, range), text: ` ${ends[i].name} ` }))
    .sort((a, b) => a.y - b.y);
  for (let pass = 0; pass < 200; pass++) {
    labels.forEach((label, i) => {
      const overlap = i ? Math.max(0, gap - (label.y - labels[i - 1].y)) : 0;
      label.y = clamp(label.y + overlap / 2, range);
      if (i) labels[i - 1].y = clamp(labels[i - 1].y - overlap / 2, range);
    });
  }
  const leaders = joined(
    labels.map(({ end, y }) => [
      [from, x],
      [end, y],
    ]),
  );
  return [
    line(look, leaders, look.color.rule, { width: 1 }),
    words(look, labels, x < from ? "middle left" : "middle right", 12),
  ];
}

/** The terms' names, as long as the chart has room for. @param {string[]} terms @param {Look} look @param {Facts} facts */
export function endNames(terms, look, facts) {
  const letters = Math.round(clamp(look.width / look.scale / 32, [12, 32]));
  return terms.map((name) => shortened(term(name, facts.names), letters));
}

/** @param {string[]} names */
export const roomFor = (names) => 14 + 6.8 * extent(names.map((name) => name.length))[1];
