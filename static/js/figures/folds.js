/** Cross-validation opened up: a small plot of each fold's fit. */

import { cleared, counted, errorName, errorText, number } from "../format.js";
import { foldsRequest } from "../state/requests.js";
import { byColumns } from "./drawing.js";
import { frame, unseen } from "./frame.js";
import { clamp, extent } from "./numbers.js";
import { className, isDrawable, modelTraces, rangesOf } from "./scene.js";
import { barTrace, dots, joined, line, words } from "./traces.js";

/** @typedef {Schemas["CvPicture"]} Picture */

/** Small plots share one pair of axes, each in a unit square, since Plotly's subplots are slow. */
const INSET = { side: 0.04, top: 0.2, bottom: 0.04 };
const MOST_POINTS = 3000;

/** @param {Picture} picture @param {number} columns @param {number} fold */
function cell(picture, columns, fold) {
  const [[left, right], [low, high]] = rangesOf(picture);
  const [column, row] = [fold % columns, Math.floor(fold / columns)];
  const [x0, x1, y0, y1] = [
    column + INSET.side,
    column + 1 - INSET.side,
    -row - 1 + INSET.bottom,
    -row - INSET.top,
  ];
  return {
    box: { x0, x1, y0, y1 },
    x: (/** @type {number} */ value) => x0 + ((value - left) / (right - left)) * (x1 - x0),
    y: (/** @type {number} */ value) => y0 + ((value - low) / (high - low)) * (y1 - y0),
  };
}

/** A curve that stops at the edge of its plot. @param {Curve} values @param {Span} range */
function cut(values, range) {
  const inside = (/** @type {number} */ i) =>
    values[i] != null && clamp(values[i], range) === values[i];
  return values.map((value, i) =>
    value != null && (inside(i - 1) || inside(i) || inside(i + 1)) ? clamp(value, range) : null,
  );
}

/** @param {Picture} picture @param {number[]} errors @param {Look} look */
function smallPlots(picture, errors, look) {
  const fits = picture.curves[0];
  const columns = Math.min(
    fits.length,
    Math.ceil(Math.sqrt((fits.length * look.width) / look.height / 1.1)),
  );
  const cells = fits.map((_, fold) => cell(picture, columns, fold));
  const [across, up] = [picture.x[0], picture.x[1] ?? picture.y];
  const drawn = [...across.keys()].filter(
    (i) =>
      picture.folds[i] != null && i % Math.ceil((across.length * fits.length) / MOST_POINTS) === 0,
  );
  /** @param {boolean} heldOut @param {number} [label] */
  const points = (heldOut, label) => {
    const chosen = cells.flatMap((place, fold) =>
      drawn
        .filter(
          (i) =>
            (picture.folds[i] === fold) === heldOut &&
            (label === undefined || picture.y[i] === label),
        )
        .map((i) => [place.x(across[i]), place.y(up[i])]),
    );
    return { x: chosen.map(([x]) => x), y: chosen.map(([, y]) => y) };
  };
  const { color } = look;
  const isCurve = picture.grid.length === 1;
  const data = isCurve
    ? [
        dots(look, points(false), color.train, { name: "Training", size: 3.2, opacity: 0.7 }),
        dots(look, points(true), color.validation, { name: "Held out", size: 6, symbol: "square" }),
      ]
    : ["circle", "triangle-up"].flatMap((symbol, label) => [
        dots(look, points(false, label), color[`class${label}`], {
          size: 2.5,
          opacity: 0.45,
          symbol,
        }),
        dots(look, points(true, label), color[`class${label}`], {
          size: 6,
          symbol,
          name: `Held out, ${className(picture, label)}`,
        }),
      ]);
  const range = rangesOf(picture)[1];
  const curves = isCurve
    ? [
        line(
          look,
          joined(
            cells.map((place, fold) => [
              picture.grid[0].map(place.x),
              cut(fits[fold], range).map((y) => (y == null ? y : place.y(y))),
            ]),
          ),
          color.fit,
          { name: "Fit", width: 1.5 },
        ),
      ]
    : cells.flatMap((place, fold) => {
        const [contour, ...key] = modelTraces(look, picture, fits[fold], color.fit, {
          width: 1.5,
          name: fold ? undefined : "Boundary",
        });
        return [
          { ...contour, x: picture.grid[0].map(place.x), y: picture.grid[1].map(place.y) },
          ...key,
        ];
      });
  const labels = cells.map(({ box }, fold) => ({
    x: box.x0,
    y: box.y1,
    text: `${columns < 7 ? "error " : ""}${number(errors[fold], 2)}`,
  }));
  return {
    traces: [...data, ...curves, words(look, labels, "top right", 11)],
    layout: {
      ...frame(look, unseen([0, columns]), unseen([-Math.ceil(fits.length / columns), 0]), {
        t: 4,
        r: 8,
      }),
      shapes: cells.map(({ box }) => ({
        type: "rect",
        layer: "below",
        ...box,
        line: { color: color.rule, width: 1 },
      })),
    },
  };
}

/** @param {CvResult} cv @param {number[]} errors @param {Look} look */
function errorBars(cv, errors, look) {
  /** @type {Span} */
  const range = [0.4, errors.length + 0.6];
  const points = { x: errors.map((_, fold) => fold + 1), y: errors };
  const bars = barTrace(look, points, look.color.validation, {
    name: "Error on the fold",
    width: 0.8,
  });
  const pooled = line(look, { x: range, y: [cv.cv_error[0], cv.cv_error[0]] }, look.color.ink, {
    name: "All folds",
    dash: "dot",
    width: 1.5,
  });
  const more = { showgrid: false, ...(errors.length <= 20 && { dtick: 1 }) };
  return {
    traces: [bars, pooled],
    layout: frame(
      look,
      { title: "Fold", range, more },
      { title: errorName(cv.task), range: [0, 1.1 * extent(errors)[1] || 1] },
    ),
  };
}

/** @type {Figure<{cv: CvResult}>} */
export const foldsFigure = {
  title: "Each fold’s fit",
  label: "Folds",
  needs: (state) => ({ cv: foldsRequest(state) }),
  draw({ cv }, _, look, { roundOff }) {
    const errors = cv.fold_errors.map(([error]) => cleared(error, roundOff));
    const [low, high] = extent(errors);
    const picture = cv.picture && isDrawable(cv.picture) ? cv.picture : undefined;
    const drawn = picture?.curves[0].length ?? errors.length;
    return {
      ...(picture ? smallPlots(picture, errors, look) : errorBars(cv, errors, look)),
      summary:
        errors.length === 1
          ? `One fit is scored on the validation rows, with an error of ${number(low)}.`
          : `Each of ${counted(errors.length, "fit")} is scored on the rows that it did not see. The errors run from ${number(low)} to ${number(high)}, and pool to ${errorText(cv.cv_error[0], roundOff)}.${drawn < errors.length ? ` The first ${drawn} are drawn.` : ""}`,
      table: () =>
        byColumns([
          ["Fold", errors.map((_, fold) => fold + 1)],
          ["Error on its held-out rows", errors],
        ]),
    };
  },
};
