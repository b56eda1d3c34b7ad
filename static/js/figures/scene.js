/** The data's points, and curves or surfaces over them: what all pictures of a fit share. */

import { counted, date, moment, shortened } from "../format.js";
import { frame, planeFrame } from "./frame.js";
import { clamp, extent, padded } from "./numbers.js";
import { dots, faded, line, named } from "./traces.js";

const SYMBOLS = { train: "circle", validation: "square-open", test: "diamond-open" };
export const PART_NAMES = { train: "Training", validation: "Validation", test: "Test" };

/** @typedef {keyof typeof SYMBOLS} Part */

/** The ranges depend on the data alone, so a wild fit leaves the frame. @param {Scene} scene @returns {[Span, Span]} */
export function rangesOf({ grid, x, y, classes, truth }) {
  if (grid.length === 2) return [extent(grid[0]), extent(grid[1])];
  return [
    padded(extent([...grid[0], ...x[0]]), 0.025),
    classes ? [-0.08, 1.08] : padded(extent([...y, ...(truth ?? [])]), 0.14),
  ];
}

/** `view.frame` is a canvas to draw on: it sets the ranges, and fills the chart. @param {Look} look @param {Scene} scene @param {State} state */
export function sceneFrame(look, scene, state) {
  const { inputs, target, classes } = scene;
  const isCanvas = state.view.frame?.length === 2;
  const [across, up] = isCanvas ? state.view.frame : rangesOf(scene);
  /** @param {number} j @param {Span} range @returns {import("./frame.js").AxisStyle} */
  const input = (j, range) => ({
    title: inputs[j].name,
    range,
    type: inputs[j].type === "date" ? "date" : "linear",
    more: inputs.length === 2 ? { showgrid: false } : {},
  });
  if (inputs.length === 2 && !isCanvas) return planeFrame(look, input(0, across), input(1, up));
  const outcome = { title: classes ? `Probability of ${className(scene, 1)}` : target, range: up };
  return frame(look, input(0, across), inputs.length === 2 ? input(1, up) : outcome, { t: 8 });
}

/** An input's values as Plotly takes them. @param {Scene} scene @param {number} j @param {number[]} values @returns {any[]} */
export const along = (scene, j, values) =>
  scene.inputs[j].type === "date" ? values.map(moment) : values;

/** An input's values as a table shows them. @param {Scene} scene @param {number} j @param {number[]} values */
export const cells = (scene, j, values) =>
  scene.inputs[j].type === "date" ? values.map(date) : values;

/** @param {{classes: string[] | null}} scene @param {number} label */
export function className({ classes }, label) {
  const name = classes?.[label] ?? "";
  return ["0", "1"].includes(name) ? `class ${name}` : shortened(name, 24);
}

/** Where each point is drawn. @param {Scene} scene */
export function positions(scene) {
  return {
    x: along(scene, 0, scene.x[0]),
    y: scene.x.length === 2 ? along(scene, 1, scene.x[1]) : scene.y,
  };
}

/** @param {{x: Curve, y: Curve}} points @param {(i: number) => boolean} keep */
export function some({ x, y }, keep) {
  return { x: x.filter((_, i) => keep(i)), y: y.filter((_, i) => keep(i)) };
}

/** Smaller and fainter points where there are many. @param {number} count */
const crowd = (count) =>
  count > 600 ? { size: 4, opacity: 0.6 } : count > 100 ? { size: 6, opacity: 0.9 } : { size: 7.5 };

/**
 * Points in the colour of their part of the split, or of their class. Held-out points are hollow.
 * @param {Look} look
 * @param {Scene} scene
 * @param {Part[]} parts
 * @param {{x: Curve, y: Curve}} points
 */
export function pointTraces(look, scene, parts, points = positions(scene)) {
  const sample = {
    type: "scatter",
    mode: "none",
    x: [null],
    y: [null],
    ...named(sampleSize(scene)),
  };
  return [...marks(look, scene, parts, points), ...(sampleSize(scene) ? [sample] : [])];
}

