/** The regularization path: every coefficient at every λ. */

import { counted, listing, number, shortened, term } from "../format.js";
import { descends, isPenalised, penaltyName, takes } from "../state/catalog.js";
import { bestLambdaRequest, fitRequest, pathRequest } from "../state/requests.js";
import { byColumns, nothing } from "./drawing.js";
import { frame } from "./frame.js";
import { endLabels, endNames, GUTTER, roomFor, termLines } from "./lines.js";
import { clamp, extent, HAIR, nearest, padded, tidy } from "./numbers.js";
import { line, words } from "./traces.js";

/** @param {State} state */
export const hasPath = ({ model }) => takes(model, "penalty") && model.kind !== "network";
/** With no penalty chosen, the path is the lasso's. @param {State} state @returns {string} */
const penaltyOf = ({ model }) => (isPenalised(model) ? model.penalty : "lasso");
/** A path is drawn even while the λ box holds no number. @param {Block} model */
export const lambdaOf = (model) => Math.max(Number(model.lambda) || 0, 0);
/** @typedef {{path: PathResult, cv?: CvResult, fit?: FitResult}} Answers */

/** @param {Answers} answers @param {State} state @param {Facts} facts */
function pathSentence({ path, cv, fit }, { model }, facts) {
  const { penalty, lambdas, terms, nonzero, events, l2_norm } = path;
  if (!isPenalised(model)) {
    const entering = events.filter(({ event }) => event === "enter").map((event) => event.term);
    const first = [...new Set(entering)]
      .slice(0, 3)
      .map((name) => shortened(term(name, facts.names), 24));
    const order = `As λ falls, the lasso lets in ${listing(first)}${first.length < terms.length ? " first" : ""}. `;
    return `${first.length ? order : ""}Click the chart to switch the penalty on at any λ.`;
  }
  const choice = cv ? ` Cross-validation picks λ = ${number(Number(cv.best))}.` : "";
  const lambda = lambdaOf(model);
  const i = nearest(lambdas.map(Math.log), Math.log(clamp(lambda, extent(lambdas))));
  if (penalty === "ridge") {
    const lengths = `from ${number(l2_norm.at(-1), 2)} to about ${number(l2_norm[i], 2)}`;
    return `By λ = ${number(lambda)}, ridge has shrunk the weights’ length ${lengths}, and sets none to 0.${choice}`;
  }
  const kept = fit?.standardized_coefficients.filter(Boolean).length ?? `about ${nonzero[i]}`;
  return `At λ = ${number(lambda)}, the ${penaltyName(penalty).toLowerCase()} keeps ${kept} of ${counted(terms.length, "term")}.${choice}`;
}

/** @param {PathResult} path */
export function pathTable({ lambdas, nonzero, terms, standardized_coefficients: weights }) {
  return byColumns([
    ["λ", lambdas],
    ["Nonzero", nonzero],
    ...terms.map(
      (name, j) => /** @type {[string, Cell[]]} */ ([name, weights.map((row) => row[j])]),
    ),
  ]);
}

/** @param {State} state @param {Look} look */
export const weightTitle = ({ model }, { height, scale }) =>
  model.standardize === false
    ? "Coefficient"
    : height < 215 * scale
      ? "Std. coefficient"
      : "Standardized coefficient";
export const NO_TERMS =
  "This model has only an intercept, which is never penalized. Give it more terms to see a path.";

/** @type {Figure<Answers>} */
export const pathFigure = {
  title: "Regularization path",
  label: "Path",
  suits: hasPath,
  needs: (state) => ({
    path: pathRequest(state, penaltyOf(state)),
    cv: bestLambdaRequest(state, penaltyOf(state)),
    fit:
      isPenalised(state.model) && !descends(state.model)
        ? { ...fitRequest(state), optional: true }
        : undefined,
  }),
  draw({ path, cv, fit }, state, look, facts) {
    const {
      lambdas,
      terms,
      nonzero,
      true_terms: truth,
      standardized_coefficients: weights,
      penalty,
    } = path;
    if (!terms.length) return nothing(look, NO_TERMS);
    const [least, most] = extent(lambdas.map(Math.log10));
    const [left, right] = look.held?.x ?? [least - (GUTTER / (1 - GUTTER)) * (most - least), most];
    /** @type {Span} */
    const across = [10 ** (left + GUTTER * (right - left)), 10 ** right];
    const range = look.held?.y ?? padded(extent([0, ...weights.flat()]), 0.05);
    const inFrame = lambdas.map((lambda) => (lambda > 0.999 * across[0] ? lambda : null));
    const names = endNames(terms, look, facts);
    const { shown, tint, traces } = termLines(look, inFrame, weights, truth);
    const last = Math.max(inFrame.findLastIndex(Boolean), 0);
    const ends = shown.map((j) => ({
      y: weights[last][j],
      name: names[j],
      color: tint(j),
      rank: truth?.[j] ? Infinity : Math.abs(weights[last][j]),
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
    const zero = { zeroline: true, zerolinecolor: look.color.rule, side: "right", showgrid: false };
    /** @param {number} lambda */
    const choose = (lambda) => ({ "model.penalty": penalty, "model.lambda": tidy(lambda) });
    return {
      traces: [
        ...(cv ? [upright(cv.best, "Best λ", "dash"), upright(cv.one_se, "1-SE λ", "dot")] : []),
        ...traces,
        ...endLabels(look, [lambdas[last], HAIR * 10 ** left], ends, range),
        words(
          look,
          penalty === "ridge"
            ? []
            : [
                ...counts,
                { x: across[1] / HAIR, y: range[1], text: " terms", position: "top right" },
              ],
          "top center",
          11,
        ),
      ],
      layout: frame(
        look,
        {
          title: `λ (${penaltyName(penalty).toLowerCase()})`,
          type: "log",
          range: [10 ** left, 10 ** right],
          more: { showgrid: false },
        },
        { title: weightTitle(state, look), range, more: zero },
        { l: roomFor(names), t: 18 },
      ),
      marker: isPenalised(state.model)
        ? { x: lambdaOf(state.model), label: `λ = ${number(lambdaOf(state.model))}`, low: true }
        : undefined,
      summary:
        pathSentence({ path, cv, fit }, state, facts) +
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
