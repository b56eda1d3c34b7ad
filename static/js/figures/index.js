/** Every figure, by name. */

import { ballFigure } from "./ball.js";
import { partsFigure } from "./biasvar.js";
import { bundleFigure } from "./bundle.js";
import { confusionFigure } from "./confusion.js";
import { contestFigure } from "./contest.js";
import { errorFigure } from "./error.js";
import { fitFigure } from "./fit.js";
import { foldsFigure } from "./folds.js";
import { lengthFigure } from "./length.js";
import { pathFigure } from "./path.js";
import { penaltiesFigure } from "./penalties.js";
import { refitFigure } from "./refit.js";
import { remedyFigure, sumFigure } from "./remedy.js";
import { residualsFigure } from "./residuals.js";
import { rowsFigure } from "./rows.js";
import { diagnosisFigure, scoresFigure } from "./scores.js";
import { gradientFigure, startsFigure } from "./starts.js";
import { surfaceFigure } from "./surface.js";
import { targetFigure } from "./target.js";
import { routeFigure, touchFigure } from "./touch.js";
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
  scores: scoresFigure,
  diagnosis: diagnosisFigure,
  contest: contestFigure,
  rows: rowsFigure,
  refit: refitFigure,
  sum: sumFigure,
  remedy: remedyFigure,
  length: lengthFigure,
  gradient: gradientFigure,
  starts: startsFigure,
  touch: touchFigure,
  route: routeFigure,
  ball: ballFigure,
};
