/** The paths of ridge, the elastic net and the lasso, side by side. */

import { counted, number } from "../format.js";
import { isPenalised, penaltyName, setting } from "../state/catalog.js";
import { bestLambdaRequest, pathRequest } from "../state/requests.js";
import { nothing } from "./drawing.js";
import { frame, tickText } from "./frame.js";
import { termLines } from "./lines.js";
import { clamp, extent, nearest, padded, tidy } from "./numbers.js";
import { hasPath, lambdaOf, NO_TERMS, pathTable, weightTitle } from "./path.js";
import { faded, joined, line, words } from "./traces.js";

const PENALTIES = ["ridge", "elastic_net", "lasso"];

/** @type {Figure<Record<string, PathResult & CvResult>>} */
export const penaltiesFigure = {
  title: "Regularization path",
  label: "All three",
  suits: hasPath,
  needs: (state) =>
    Object.fromEntries(
      PENALTIES.flatMap((penalty) => [
        [penalty, pathRequest(state, penalty)],
        [`${penalty} cv`, bestLambdaRequest(state, penalty)],
      ]),
    ),
  draw(answers, state, look) {
    const paths = PENALTIES.map((penalty) => answers[penalty]);
    if (!paths[0].terms.length) return nothing(look, NO_TERMS);
    // Ridge's grid reaches further down, where its weights can explode and flatten the other two.
    const framed = paths.flatMap(({ penalty, lambdas, standardized_coefficients: weights }) => {
      const least = penalty === "ridge" ? Number(answers["ridge cv"]?.best ?? 0) : 0;
      return weights.filter((_, i) => lambdas[i] >= least).flat();
    });
    const range = look.held?.y ?? padded(extent([0, ...framed]), 0.05);
    // Each path has a strip of one shared axis, from k to k + WIDTH, over its own range of log λ.
    const WIDTH = 0.92;
    const powers = paths.map((path) => extent(path.lambdas.map(Math.log10)));
    /** @param {number} k @param {number} lambda */
    const place = (k, lambda) =>
      k +
      WIDTH * clamp((Math.log10(lambda) - powers[k][0]) / (powers[k][1] - powers[k][0]), [0, 1]);
    const ticks = powers.flatMap(([low, high], k) =>
      [...new Set([0.22, 0.78].map((share) => Math.round(low + share * (high - low))))].map(
        (power) => ({ at: place(k, 10 ** power), text: tickText(10 ** power) }),
      ),
    );
    const best = joined(
      PENALTIES.flatMap((penalty, k) =>
        answers[`${penalty} cv`]
          ? [
              /** @type {[Curve, Curve]} */ ([
                Array(2).fill(place(k, Number(answers[`${penalty} cv`].best))),
                range,
              ]),
            ]
          : [],
      ),
    );
    const alpha = state.model.l1_ratio ?? setting("model.l1_ratio").default;
    const names = PENALTIES.map((penalty, k) => ({
      x: k + WIDTH / 2,
      y: range[1],
      color: look.color.ink,
      text: penaltyName(penalty) + (k === 1 ? `, α = ${alpha}` : ""),
    }));
    const current = isPenalised(state.model) ? PENALTIES.indexOf(state.model.penalty) : -1;
    const kept = paths.map((path, k) => {
      const lambda = answers[`${PENALTIES[k]} cv`]?.best;
      return lambda === undefined ? undefined : path.nonzero[nearest(path.lambdas, Number(lambda))];
    });
    return {
      traces: [
        line(look, best, look.color.validation, { name: "Best λ", dash: "dash", width: 1.5 }),
        ...paths.flatMap(
          (path, k) =>
            termLines(
              look,
              path.lambdas.map((lambda) => place(k, lambda)),
              path.standardized_coefficients,
              path.true_terms,
              k === 0,
            ).traces,
        ),
        words(look, names, "top center"),
      ],
      layout: {
        ...frame(
          look,
          {
            title: "λ",
            range: [0, 2 + WIDTH],
            more: {
              tickvals: ticks.map(({ at }) => at),
              ticktext: ticks.map(({ text }) => text),
              showline: false,
            },
          },
          { title: weightTitle(state, look), range, more: { showgrid: false, showline: false } },
          { t: 18 },
        ),
        shapes: PENALTIES.map((_, k) => ({
          type: "rect",
          layer: "below",
          x0: k,
          x1: k + WIDTH,
          y0: range[0],
          y1: range[1],
          fillcolor: faded(look.color.muted, 0.06),
          line: { width: 0 },
        })),
      },
      marker:
        current < 0
          ? undefined
          : {
              x: place(current, lambdaOf(state.model)),
              label: `λ = ${number(lambdaOf(state.model))}`,
              low: true,
            },
      summary: kept.includes(undefined)
        ? "Ridge shrinks every weight smoothly; the lasso and the elastic net set weights to exactly 0."
        : `At its cross-validated λ, ridge keeps ${kept[0]} of ${counted(paths[0].terms.length, "term")}, the elastic net ${kept[1]} and the lasso ${kept[2]}.`,
      table: () => ({
        columns: ["Penalty", ...pathTable(paths[0]).columns],
        rows: paths.flatMap((path) =>
          pathTable(path).rows.map((row) => [penaltyName(path.penalty), ...row]),
        ),
      }),
      pick({ x }) {
        const k = clamp(Math.floor(x + (1 - WIDTH) / 2), [0, 2]);
        const power = powers[k][0] + clamp((x - k) / WIDTH, [0, 1]) * (powers[k][1] - powers[k][0]);
        return { "model.penalty": PENALTIES[k], "model.lambda": tidy(10 ** power) };
      },
    };
  },
};
