/** Training and cross-validated error over a sweep. */

import { errorName, errorText } from "../format.js";
import { catalog } from "../state/catalog.js";
import { comparedModels, cvRequest, modelBlock } from "../state/requests.js";
import { byColumns } from "./drawing.js";
import { frame } from "./frame.js";
import { listedAt, sweepAxis } from "./sweep.js";
import { dots, faded, joined, line } from "./traces.js";
import { errorAxis, logToggle, offChart } from "./valley.js";

/** @param {State} state @returns {Action[]} */
function listActions(state) {
  const [models, at] = [comparedModels(state), listedAt(state)];
  if (at >= 0) {
    const changes = { "sweep.models": models.toSpliced(at, 1) };
    return models.length > 1
      ? [{ label: "Remove", help: "Take the current model out of the comparison.", changes }]
      : [];
  }
  const changes = { "sweep.models": [...models, modelBlock(state.model)] };
  return models.length < catalog.limits.sweep_values
    ? [{ label: "Add current", help: "Add the current model to the comparison.", changes }]
    : [];
}

/** @type {Figure<{cv: CvResult}>} */
export const errorFigure = {
  title: "Error",
  label: "Curve",
  needs: (state) => ({ cv: cvRequest(state) }),
  draw({ cv }, state, look, facts) {
    const { train_error, cv_error, cv_se, best_index: best, one_se_index: simple, over } = cv;
    const axis = sweepAxis(cv, state, facts, look);
    const { x, isList } = axis;
    const held = state.cv.folds === "holdout" ? "Validation" : "CV";
    const title = errorName(cv.task);
    const { style, range, drawn } = errorAxis(title, cv_error, train_error, axis, state, look);
    const inFrame = x.flatMap((_, i) => (cv_error[i] <= range[1] ? [i] : []));
    const bars = joined(
      inFrame.map((i) => [
        [x[i], x[i]],
        [cv_error[i] - cv_se[i], cv_error[i] + cv_se[i]].map(drawn),
      ]),
    );
    const dense = x.length > 40;
    /** @param {number[]} errors @param {string} color @param {string} name @param {string} symbol */
    const curve = (errors, color, name, symbol) => {
      const points = { x, y: errors.map(drawn) };
      return isList
        ? dots(look, points, color, { name, symbol, size: 10, hover: true })
        : line(look, points, color, { name, symbol: dense ? undefined : symbol, hover: true });
    };
    /** @param {number} i @param {string} name @param {string} symbol @param {number} size */
    const choice = (i, name, symbol, size) => ({
      ...dots(look, { x: [x[i]], y: [cv_error[i]] }, look.color.ink, { name, symbol, size }),
      cliponaxis: false,
    });
    const chooses = over !== "n";
    const last = x.length - 1;
    const text = (/** @type {number} */ error) => errorText(error, facts.roundOff);

    return {
      traces: [
        line(look, bars, faded(look.color.validation, dense ? 0.3 : 0.6), { width: 1.3 }),
        curve(train_error, look.color.train, "Training", "circle"),
        curve(cv_error, look.color.validation, `${held} ± SE`, "square"),
        ...(chooses
          ? [choice(best, "Best", "star", 13), choice(simple, "1-SE", "circle-open", 16)]
          : []),
        offChart(look, x, cv_error, range, look.color.validation),
      ],
      layout: frame(look, axis.style, style),
      marker: chooses ? axis.marker : undefined,
      summary: chooses
        ? `${held} error is lowest, ${text(cv_error[best])}, ${isList ? "for" : "at"} ${axis.name(best)}` +
          (simple === best
            ? ", and nothing simpler comes within one standard error."
            : `; ${axis.name(simple)} is the simplest within one standard error.`)
        : `From ${axis.name(0)} to ${axis.name(last)}, ${held} error goes from ${text(cv_error[0])} to ${text(cv_error[last])}, and training error from ${text(train_error[0])} to ${text(train_error[last])}.`,
      table: () =>
        byColumns([
          axis.column,
          ["Training error", train_error],
          [`${held} error`, cv_error],
          ["Standard error", cv_se],
        ]),
      actions: [
        ...(isList ? listActions(state) : [logToggle(state)]),
        ...(chooses
          ? [
              {
                label: "Use best",
                help: `Take ${axis.name(best)}, which has the lowest error.`,
                changes: axis.choose(best),
              },
            ]
          : []),
      ],
      pick: chooses
        ? (at) => {
            const i = axis.indexAt(at.x);
            return {
              ...axis.choose(i),
              ...(Math.abs(at.y - cv_error[i]) < at.reach && { "view.fit": "folds" }),
            };
          }
        : undefined,
    };
  },
};
