/** The error axis of a chart over a sweep. It keeps the valley in view, and lets the rest explode out of the frame. */

import { toggle } from "./drawing.js";
import { clamp, extent, HAIR, padded } from "./numbers.js";
import { dots } from "./traces.js";

/** @param {State} state */
export const logToggle = (state) =>
  toggle(state, "log", "Log", "Put errors on a logarithmic axis.");

/** @param {number[]} errors @param {number[]} others @param {number} anchor The index of an error to keep in view. @returns {Span} */
function linearRange(errors, others, anchor) {
  const [best, worst] = extent(errors);
  const plateau = errors[anchor] ?? best;
  const top = Math.max(Math.min(worst, Math.max(plateau, 3 * best)), others[anchor] ?? 0) || worst;
  return [0, 1.22 * top || 1];
}

/** @type {typeof linearRange} */
function logRange(errors, others, anchor) {
  const [best, worst] = extent(errors);
  const top = Math.min(worst, 300 * (errors[anchor] ?? best)) || worst;
  const [least] = extent(others.filter((value) => value > 0));
  return [Math.max(Math.min(best, least), best / 100, top / 1e12) / 1.5, top * 1.5];
}

/**
 * @param {string} title
 * @param {number[]} errors The curve whose valley matters.
 * @param {number[]} others A curve that usually lies lower.
 * @param {{isList: boolean, simplest: number}} sweep The simplest model stays in view, or all of a list.
 * @param {State} state
 * @param {Look} look
 */
export function errorAxis(title, errors, others, { isList, simplest }, state, { held }) {
  const [, worst] = extent(errors);
  const isLog = state.view.log && !isList && worst > 0;
  const anchor = isList ? errors.indexOf(worst) : simplest;
  const wanted = (isLog ? logRange : linearRange)(errors, others, anchor);
  /** @type {Span} */
  const range = !held ? wanted : isLog ? [10 ** held.y[0], 10 ** held.y[1]] : held.y;
  /** @type {Span} */
  const far = isLog ? [range[0] / 1e3, range[1] * 1e3] : padded(range, 100);
  return {
    /** @type {import("./frame.js").AxisStyle} */
    style: { title, type: isLog ? "log" : "linear", range: wanted },
    /** The range that the axis really has, which a drag holds still. */
    range,
    /** An error, brought near enough to the frame for SVG to place it. @param {number} error */
    drawn: (error) => clamp(error, far),
  };
}

/** Arrowheads on the top edge, where a curve is above the frame. @param {Look} look @param {Curve} x @param {number[]} y @param {Span} range @param {string} color */
export function offChart(look, x, y, range, color) {
  const above = x.filter((_, i) => y[i] > range[1]);
  const arrows = dots(look, { x: above, y: above.map(() => range[1] / HAIR) }, color, {
    name: above.length ? "Off the chart" : undefined,
    symbol: "triangle-up",
    size: x.length > 40 ? 3.5 : 7,
  });
  // Their tips touch the edge from inside, so the marker's label above it covers none.
  const marker = { ...arrows.marker, standoff: 0.7 * arrows.marker.size };
  return { ...arrows, marker, cliponaxis: false };
}