/** @param {Look} look @param {Scene} scene @param {Part[]} parts @param {{x: Curve, y: Curve}} points */
function marks(look, scene, parts, points) {
  const style = { ...crowd(parts.length), hover: true };
  if (scene.classes) {
    const traces = ["circle", "triangle-up"].flatMap((symbol, label) =>
      [false, true].map((held) => {
        const chosen = some(points, (i) => scene.y[i] === label && (parts[i] !== "train") === held);
        const name = held ? undefined : className(scene, label).replace(/^class/, "Class");
        return dots(look, chosen, look.color[`class${label}`], {
          ...style,
          name,
          symbol: held ? `${symbol}-open` : symbol,
        });
      }),
    );
    const key = dots(look, { x: [null], y: [null] }, look.color.muted, {
      name: "Held out",
      symbol: "circle-open",
    });
    return [
      ...traces.filter((trace) => trace.x.length),
      ...(parts.some((part) => part !== "train") ? [key] : []),
    ];
  }
  return /** @type {Part[]} */ (Object.keys(SYMBOLS))
    .filter((part) =>
      parts.some((each, i) => each === part && points.x[i] != null && points.y[i] != null),
    )
    .map((part) => {
      const size = part === "train" ? style.size : 0.85 * style.size;
      return dots(
        look,
        some(points, (i) => parts[i] === part),
        look.color[part],
        { ...style, size, name: PART_NAMES[part], symbol: SYMBOLS[part] },
      );
    });
}

/** A curve over one input. Values far outside the frame are cut, since SVG cannot place them. @param {Scene} scene @param {Curve} values */
export function curveOf(scene, values) {
  const far = padded(rangesOf(scene)[1], 1000);
  return {
    x: along(scene, 0, scene.grid[0]),
    y: values.map((value) => value && clamp(value, far)),
  };
}

/** Values on the grid of two inputs, as a contour trace takes them. @param {Scene} scene @param {Curve} values */
function surfaceOf(scene, values) {
  const [across, up] = scene.grid;
  const z = up.map((_, j) => values.slice(j * across.length, (j + 1) * across.length));
  return {
    type: "contour",
    x: along(scene, 0, across),
    y: along(scene, 1, up),
    z,
    showscale: false,
    showlegend: false,
    hoverinfo: "skip",
  };
}

/** The probability of class 1, shaded from one class's colour to the other's. @param {Look} look @param {Scene} scene @param {Curve} values @returns {Trace} */
export function shading({ color }, scene, values) {
  const colorscale = [
    [0, faded(color.class0, 0.3)],
    [0.5, faded(color.class0, 0)],
    [0.5, faded(color.class1, 0)],
    [1, faded(color.class1, 0.3)],
  ];
  return {
    ...surfaceOf(scene, values),
    type: "heatmap",
    zsmooth: "fast",
    zmin: 0,
    zmax: 1,
    colorscale,
  };
}

/**
 * A model on the grid: its curve for one input, and for two, the boundary where p = ½.
 * @param {Look} look
 * @param {Scene} scene
 * @param {Curve} values
 * @param {string} color
 * @param {{name?: string, width?: number, dash?: string}} style
 * @returns {Trace[]}
 */
export function modelTraces(look, scene, values, color, style) {
  if (scene.grid.length === 1) return [line(look, curveOf(scene, values), color, style)];
  const key = line(look, { x: [null], y: [null] }, color, style);
  const contours = { coloring: "none", start: 0.5, end: 0.5, size: 1 };
  return [
    { ...surfaceOf(scene, values), autocontour: false, contours, line: key.line },
    ...(style.name ? [key] : []),
  ];
}

/** @param {Look} look @param {Scene} scene */
export function truthTraces(look, scene) {
  return scene.truth
    ? modelTraces(look, scene, scene.truth, look.color.truth, {
        name: "Truth",
        width: 1.5,
        dash: "dash",
      })
    : [];
}

/** Whether fits can be drawn over the data: with one input, or classes with two. @param {Scene} scene */
export const isDrawable = ({ grid, classes }) =>
  grid.length === 1 || (grid.length === 2 && !!classes);

/** @param {State} _ @param {Facts} facts */
export const whenDrawable = (_, { drawable, inputs, task }) =>
  drawable && (inputs === 1 || task === "classification");

/** @param {Scene} scene */
function sampleSize({ total_rows, y }) {
  return total_rows > y.length
    ? `${y.length.toLocaleString("en")} of ${counted(total_rows, "row")} drawn`
    : undefined;
}

/** @param {Scene} scene */
export function sampleNotice(scene) {
  return sampleSize(scene) ? ` The chart has ${sampleSize(scene)} at random.` : "";
}
