/** The expected error over a sweep, split into bias², variance and noise. */

import { errorText, number } from "../format.js";
import { biasVarRequest } from "../state/requests.js";
import { byColumns, toggle } from "./drawing.js";
import { frame } from "./frame.js";
import { sweepAxis } from "./sweep.js";
import { barTrace, line } from "./traces.js";
import { errorAxis, logToggle, offChart } from "./valley.js";

/**
 * Bias², or bias² + noise, with null where a few wild fits leave it lost in the Monte Carlo error.
 * @param {BiasVarResult} result
 */
function knownBias({ bias2, bias2_plus_noise, bias2_se, variance_se, total, best_index }) {
  return (bias2 ?? bias2_plus_noise).map((value, i) => {
    const error = (bias2_se ?? variance_se)[i];
    return value < 2 * error && error > total[best_index] / 2 ? null : value;
  });
}

/** The parts, to no finer a decimal place than the lowest total needs. @param {BiasVarResult} result @param {number} i @param {Facts} facts */
function sum(result, i, { roundOff }) {
  const { variance, noise, total, best_index } = result;
  const unit = 10 ** Math.min(Math.floor(Math.log10(total[best_index] || 1)) - 2, 0);
  const part = (/** @type {number} */ value) =>
    errorText(Math.round(value / unit) * unit, roundOff);
  const bias = knownBias(result)[i];
  if (bias === null) return `a variance of about ${number(variance[i], 2)} swamps the other parts`;
  const parts = noise
    ? `bias² ${part(bias)} + variance ${part(variance[i])} + noise ${part(noise[i])}`
    : `bias² and noise ${part(bias)} + variance ${part(variance[i])}`;
  return `${parts} ≈\u00a0${part(total[i])}`;
}

/** @type {Figure<{biasvar: BiasVarResult}>} */
export const partsFigure = {
  title: "Bias and variance",
  label: "Parts",
  needs: (state) => ({ biasvar: biasVarRequest(state) }),
  draw({ biasvar }, state, look, facts) {
    const {
      bias2,
      variance,
      noise,
      bias2_plus_noise,
      total,
      median_error,
      best_index: best,
    } = biasvar;
    const axis = sweepAxis(biasvar, state, facts, look);
    const { x, isList } = axis;
    const { color } = look;
    const title = biasvar.task === "regression" ? "Expected error" : "Brier score";
    const lower = [...variance, ...(noise ?? [])];
    const { style, range, drawn } = errorAxis(title, total, lower, axis, state, look);
    const sparse = x.length <= 40;
    /** @param {Curve | null} y @param {string} tint @param {string} name @param {{dash?: string, symbol?: string, width?: number, hatch?: string}} marks @returns {Trace[]} */
    const part = (y, tint, name, { hatch, ...marks }) => {
      if (!y) return [];
      const points = { x, y: y.map((value) => (value === null ? null : drawn(value))) };
      if (!isList)
        return [
          line(look, points, tint, {
            name,
            hover: true,
            ...marks,
            symbol: sparse ? marks.symbol : undefined,
          }),
        ];
      return [barTrace(look, points, tint, { name, width: 0.5, hatch })];
    };
    const here = axis.currentIndex;
    return {
      traces: [
        ...part(noise, color.noise, "Noise", { dash: "dot", width: 1.6 }),
        ...part(knownBias(biasvar), color.bias, bias2 ? "Bias²" : "Bias² + noise", {
          symbol: "diamond",
          hatch: "/",
        }),
        ...part(variance, color.variance, "Variance", { symbol: "triangle-up", hatch: "." }),
        ...(isList ? [] : part(total, color.ink, "Total", { width: 2.4 })),
        ...(state.view.median && !isList
          ? part(median_error, color.ink, "Median", { dash: "dash", width: 1.5 })
          : []),
        offChart(look, x, total, range, color.ink),
      ],
      layout: { ...frame(look, axis.style, style), barmode: "stack" },
      marker: axis.marker,
      summary:
        here < 0 || here === best
          ? `The total is lowest ${isList ? "for" : "at"} ${axis.name(best)}: ${sum(biasvar, best, facts)}.`
          : `${isList ? "For" : "At"} ${axis.name(here)}, ${sum(biasvar, here, facts)}; the total is lowest, ${errorText(total[best], facts.roundOff)}, ${isList ? "for" : "at"} ${axis.name(best)}.`,
      table: () =>
        byColumns([
          axis.column,
          ["Bias²", bias2],
          ["Bias² + noise", !bias2 && bias2_plus_noise],
          ["Variance", variance],
          ["Noise", noise],
          ["Total", total],
          ["Median error", median_error],
          ["Monte Carlo error of bias²", biasvar.bias2_se],
          ["Monte Carlo error of variance", biasvar.variance_se],
        ]),
      actions: isList
        ? []
        : [
            logToggle(state),
            toggle(
              state,
              "median",
              "Median",
              "The error of the middle training set, which one wild fit does not move.",
            ),
          ],
      pick: biasvar.over === "n" ? undefined : (at) => axis.choose(axis.indexAt(at.x)),
    };
  },
};
