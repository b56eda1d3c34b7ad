/** Regularization paths: one in full, or the three penalties side by side. */

import { counted, listing, number } from "../format.js";
import { isPenalised, setting, takes } from "../state/catalog.js";
import { alongPath, cvRequest, pathRequest } from "../state/requests.js";
import { endLabels, endName, roomFor, termLines } from "./lines.js";
import {
  byColumns,
  clamp,
  extent,
  faded,
  frame,
  joined,
  line,
  nearest,
  nothing,
  padded,
  words,
} from "./plot.js";
import { tidy } from "./sweep.js";

const PENALTIES = ["ridge", "elastic_net", "lasso"];

/** @param {State} state */
const hasPath = ({ model }) => takes(model, "penalty") && model.kind !== "network";
/** With no penalty chosen, the path is the lasso's. @param {State} state @returns {string} */
const penaltyOf = ({ model }) => (isPenalised(model) ? model.penalty : "lasso");
/** @param {string} penalty */
const penaltyName = (penalty) => setting("model.penalty").choices?.[penalty] ?? penalty;

/** @param {PathResult} path @param {State} state @param {number | undefined} chosen */
function pathSentence({ penalty, lambdas, terms, nonzero, events, l2_norm }, state, chosen) {
  const choice = chosen === undefined ? "" : ` Cross-validation picks λ = ${number(chosen, 2)}.`;
  if (!isPenalised(state.model)) {
    const first = [
      ...new Set(
        events.filter(({ event }) => event === "enter").map((event) => endName(event.term)),
      ),
    ].slice(0, 3);
    const order = first.length
      ? `As λ falls, the lasso lets in ${listing(first)}${first.length < terms.length ? " first" : ""}. `
      : "";
    return `${order}Click the chart to switch the penalty on.`;
  }
  const i = nearest(
    lambdas.map(Math.log),
    Math.log(clamp(state.model.lambda ?? 0, extent(lambdas))),
  );
  const where = `${Math.abs(lambdas[i] / state.model.lambda - 1) < 0.005 ? "At" : "Near"} λ = ${number(lambdas[i], 2)}`;
  if (penalty === "ridge")
    return `${where}, ridge has shrunk the weights’ length from ${number(l2_norm.at(-1))} to ${number(l2_norm[i])}, and sets none to 0.${choice}`;
  return `${where}, the ${penaltyName(penalty).toLowerCase()} keeps ${nonzero[i]} of ${counted(terms.length, "term")}.${choice}`;
}

/** @param {PathResult} path */
function pathTable({ lambdas, nonzero, terms, standardized_coefficients: weights }) {
  return byColumns([
    ["λ", lambdas],
    ["Nonzero", nonzero],
    ...terms.map(
      (name, j) => /** @type {[string, Cell[]]} */ ([name, weights.map((row) => row[j])]),
    ),
  ]);
}

/** @param {State} state */
const weightTitle = ({ model }) =>
  model.standardize === false ? "Coefficient" : "Standardized coefficient";
const NO_TERMS =
  "This model has only an intercept, which is never penalized. Give it more terms to see a path.";

