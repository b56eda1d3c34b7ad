/** The last step of cross-validation: the chosen model, fitted again to all the rows. */

import { counted } from "../format.js";
import { cvRequest } from "../state/requests.js";
import { byColumns, nothing } from "./drawing.js";
import { cells, modelTraces, pointTraces, sceneFrame, truthTraces, whenDrawable } from "./scene.js";
import { sweepAxis } from "./sweep.js";
import { faded } from "./traces.js";

/** @type {Figure<{cv: CvResult}>} */
export const refitFigure = {
  title: "The winner, refitted",
  label: "Refit",
  suits: whenDrawable,
  needs: (state) => ({ cv: { endpoint: "cv", body: { ...cvRequest(state).body, picture: true } } }),
  draw({ cv }, state, look, facts) {
    const { picture, best_index: best } = cv;
    if (!cv.refit || !picture?.refit || picture.grid.length !== 1)
      return nothing(look, "The refit is drawn for data with one input.");
    const { refit, curves, folds, inputs, grid, truth } = picture;
    const winner = sweepAxis(cv, state, facts, look).name(best);
    const thin = faded(look.color.validation, 0.6);
    return {
      traces: [
        ...curves[best].flatMap((curve, k) =>
          modelTraces(look, picture, curve, thin, {
            width: 1,
            name: k ? undefined : "Folds’ fits",
          }),
        ),
        ...pointTraces(
          look,
          picture,
          folds.map((fold) => (fold === null ? "test" : "train")),
        ),
        ...truthTraces(look, picture),
        ...modelTraces(look, picture, refit, look.color.fit, { name: "Refit", width: 2.6 }),
      ],
      layout: sceneFrame(look, picture, state),
      summary: `Cross-validation chooses ${winner}, which is then fitted to all ${counted(cv.refit.rows, "row")}.`,
      table: () =>
        byColumns([
          [inputs[0].name, cells(picture, 0, grid[0])],
          ["Refit", refit],
          ["Truth", truth],
        ]),
    };
  },
};
