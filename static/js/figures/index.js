/** Every figure, by name. */

import { bundleFigure, partsFigure, targetFigure } from "./biasvar.js";
import { confusionFigure } from "./confusion.js";
import { errorFigure } from "./error.js";
import { fitFigure, residualsFigure } from "./fit.js";
import { foldsFigure } from "./folds.js";
import { pathFigure, penaltiesFigure } from "./path.js";
import { surfaceFigure } from "./surface.js";
import { trainingFigure, trajectoryFigure } from "./training.js";
import { weightsFigure } from "./weights.js";

/** @type {Record<string, Figure>} */
export const FIGURES = {
  fit: fitFigure,
  residuals: residualsFigure,
  confusion: confusionFigure,
  weights: weightsFigure,
  folds: foldsFigure,
  error: errorFigure,
  parts: partsFigure,
  bundle: bundleFigure,
  target: targetFigure,
  path: pathFigure,
  penalties: penaltiesFigure,
  training: trainingFigure,
  trajectory: trajectoryFigure,
  surface: surfaceFigure,
};
