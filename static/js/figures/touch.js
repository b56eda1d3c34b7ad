/** The loss surface of a penalised fit, with the contour that just reaches the penalty's region. */

import { number, term } from "../format.js";
import { extent, joined, line } from "./plot.js";
import { surfaceFigure } from "./surface.js";

/** @type {Figure<{surface: Schemas["SurfaceResult"]}>} */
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
      summary: `Stronger colour is lower loss. The fit gives ${weights.join(" and ")}.`,
    };
  },
};
