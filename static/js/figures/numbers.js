/** Ranges of numbers, and choices among them, for laying out a chart. */

/** @param {Curve} values @returns {Span} */
export function extent(values) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (value == null) continue;
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  return low <= high ? [low, high] : [0, 1];
}

/** @param {Span} span @param {number} share @returns {Span} */
export function padded([low, high], share = 0.06) {
  const margin = share * (high - low) || Math.abs(low) / 10 || 1;
  return [low - margin, high + margin];
}

/** @param {number} value @param {Span} span */
export const clamp = (value, [low, high]) => Math.min(Math.max(value, low), high);

/** Plotly drops a mark that round-off puts outside a log axis, so one on the edge moves in by this. */
export const HAIR = 1 + 1e-9;

/** The index of the value nearest to x. @param {number[]} values @param {number} x */
export function nearest(values, x) {
  return values.reduce(
    (best, value, i) => (Math.abs(value - x) < Math.abs(values[best] - x) ? i : best),
    0,
  );
}

/** The indices of the `most` largest sizes, in their own order. @param {number[]} sizes @param {number} most */
export function largest(sizes, most) {
  return [...sizes.keys()]
    .sort((a, b) => sizes[b] - sizes[a])
    .slice(0, most)
    .sort((a, b) => a - b);
}

/** A value from a click needs no more digits than this. @param {number} value */
export const tidy = (value) => (Number.isInteger(value) ? value : Number(value.toPrecision(3)));