/** @type {Figure<{path: PathResult, cv?: CvResult}>} */
export const pathFigure = {
  title: "Regularization path",
  label: "Path",
  suits: hasPath,
  needs: (state) => ({
    path: pathRequest(state, penaltyOf(state)),
    cv: { ...cvRequest(alongPath(state, penaltyOf(state)), "lambda"), optional: true },
  }),
  draw({ path, cv }, state, look) {
    const {
      lambdas,
      terms,
      nonzero,
      true_terms: truth,
      standardized_coefficients: weights,
      penalty,
    } = path;
    if (!terms.length) return nothing(look, NO_TERMS);
    const across = /** @type {Span} */ (
      look.held?.x.map((power) => 10 ** power) ?? extent(lambdas)
    );
    const range = look.held?.y ?? padded(extent([0, ...weights.flat()]), 0.05);
    const { shown, tint, traces } = termLines(look, lambdas, weights, truth);
    const end = weights[nearest(lambdas, across[0])];
    const ends = shown.map((j) => ({
      y: end[j],
      text: `${endName(terms[j])} `,
      color: tint(j),
      rank: truth?.[j] ? Infinity : Math.abs(end[j]),
    }));
    const counts = [0.04, 0.2, 0.36, 0.52, 0.68, 0.84, 0.97].map((share) => {
      const x = across[0] * (across[1] / across[0]) ** share;
      return { x, y: range[1], text: String(nonzero[nearest(lambdas.map(Math.log), Math.log(x))]) };
    });
    const chosen = cv && Number(cv.best);
    /** @param {unknown} x @param {string} name @param {string} dash */
    const upright = (x, name, dash) =>
      line(look, { x: [Number(x), Number(x)], y: range }, look.color.validation, {
        name,
        dash,
        width: 1.5,
      });
    const zero = { zeroline: true, zerolinecolor: look.color.rule, side: "right" };
    /** @param {number} lambda */
    const choose = (lambda) => ({ "model.penalty": penalty, "model.lambda": tidy(lambda) });
    return {
      traces: [
        ...(cv ? [upright(cv.best, "Best λ", "dash"), upright(cv.one_se, "1-SE λ", "dot")] : []),
        ...traces,
        endLabels(look, across[0], ends, range, "middle left"),
        words(
          look,
          penalty === "ridge"
            ? []
            : [...counts, { x: across[1], y: range[1], text: " terms", position: "top right" }],
          "top center",
          11,
        ),
      ],
      layout: frame(
        look,
        { title: `λ (${penaltyName(penalty).toLowerCase()})`, type: "log", range: across },
        { title: weightTitle(state), range, more: zero },
        { l: roomFor(terms), t: 18 },
      ),
      marker: isPenalised(state.model)
        ? { x: state.model.lambda ?? 0, label: `λ = ${number(state.model.lambda ?? 0)}`, low: true }
        : undefined,
      summary:
        pathSentence(path, state, chosen) +
        (shown.length < terms.length ? ` The ${shown.length} largest terms are drawn.` : ""),
      table: () => pathTable(path),
      actions:
        chosen === undefined
          ? []
          : [
              {
                label: "Use best λ",
                help: "Take the λ with the lowest cross-validated error.",
                changes: choose(chosen),
              },
            ],
      pick: ({ x }) => choose(x),
    };
  },
};

/** @type {Figure<Record<string, PathResult & CvResult>>} */
export const penaltiesFigure = {
  title: "Regularization path",
  label: "All three",
  suits: hasPath,
  needs: (state) =>
    Object.fromEntries(
      PENALTIES.flatMap((penalty) => [
        [penalty, pathRequest(state, penalty)],
        [`${penalty} cv`, { ...cvRequest(alongPath(state, penalty), "lambda"), optional: true }],
      ]),
    ),
  draw(answers, state, look) {
    const paths = PENALTIES.map((penalty) => answers[penalty]);
    if (!paths[0].terms.length) return nothing(look, NO_TERMS);
    const range =
      look.held?.y ??
      padded(extent([0, ...paths.flatMap((path) => path.standardized_coefficients.flat())]), 0.05);
    // Each path has a strip of one shared axis, from k to k + WIDTH, over its own range of log λ.
    const WIDTH = 0.92;
    const powers = paths.map((path) => extent(path.lambdas.map(Math.log10)));
    /** @param {number} k @param {number} lambda */
    const place = (k, lambda) =>
      k +
      WIDTH * clamp((Math.log10(lambda) - powers[k][0]) / (powers[k][1] - powers[k][0]), [0, 1]);
    const ticks = powers.flatMap(([low, high], k) =>
      [...new Set([0.22, 0.78].map((share) => Math.round(low + share * (high - low))))].map(
        (power) => ({ at: place(k, 10 ** power), text: number(10 ** power).replace(/^1×/, "") }),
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
          { title: weightTitle(state), range, more: { showgrid: false, showline: false } },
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
              x: place(current, state.model.lambda ?? 0),
              label: `λ = ${number(state.model.lambda ?? 0)}`,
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
