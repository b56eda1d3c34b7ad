/** The loss surface of a linear model on equal scales: where a penalty meets it, and how descent crosses it. */

import { number, term } from "../format.js";
import { trueFrame } from "./frame.js";
import { extent } from "./numbers.js";
import { surfaceFigure, weightAxes } from "./surface.js";
import { dots, joined, line } from "./traces.js";

/** @typedef {Schemas["SurfaceResult"]} Surface */

/** @param {Look} look @param {Surface} surface @param {State} state */
function weightsFrame(look, surface, state) {
  const [first, second] = weightAxes(surface, state, "Weight of standardized");
  return trueFrame(look, first, second);
}

/** @type {Figure<{surface: Surface}>} */
export const touchFigure = {
  ...surfaceFigure,
  title: "Where loss and penalty meet",
  label: "Touch",
  draw(answers, state, look, facts) {
    const drawing = surfaceFigure.draw(answers, state, look, facts);
    const { x, y, loss, solution, solution_loss: level, names } = answers.surface;
    const [shading, ...marks] = drawing.traces;
    const axes = joined([
      [extent(x), [0, 0]],
      [[0, 0], extent(y)],
    ]);
    const key = line(look, { x: [null], y: [null] }, look.color.train, { name: "The fit’s loss" });
    const contours = { coloring: "none", start: level, end: level, size: 1 };
    const touching = { ...shading, z: loss, contours, line: key.line };
    const weights = names.map((name, k) => `${term(name)} the weight ${number(solution[k], 2)}`);
    return {
      ...drawing,
      traces: [shading, line(look, axes, look.color.muted, { width: 1 }), touching, key, ...marks],
      layout: weightsFrame(look, answers.surface, state),
      summary: `Stronger colour is lower loss. The fit gives ${weights.join(" and ")}.`,
    };
  },
};

/** @type {Figure<{surface: Surface}>} */
export const routeFigure = {
  ...surfaceFigure,
  title: "Descent over the loss",
  label: "Route",
  draw(answers, state, look, facts) {
    const drawing = surfaceFigure.draw(answers, state, look, facts);
    const { optimum, region } = answers.surface;
    const style = { name: "Lowest loss", symbol: "circle-open", size: 20 };
    // With a penalty, the surface marks this point itself.
    if (optimum && !region)
      drawing.traces.push(dots(look, { x: [optimum[0]], y: [optimum[1]] }, look.color.ink, style));
    return { ...drawing, layout: weightsFrame(look, answers.surface, state) };
  },
};
