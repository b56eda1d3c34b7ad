/** The expected error over a sweep, split into bias², variance and noise. */

import { number } from "../format.js";
import { biasVarRequest } from "../state/requests.js";
import { logToggle } from "./error.js";
import { byColumns, clamp, frame, line, named, padded, toggle } from "./plot.js";
import { errorAxis, offChart, shownRange, sweepAxis } from "./sweep.js";

/** The parts, rounded at the same decimal place as their total. @param {BiasVarResult} result @param {number} i */
function sum({ bias2, variance, noise, bias2_plus_noise, total }, i) {
  const unit = 10 ** (Math.floor(Math.log10(total[i] || 1)) - 2);
  const part = (/** @type {number[]} */ values) => number(Math.round(values[i] / unit) * unit);
  const parts =
    bias2 && noise
      ? `bias² ${part(bias2)} + variance ${part(variance)} + noise ${part(noise)}`
      : `bias² and noise ${part(bias2_plus_noise)} + variance ${part(variance)}`;
  return `${parts} ≈\u00a0${part(total)}`;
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
    const isLog = state.view.log && !isList;
    const title = biasvar.task === "regression" ? "Expected error" : "Brier score";
    const style = errorAxis(
      title,
      total,
      [...variance, ...(noise ?? [])],
      isList ? total.indexOf(Math.max(...total)) : axis.simplest,
      isLog,
    );
    const range = shownRange(style, look);
    /** @type {Span} */
    const far = isLog ? [range[0] / 1e3, range[1] * 1e3] : padded(range, 100);
    const sparse = x.length <= 40;
    /** @param {number[] | null} y @param {string} tint @param {string} name @param {{dash?: string, symbol?: string, width?: number, pattern?: string}} marks @returns {Trace[]} */
    const part = (y, tint, name, { pattern, ...marks }) => {
      if (!y) return [];
      const points = { x, y: y.map((value) => clamp(value, far)) };
      if (!isList)
        return [
          line(look, points, tint, {
            name,
            hover: true,
            ...marks,
            symbol: sparse ? marks.symbol : undefined,
          }),
        ];
      const marker = {
        color: tint,
        pattern: { shape: pattern, bgcolor: tint, fgcolor: color.paper, solidity: 0.15 },
      };
      return [{ type: "bar", ...points, width: 0.5, marker, hoverinfo: "skip", ...named(name) }];
    };
    const here = axis.currentIndex;
    return {
      traces: [
        ...part(noise, color.noise, "Noise", { dash: "dot", width: 1.6 }),
        ...part(bias2 ?? bias2_plus_noise, color.bias, bias2 ? "Bias²" : "Bias² + noise", {
          symbol: "diamond",
          pattern: "/",
        }),
        ...part(variance, color.variance, "Variance", { symbol: "triangle-up", pattern: "." }),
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
          ? `The total is lowest ${isList ? "for" : "at"} ${axis.name(best)}: ${sum(biasvar, best)}.`
          : `${isList ? "For" : "At"} ${axis.name(here)}, ${sum(biasvar, here)}; the total is lowest, ${number(total[best])}, ${isList ? "for" : "at"} ${axis.name(best)}.`,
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
