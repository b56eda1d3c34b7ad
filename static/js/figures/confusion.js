/** The confusion matrix. */

import { counted, percent, shortened } from "../format.js";
import { fitRequest } from "../state/requests.js";
import { nothing } from "./drawing.js";
import { frame } from "./frame.js";
import { className, PART_NAMES } from "./scene.js";
import { faded, plain, words } from "./traces.js";

const CELLS = [
  [0, 0],
  [0, 1],
  [1, 0],
  [1, 1],
];

/** @type {Figure<{fit: FitResult}>} */
export const confusionFigure = {
  title: "Confusion matrix",
  label: "Confusion",
  suits: (_, { task }) => task === "classification",
  needs: (state) => ({ fit: fitRequest(state) }),
  draw({ fit }, state, look) {
    const parts = /** @type {const} */ (["train", "validation", "test"]).filter(
      (part) => fit.metrics[part] && (part !== "test" || state.view.revealed),
    );
    const part = parts.find((name) => name === state.view.part) ?? "train";
    const scores = fit.metrics[part];
    if (!scores || !("confusion" in scores))
      return nothing(look, "A confusion matrix needs classes.");
    const { confusion, accuracy } = scores;
    const names = [0, 1].map((label) => className(fit, label));
    const more = {
      tickvals: [0, 1],
      ticktext: names.map((name) => plain(shortened(name, 14))),
      showgrid: false,
      showline: false,
    };
    const shapes = CELLS.map(([actual, predicted]) => ({
      type: "rect",
      layer: "below",
      x0: predicted - 0.49,
      x1: predicted + 0.49,
      y0: actual - 0.48,
      y1: actual + 0.48,
      line: { width: 0 },
      fillcolor: faded(
        look.color[part],
        0.06 + (0.6 * confusion[actual][predicted]) / fit.rows[part],
      ),
    }));
    const ink = look.color.ink;
    const counts = CELLS.map(([y, x]) => ({
      x,
      y: y - 0.08,
      text: confusion[y][x].toLocaleString("en"),
      color: ink,
    }));
    const verdicts = CELLS.map(([y, x]) => ({
      x,
      y: y + 0.22,
      text: `${x === y ? "true" : "false"} ${x ? "positives" : "negatives"}`,
      color: ink,
    }));
    return {
      traces: [words(look, counts, "middle center", 24), words(look, verdicts)],
      layout: {
        ...frame(
          look,
          { title: "Predicted", range: [-0.5, 1.5], more },
          { title: "Actual", range: [1.5, -0.5], more: { ...more, tickangle: -90 } },
          { t: 4, l: 44 },
        ),
        shapes,
      },
      summary: `Of ${counted(fit.rows[part], `${PART_NAMES[part].toLowerCase()} row`)}, ${percent(accuracy)} are classified rightly: ${confusion[1][0]} of ${names[1]} and ${confusion[0][1]} of ${names[0]} are not.`,
      table: () => ({
        columns: ["Actual", ...names.map((name) => `Predicted ${name}`)],
        rows: confusion.map((row, actual) => [names[actual], ...row]),
      }),
      actions: (parts.length > 1 ? parts : []).map((name) => ({
        label: PART_NAMES[name],
        pressed: name === part,
        changes: { "view.part": name },
      })),
    };
  },
};
