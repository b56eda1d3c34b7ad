/** The ℓp ball, growing until it touches a line of solutions. */

import { number } from "../format.js";
import { read } from "../state/paths.js";
import { frame, rangesAround, TIGHT } from "./frame.js";
import { dots, faded, line } from "./traces.js";

/** The ball's size, in percent of the size at which it touches. */
const SIZES = Array.from({ length: 46 }, (_, k) => 10 + 2 * k);

/** @type {Figure<{norms: Schemas["NormsResult"]}>} */
export const ballFigure = {
  title: "The ball and the line",
  label: "Ball",
  needs: (state) => ({ norms: { endpoint: "norms", body: read(state, "norms") ?? {} } }),
  draw({ norms }, state, look) {
    const { solution, norm, ball } = norms;
    const [[x0, y0], [x1, y1]] = norms.line;
    const [dx, dy] = [x1 - x0, y1 - y0];
    // The view depends on the line alone, so that balls of different p can be compared.
    const reach = (1.75 * Math.abs(x0 * dy - y0 * dx)) / Math.hypot(dx, dy) || 1;
    const more = { zeroline: true, zerolinecolor: look.color.muted };
    const [first, second] = rangesAround(look, 0, reach).map((range, k) => ({
      title: `Weight ${k + 1}`,
      range,
      more,
    }));
    const index = SIZES.includes(state.view.size)
      ? SIZES.indexOf(state.view.size)
      : SIZES.length - 1;
    const share = SIZES[index] / 100;
    const outline = { x: ball.map(([w]) => share * w), y: ball.map(([, w]) => share * w) };
    const solutions = { x: [x0 - 5 * dx, x1 + 5 * dx], y: [y0 - 5 * dy, y1 + 5 * dy] };
    const touch = { x: [solution[0]], y: [solution[1]] };
    const { color } = look;
    return {
      traces: [
        {
          ...line(look, outline, color.fit, { name: "Ball" }),
          fill: "toself",
          fillcolor: faded(color.fit, 0.14),
        },
        line(look, solutions, color.train, { name: "Solutions", width: 2.4 }),
        ...(share < 1
          ? []
          : [dots(look, touch, color.ink, { name: "First touch", symbol: "star", size: 17 })]),
      ],
      layout: frame(look, first, second, TIGHT),
      summary:
        share < 1
          ? `A ball of radius ${number(share * norm, 2)} does not reach the line.`
          : `At radius ${number(norm, 2)} the ball touches the line, at (${solution.map((w) => number(w, 2)).join(", ")}).`,
      table: () => ({ columns: ["Weight 1", "Weight 2"], rows: ball }),
      scrub:
        state.view.size === undefined
          ? undefined
          : { label: "Size, %", path: "view.size", values: SIZES, index, playable: true },
    };
  },
};
