/** The predictions of many fits at one point, as shots at a target. */

import { number } from "../format.js";
import { manyFitsRequest } from "../state/requests.js";
import { byColumns, nothing } from "./drawing.js";
import { frame, rangesAround, TIGHT } from "./frame.js";
import { clamp, extent, nearest, tidy } from "./numbers.js";
import { cells, some } from "./scene.js";
import { dots, faded } from "./traces.js";

const MOST_SHOTS = 100;

/** The grid point nearest to x, without its round-off. @param {number} x @param {number[]} grid */
export const aimAt = (x, grid) =>
  clamp(Number(grid[nearest(grid, x)].toPrecision(10)), extent(grid));

/** @type {Figure<{many: BiasVarResult}>} */
export const targetFigure = {
  title: "Bias and variance",
  label: "Target",
  needs: (state) => ({ many: manyFitsRequest(state) }),
  draw({ many }, state, look) {
    const { picture } = many;
    if (!picture) return nothing(look, "There is no picture of this model.");
    const {
      x,
      truth,
      predictions: [predictions],
      mean: [mean],
      sd: [sd],
    } = picture.shots;
    const centre = truth ?? mean;
    // The rings depend on the data alone, so that shots of different models can be compared.
    const [low, high] = extent(picture.y);
    const radius = state.view.radius ?? (picture.classes ? 0.5 : tidy((high - low) / 4) || 1);
    const [across, up] = rangesAround(look, centre, 1.06 * radius);
    const rings = [1, 2 / 3, 1 / 3].map((share) => ({
      type: "circle",
      layer: "below",
      x0: centre - share * radius,
      x1: centre + share * radius,
      y0: centre - share * radius,
      y1: centre + share * radius,
      fillcolor: faded(look.color.truth, 0.07),
      line: { color: look.color.rule, width: 1 },
    }));
    const pairs = [...Array(Math.min(MOST_SHOTS, Math.floor(predictions.length / 2))).keys()];
    const shots = {
      x: pairs.map((i) => clamp(predictions[2 * i], across)),
      y: pairs.map((i) => clamp(predictions[2 * i + 1], up)),
    };
    const isOnChart = (/** @type {number} */ i) =>
      shots.x[i] === predictions[2 * i] && shots.y[i] === predictions[2 * i + 1];
    const wide = some(shots, (i) => !isOnChart(i));
    const place =
      x.length <= 2
        ? `At ${x.map((value, j) => `${picture.inputs[j].name} = ${picture.inputs[j].type === "date" ? cells(picture, j, [value])[0] : number(value)}`).join(", ")}`
        : "At one point";
    const grid =
      picture.grid.length === 1 && picture.inputs[0].type !== "date"
        ? picture.grid[0].filter((_, i) => i % 3 === 0)
        : undefined;
    const more = { showgrid: false };
    return {
      traces: [
        dots(look, some(shots, isOnChart), look.color.variance, {
          name: "A shot: two fits’ predictions",
          size: 5.5,
          opacity: 0.8,
        }),
        ...(wide.x.length
          ? [
              {
                ...dots(look, wide, look.color.variance, {
                  name: "Off the chart",
                  symbol: "circle-open",
                  size: 5,
                }),
                cliponaxis: false,
              },
            ]
          : []),
        ...(truth == null
          ? []
          : [
              dots(look, { x: [truth], y: [truth] }, look.color.truth, {
                name: "Truth",
                symbol: "circle-open",
                size: 11,
              }),
            ]),
        dots(look, { x: [clamp(mean, across)], y: [clamp(mean, up)] }, look.color.bias, {
          name: "Average",
          symbol: "diamond",
          size: 12,
        }),
      ],
      layout: {
        ...frame(
          look,
          { title: "Prediction from one training set", range: across, more },
          { title: "From another", range: up, more },
          TIGHT,
        ),
        shapes: rings,
      },
      summary:
        `${place}, the predictions scatter by ${number(sd, 2)} (the root of the variance) around ${number(mean)}` +
        (truth == null
          ? ". The truth is unknown."
          : `; the truth is ${number(Math.abs(truth) < 1e-12 * radius ? 0 : truth)}, and the gap is the bias.`),
      table: () =>
        byColumns([
          ["Training set", predictions.map((_, i) => i + 1)],
          ["Prediction", predictions],
        ]),
      scrub: grid && {
        label: `At ${picture.inputs[0].name}`,
        path: "biasvar.aim",
        values: grid.map((value) => aimAt(value, grid)),
        index: nearest(grid, state.biasvar.aim ?? x[0]),
      },
    };
  },
};
