/** The loss over two parameters, with the start, the fit, the penalty's region and descent's path. */

import { number, term } from "../format.js";
import { descends } from "../state/catalog.js";
import { surfaceRequest, trainRequest } from "../state/requests.js";
import { frame, planeFrame } from "./frame.js";
import { clamp, extent, padded, tidy } from "./numbers.js";
import { dots, faded, line } from "./traces.js";
import { timeline } from "./training.js";

/** @typedef {Schemas["SurfaceResult"]} Surface */

const LEVELS = 14;

/** @param {number[][]} points */
const unzipped = (points) => ({ x: points.map(([x]) => x), y: points.map(([, y]) => y) });

/** Levels are spaced by the log of the loss, which keeps shallow valleys visible beside steep walls. @param {Look} look @param {Surface} surface @returns {Trace} */
function contours({ color, stroke }, { x, y, loss }) {
  const [lowest, highest] = extent(loss.flat());
  const floor = Math.max(lowest / 20, (highest - lowest) / 1e4, Number.MIN_VALUE);
  const height = (/** @type {number} */ value) => Math.log10(value - lowest + floor);
  const [start, end] = [height(lowest), height(highest)];
  const size = (end - start) / LEVELS || 1;
  return {
    type: "contour",
    x,
    y,
    z: loss.map((row) => row.map((value) => (value == null ? null : height(value)))),
    autocontour: false,
    contours: { start: start + size / 2, end, size, coloring: "heatmap" },
    connectgaps: false,
    colorscale: [
      [0, faded(color.train, 0.5)],
      [1, faded(color.train, 0)],
    ],
    line: { color: faded(color.train, 0.55), width: 0.7 * stroke },
    showscale: false,
    showlegend: false,
    hoverinfo: "skip",
  };
}

/** The two weights of the surface at each recorded epoch. @param {TrainResult} train @param {Surface} surface */
function descentPath({ trajectory, terms }, { names, x, y }) {
  if (!trajectory) return [];
  const far = [x, y].map((values) => padded(extent(values), 100));
  return trajectory.coefficients.map((weights, i) =>
    names.map((name, k) =>
      clamp(terms.includes(name) ? weights[terms.indexOf(name)] : trajectory.intercepts[i], far[k]),
    ),
  );
}

/** @param {Surface} surface @param {State} state @param {string} standardized How such a weight's title begins. */
export function weightAxes({ x, y, names }, { model }, standardized) {
  /** @param {string} name */
  function titleOf(name) {
    if (model.kind === "formula") return name;
    if (name === "intercept") return "Intercept";
    return `${model.standardize === false ? "Weight of" : standardized} ${term(name)}`;
  }
  return [x, y].map((values, k) => ({
    title: titleOf(names[k]),
    range: extent(values),
    more: { showgrid: false },
  }));
}

/** A button that moves one axis on to the next parameter. @param {Surface} surface @param {number} k @returns {Action} */
function nextParameter({ names, choices }, k) {
  const free = choices.filter((name) => name !== names[1 - k]);
  const changes = {
    "view.parameters": names.with(k, free[(free.indexOf(names[k]) + 1) % free.length]),
  };
  return {
    label: k ? "Next ↕" : "Next ↔",
    help: `Put another parameter on the ${k ? "vertical" : "horizontal"} axis.`,
    changes,
  };
}

/** @param {Surface} surface @param {State} state @param {{x: number, y: number}} at @returns {Changes} */
function startingAt({ names, choices }, state, at) {
  const start = choices.map((name, j) =>
    names.includes(name) ? tidy(names[0] === name ? at.x : at.y) : (state.model.start?.[j] ?? 1),
  );
  return { "model.start": start };
}

/** @type {Figure<{surface: Surface, train?: TrainResult}>} */
export const surfaceFigure = {
  title: "Loss surface",
  label: "Surface",
  suits: ({ model }, facts) =>
    model.kind !== "network" && (model.kind === "formula" ? facts.terms > 1 : facts.terms > 0),
  needs: (state) => ({
    surface: surfaceRequest(state),
    train: descends(state.model) ? trainRequest(state) : undefined,
  }),
  draw({ surface, train }, state, look) {
    const { names, choices, x, y, loss, solution, solution_loss, start, optimum, region } = surface;
    const { color } = look;
    const time = train && timeline(train, state);
    const steps = train && time ? descentPath(train, surface).slice(0, time.index + 1) : [];
    const isFormula = state.model.kind === "formula";
    const [first, second] = weightAxes(surface, state, "Std. weight of");
    const others = choices.length > 2 ? ", with the others held at the fit" : "";
    return {
      traces: [
        contours(look, surface),
        ...(region
          ? [
              {
                ...line(look, unzipped(region), color.fit, { name: "Penalty’s limit", width: 1.5 }),
                fill: "toself",
                fillcolor: faded(color.fit, 0.12),
              },
            ]
          : []),
        ...(steps.length
          ? [
              line(look, unzipped(steps), color.ink, {
                name: "Descent",
                symbol: "circle",
                width: 1.2,
              }),
            ]
          : []),
        ...(start
          ? [
              dots(look, unzipped([start]), color.ink, {
                name: "Start",
                symbol: "circle-open",
                size: 11,
              }),
            ]
          : []),
        ...(optimum && region
          ? [
              dots(look, unzipped([optimum]), color.ink, {
                name: "No penalty",
                symbol: "diamond-open",
                size: 9,
              }),
            ]
          : []),
        dots(look, unzipped([solution]), color.fit, { name: "Fit", symbol: "star", size: 15 }),
      ],
      layout: region ? planeFrame(look, first, second) : frame(look, first, second, { t: 8 }),
      summary: `The training loss over two parameters${others}; stronger colour is lower. The fit has ${number(solution_loss)}.${isFormula ? " Click to start from elsewhere." : ""}`,
      table: () => ({
        columns: [...names, "Loss"],
        rows: loss.flatMap((row, j) => row.map((value, i) => [x[i], y[j], value])),
      }),
      actions: choices.length > 2 ? [nextParameter(surface, 0), nextParameter(surface, 1)] : [],
      scrub: time?.controls.scrub,
      pick: isFormula ? (at) => startingAt(surface, state, at) : undefined,
    };
  },
};
