/** One model's errors as bars: on each part of the split, or as the evidence for a diagnosis. */

import { counted, errorName, errorText, roundOffOf } from "../format.js";
import { diagnoseRequest, fitRequest } from "../state/requests.js";
import { barChart } from "./bars.js";
import { toggle } from "./drawing.js";
import { PART_NAMES } from "./scene.js";
import { line } from "./traces.js";

/** @param {NonNullable<FitResult["metrics"]["test"]>} scores */
export const errorOf = (scores) => ("mse" in scores ? scores.mse : scores.log_loss);

/** @type {Figure<{fit: FitResult}>} */
export const scoresFigure = {
  title: "Errors",
  label: "Errors",
  needs: (state) => ({ fit: fitRequest(state) }),
  draw({ fit }, state, look) {
    const { metrics, true_error, rows, task } = fit;
    const roundOff = roundOffOf(fit);
    const sealed = !!metrics.test && !state.view.revealed;
    /** @type {import("./bars.js").Bar[]} */
    const bars = /** @type {const} */ (["train", "validation", "test"]).flatMap((part) => {
      const scores = metrics[part];
      if (!scores) return [];
      const value = part === "test" && sealed ? null : errorOf(scores);
      return { label: PART_NAMES[part], value, color: look.color[part], instead: "sealed" };
    });
    // The true error would give away what the test rows are there to estimate.
    const fresh = sealed ? null : true_error;
    if (fresh != null) bars.push({ label: "New data", value: fresh, color: look.color.truth });
    return {
      ...barChart(look, bars, { title: errorName(task), top: state.view.top }),
      summary:
        `The error is ${errorText(errorOf(metrics.train), roundOff, 2)} on the ${counted(rows.train, "training row")}` +
        (fresh == null
          ? "."
          : `, and ${errorText(fresh, roundOff, 2)} on new data from the same source.`),
      actions: metrics.test
        ? [toggle(state, "revealed", "Reveal the test error", "Look once the model is chosen.")]
        : [],
    };
  },
};

/** @type {Figure<{diagnose: DiagnoseResult}>} */
export const diagnosisFigure = {
  title: "Diagnosis",
  label: "Diagnosis",
  needs: (state) => ({ diagnose: diagnoseRequest(state) }),
  draw({ diagnose }, state, look, { task }) {
    const { train_error, cv_error, noise, sentence } = diagnose;
    const chart = barChart(
      look,
      [
        { label: "Training", value: train_error, color: look.color.train },
        { label: "Cross-validation", value: cv_error, color: look.color.validation },
      ],
      { title: errorName(task), top: state.view.top },
    );
    // For classes the noise is a Brier score, which does not belong on an axis of log loss.
    const floor = task === "regression" ? noise : null;
    const style = { name: "Noise", dash: "dot" };
    if (floor != null)
      chart.traces.push(line(look, { x: [-1, 2], y: [floor, floor] }, look.color.ink, style));
    return { ...chart, summary: sentence };
  },
};
