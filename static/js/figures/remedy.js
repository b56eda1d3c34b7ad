/** One model's bias², variance and noise as bars: against a measured error, or before and after a change. */

import { counted, number } from "../format.js";
import { changed, flattened } from "../state/paths.js";
import { manyFitsRequest } from "../state/requests.js";
import { namesAxis, valueLabels } from "./bars.js";
import { byColumns, nothing } from "./drawing.js";
import { frame } from "./frame.js";
import { clamp, extent } from "./numbers.js";
import { barTrace } from "./traces.js";

/** @param {BiasVarResult} result */
const titleOf = ({ task }) => (task === "regression" ? "Squared error" : "Brier score");

/** @type {Figure<{many: BiasVarResult}>} */
export const sumFigure = {
  title: "The parts and the whole",
  label: "Sum",
  needs: (state) => ({ many: manyFitsRequest(state) }),
  draw({ many }, { view }, look) {
    const measured = many.picture?.fresh_error?.[0];
    if (!many.bias2 || !many.noise || measured == null)
      return nothing(look, "This needs generated data, whose truth is known.");
    const [[bias2], [variance], [noise], [total]] = [
      many.bias2,
      many.variance,
      many.noise,
      many.total,
    ];
    /** @type {Span} */
    const range = [0, view.top ?? 1.1 * Math.max(total, measured)];
    const { color } = look;
    return {
      traces: [
        barTrace(look, { x: [0], y: [noise] }, color.noise, { name: "Noise" }),
        barTrace(look, { x: [0], y: [bias2] }, color.bias, { name: "Bias²", hatch: "/" }),
        barTrace(look, { x: [0], y: [variance] }, color.variance, { name: "Variance", hatch: "." }),
        barTrace(look, { x: [1], y: [measured] }, color.truth),
        valueLabels(
          look,
          [total, measured].map((value, x) => ({ x, value })),
          range,
        ),
      ],
      layout: {
        ...frame(
          look,
          namesAxis(look, ["The three parts", "Measured on fresh data"]),
          { title: titleOf(many), range },
          { t: 22, b: 26 },
        ),
        barmode: "stack",
      },
      summary: `Bias² ${number(bias2, 2)} + variance ${number(variance, 2)} + noise ${number(noise, 2)} ≈ ${number(total, 2)}. On fresh data, ${counted(many.resamples, "fit")} average ${number(measured, 2)}.`,
      table: () =>
        byColumns([
          ["Part", ["Bias²", "Variance", "Noise", "Their sum", "Measured"]],
          [titleOf(many), [bias2, variance, noise, total, measured]],
        ]),
    };
  },
};

/** @param {State} state @returns {Ask} */
function partsRequest(state) {
  const { picture, frame: _, ...body } = manyFitsRequest(state).body;
  return { endpoint: "biasvar", body };
}

/** The state is "after". `view.before` holds the blocks that it had before, where they differ. @type {Figure<{after: BiasVarResult, before: BiasVarResult}>} */
export const remedyFigure = {
  title: "Before and after",
  label: "Remedy",
  needs: (state) => ({
    after: partsRequest(state),
    before: partsRequest(changed(state, flattened(state.view.before ?? {}))),
  }),
  draw({ after, before }, { view }, look) {
    const names = [after.bias2 ? "Bias²" : "Bias² + noise", "Variance", "Total error"];
    const [was, is] = [before, after].map(({ bias2, bias2_plus_noise, variance, total }) =>
      // A part too small to see beside the total would only be printed as a row of zeros.
      [bias2 ?? bias2_plus_noise, variance, total].map(([part]) =>
        part < total[0] / 1e4 ? 0 : part,
      ),
    );
    /** @type {Span} */
    const range = [0, view.top ?? (1.1 * extent([...was, ...is])[1] || 1)];
    const tints = [look.color.bias, look.color.variance, look.color.truth];
    const [left, right] = [was, is].map((values, side) =>
      values.map((value, k) => ({ x: k - 0.21 + 0.42 * side, value })),
    );
    /** @param {typeof left} bars @param {string} name @param {boolean} pale */
    const side = (bars, name, pale) => {
      const points = { x: bars.map(({ x }) => x), y: bars.map(({ value }) => clamp(value, range)) };
      const key = barTrace(look, { x: [], y: [] }, look.color[pale ? "rule" : "truth"], { name });
      return [barTrace(look, points, tints, { width: 0.38, pale }), key];
    };
    return {
      traces: [
        ...side(left, "Before (left)", true),
        ...side(right, "After (right)", false),
        valueLabels(look, [...left, ...right], range),
      ],
      layout: {
        ...frame(look, namesAxis(look, names), { title: titleOf(after), range }, { t: 22, b: 26 }),
        barmode: "overlay",
      },
      summary: `${names[0]} goes from ${number(was[0], 2)} to ${number(is[0], 2)}, variance from ${number(was[1], 2)} to ${number(is[1], 2)}, and the total, with the noise, from ${number(was[2], 2)} to ${number(is[2], 2)}.`,
      table: () =>
        byColumns([
          ["Part", names],
          ["Before", was],
          ["After", is],
        ]),
    };
  },
};
