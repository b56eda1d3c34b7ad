/** What the fit misses, against what it predicts. */

import { fitRequest } from "../state/requests.js";
import { pictureOf, pointsTable, scoreSentence, sealed } from "./fit.js";
import { frame } from "./frame.js";
import { extent, padded } from "./numbers.js";
import { pointTraces } from "./scene.js";
import { line } from "./traces.js";

/** @type {Figure<{fit: FitResult}>} */
export const residualsFigure = {
  title: "Residuals",
  label: "Residuals",
  suits: (_, { task }) => task === "regression",
  needs: (state) => ({ fit: fitRequest(state) }),
  draw({ fit }, state, look) {
    const picture = pictureOf(fit);
    const points = { x: sealed(picture, picture.fitted, state), y: picture.residuals };
    const trained = (/** @type {Curve} */ values) =>
      values.filter((_, i) => picture.parts[i] === "train");
    const range = padded(extent([...picture.y, ...trained(points.x)]));
    const [lowest, highest] = extent(picture.y);
    const seen = sealed(picture, points.y, state).map(
      (residual) => residual && Math.min(Math.abs(residual), highest - lowest),
    );
    const reach =
      1.15 *
        extent([
          ...seen,
          ...trained(points.y).map((residual) => residual && Math.abs(residual)),
        ])[1] || 1;
    return {
      traces: [
        line(look, { x: range, y: [0, 0] }, look.color.fit, { name: "No error" }),
        ...pointTraces(look, picture, picture.parts, points),
      ],
      layout: frame(
        look,
        { title: `Predicted ${picture.target}`, range },
        { title: "Actual − predicted", range: [-reach, reach] },
        { t: 8 },
      ),
      summary: `${scoreSentence(fit)} A pattern in the residuals is something that the model has missed.`,
      table: () => pointsTable(fit, state),
    };
  },
};
