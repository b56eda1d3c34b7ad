/** Drawn points: the inline data that they stand for, and the changes made to them. */

import { clamp, extent, padded } from "../figures/numbers.js";
import { isDrawable, rangesOf } from "../figures/scene.js";
import { ask } from "../state/api.js";
import { catalog } from "../state/catalog.js";

/**
 * A point where it is on the chart. With one input, `up` is its y, which may be its class.
 * @typedef {{across: number, up: number, label?: number}} Point
 * @typedef {{points: Point[], frame: [Span, Span], inputs: number, classes: boolean, truth?: Block}} Sketch
 */

/** A larger table is drawn as a sample, whose points could not all be reached. */
export const MOST_POINTS = catalog.limits.drawn_points;
/** Room above and below a generated curve, to drag an outlier into. */
const HEADROOM = 0.2;

/** @param {boolean} classes @returns {Sketch} */
export const blank = (classes) => ({
  points: [],
  frame: [
    [-1, 1],
    [-1, 1],
  ],
  inputs: classes ? 2 : 1,
  classes,
});

/** Round to a thousandth of the span or finer: less than a pixel, and short in a link. @param {number} value @param {Span} span */
function rounded(value, [low, high]) {
  return Number(value.toFixed(clamp(Math.ceil(3 - Math.log10(high - low)), [0, 100])));
}

/** The nearest place where a point of this class can be. @param {Sketch} sketch @param {Point} point @returns {Point} */
export function placed({ frame, inputs, classes }, { across, up, label }) {
  return {
    across: rounded(clamp(across, frame[0]), frame[0]),
    up: classes && inputs === 1 ? (label ?? 0) : rounded(clamp(up, frame[1]), frame[1]),
    label,
  };
}

/** A generated sample as points, with its truth. Undefined if it cannot be drawn on. @param {Block} data @returns {Promise<Sketch | undefined>} */
export async function traced(data) {
  if (data.n > MOST_POINTS) return undefined;
  const body = { data, model: { degree: 0 }, predict_at: [], picture: true };
  /** @type {Scene | undefined} */
  const scene = (await ask({ endpoint: "fit", body }).catch(() => undefined))?.picture;
  if (!scene || !isDrawable(scene)) return undefined;
  const [classes, [wide, tall]] = [!!scene.classes, rangesOf(scene)];
  const spans = [wide, classes ? tall : padded(tall, HEADROOM)];
  const frame = /** @type {[Span, Span]} */ (
    spans.map((span) => span.map((end) => rounded(end, span)))
  );
  /** @type {Sketch} */
  const sketch = { points: [], frame, inputs: scene.x.length, classes, truth: data };
  const points = scene.y.map((y, i) =>
    placed(sketch, {
      across: scene.x[0][i],
      up: scene.x[1]?.[i] ?? y,
      label: classes ? y : undefined,
    }),
  );
  return { ...sketch, points };
}

/** @param {any} span */
const isSpan = (span) => Array.isArray(span) && span.every(Number.isFinite) && span[0] < span[1];

/** The state's points. Undefined unless they are few, complete and fit on a flat chart. @param {State} state @returns {Sketch | undefined} */
export function sketchOf({ data: { source, x, y, task, names, truth }, view }) {
  if (source !== "inline" || !Array.isArray(x) || !Array.isArray(y)) return undefined;
  const rows = x.map((row) => [row].flat());
  const [inputs, classes] = [rows[0]?.length ?? names?.length ?? 1, task === "classification"];
  const isFlat = inputs === 1 || (inputs === 2 && classes);
  const isComplete = rows.every((row) => row.length === inputs && row.every(Number.isFinite));
  const hasValues = y.every((value) => (classes ? [0, 1].includes(value) : Number.isFinite(value)));
  if (!isFlat || !isComplete || !hasValues || x.length !== y.length || x.length > MOST_POINTS)
    return undefined;
  const points = rows.map((row, i) => ({
    across: row[0],
    up: row[1] ?? y[i],
    label: classes ? y[i] : undefined,
  }));
  const frame =
    view.frame?.length === 2 && isSpan(view.frame[0]) && isSpan(view.frame[1])
      ? view.frame
      : [points.map((p) => p.across), points.map((p) => p.up)].map((v) => padded(extent(v), 0.1));
  return { points, frame, inputs, classes, truth };
}

/** The changes that make the lab fit these points. @param {Sketch} sketch @returns {Changes} */
export function changesFor({ points, frame, inputs, classes, truth }) {
  const data = {
    source: "inline",
    x: points.map(({ across, up }) => (inputs === 2 ? [across, up] : across)),
    y: points.map(({ up, label }) => label ?? up),
    ...(classes && { task: "classification" }),
    // The names tell the number of inputs while there are no points.
    ...(inputs === 2 && { names: ["x1", "x2"] }),
    ...(truth && { truth }),
  };
  return { data, "view.frame": frame };
}

/** What to draw before anything can be fitted, or "". @param {Sketch} sketch */
export function stillNeeded({ points, classes }) {
  const absent = [0, 1].filter((label) => !points.some((point) => point.label === label));
  if (!points.length) return "Click or tap here to add a point.";
  if (classes && absent.length) return `Now add points of class ${absent[0]}.`;
  return points.length < 2 ? "Add another point." : "";
}
