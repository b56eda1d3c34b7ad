/** The fit over its data, or with many inputs, predictions against the actual values. */

import { counted, errorText, number, percent, roundOffOf, shortened } from "../format.js";
import { descends, kindOf, penaltyName } from "../state/catalog.js";
import { fitRequest, modelBlock, trainRequest } from "../state/requests.js";
import { byColumns, toggle } from "./drawing.js";
import { frame } from "./frame.js";
import { clamp, extent, nearest, padded } from "./numbers.js";
import {
  cells,
  className,
  isDrawable,
  modelTraces,
  PART_NAMES,
  pointTraces,
  positions,
  rangesOf,
  sampleNotice,
  sceneFrame,
  shading,
  truthTraces,
} from "./scene.js";
import { dots, faded, joined, line, plain } from "./traces.js";

/** @typedef {Schemas["FitPicture"]} Picture */

/** @param {FitResult} fit */
export const pictureOf = (fit) => /** @type {Picture} */ (fit.picture);

/** Whether the chart shows a moment of training, and not its result. @param {State} state */
export const showsAnEpoch = ({ model, view }) => descends(model) && view.epoch != null;

/** A few words that tell one model from another. @param {Block} model */
function modelName(model) {
  const size = model.size ? ` ${model.size}` : "";
  const kind =
    model.kind === "polynomial" && model.degree != null
      ? `degree ${model.degree}`
      : kindOf(model).label.toLowerCase() + size;
  if (!model.lambda) return kind;
  return `${kind}, ${penaltyName(model.penalty).toLowerCase()} λ = ${number(model.lambda)}`;
}

/** @param {FitResult} [pinned] */
const pinName = (pinned) => pinned && `Pinned: ${modelName(pinned.model)}`;

/** Predictions with those for test rows left out, until they are revealed. @param {Picture} picture @param {Curve} values @param {State} state */
export function sealed({ parts }, values, state) {
  return values.map((value, i) => (parts[i] === "test" && !state.view.revealed ? null : value));
}

/** @param {FitResult} fit @param {State} state */
export function pointsTable(fit, state) {
  const picture = pictureOf(fit);
  const { rows, parts, x, y, inputs, target, classes, fitted, residuals } = picture;
  return byColumns([
    ["Row", rows.map((row) => row + 1)],
    ["Part", parts.map((part) => PART_NAMES[part])],
    ...x.map(
      (values, j) => /** @type {[string, Cell[]]} */ ([inputs[j].name, cells(picture, j, values)]),
    ),
    [target, classes ? y.map((label) => classes[label]) : y],
    [classes ? `Probability of ${classes[1]}` : "Prediction", sealed(picture, fitted, state)],
    ["Residual", sealed(picture, residuals, state)],
  ]);
}

/** @param {FitResult} fit */
export function scoreSentence(fit) {
  const [{ train }, rows] = [fit.metrics, counted(fit.rows.train, "training row")];
  const score =
    "mse" in train
      ? `has a mean squared error of ${errorText(train.mse, roundOffOf(fit))}${train.r2 == null ? "" : ` (R² = ${number(train.r2)})`} on its ${rows}`
      : `classifies ${percent(train.accuracy)} of its ${rows} rightly, with a log loss of ${number(train.log_loss)}`;
  return `The fit ${score}.${sampleNotice(pictureOf(fit))}`;
}

/** @param {State} state @param {FitResult} fit @returns {Action} */
function pinAction({ view }, fit) {
  const changes = { "view.pin": view.pin ? undefined : modelBlock(fit.model) };
  return {
    label: "Pin",
    help: "Keep this model on the chart, to compare it with the next.",
    pressed: !!view.pin,
    changes,
  };
}

/** @param {Look} look @param {Picture} picture @param {State} state */
function residualBars(look, picture, state) {
  const { x, y } = positions(picture);
  const far = padded(rangesOf(picture)[1], 1);
  const ends = sealed(picture, picture.fitted, state);
  const bars = ends.flatMap((end, i) =>
    end == null
      ? []
      : [
          /** @type {[Curve, Curve]} */ ([
            [x[i], x[i]],
            [y[i], clamp(end, far)],
          ]),
        ],
  );
  return line(look, joined(bars), faded(look.color.muted, 0.75), { width: 1 });
}

/**
 * @typedef {{fit: FitResult, pinned?: FitResult, train?: TrainResult}} Answers
 * @param {Answers} answers @param {State} state @param {Look} look
 * @returns {Drawing}
 */
function overData({ fit, pinned, train }, state, look) {
  const picture = pictureOf(fit);
  const isCurve = picture.grid.length === 1;
  const moment = train && nearest(train.epochs, state.view.epoch);
  const earlier = moment === undefined ? undefined : train?.picture?.frames?.[moment];
  const values = earlier ?? picture.curve ?? [];
  // The frames of a training run have a coarser grid than the fit has.
  const canvas = (earlier && train?.picture) || picture;
  const name = earlier ? `Epoch ${train?.epochs[moment ?? 0]}` : isCurve ? "Fit" : "Boundary";
  const pin = pinned?.picture?.curve;
  const traces = [
    ...(isCurve ? [] : [shading(look, canvas, values)]),
    ...(isCurve && state.view.residuals && !earlier ? [residualBars(look, picture, state)] : []),
    ...pointTraces(look, picture, picture.parts),
    ...((state.view.truth ?? true) ? truthTraces(look, picture) : []),
    ...(pin
      ? modelTraces(look, picture, pin, look.color.pinned, {
          name: pinName(pinned),
          dash: "dashdot",
        })
      : []),
    ...modelTraces(look, canvas, values, look.color.fit, { name, width: 2.6 }),
  ];
  return {
    traces,
    layout: sceneFrame(look, picture, state),
    summary: scoreSentence(fit),
    table: () => pointsTable(fit, state),
    actions: [
      ...(isCurve
        ? [toggle(state, "residuals", "Residual bars", "Draw a bar from each point to the fit.")]
        : []),
      ...(picture.truth
        ? [toggle(state, "truth", "Truth", "Draw the function that the data came from.", true)]
        : []),
      pinAction(state, fit),
    ],
  };
}

/** @param {Answers} answers @param {State} state @param {Look} look @returns {Drawing} */
function againstActual({ fit, pinned }, state, look) {
  const picture = pictureOf(fit);
  const fitted = sealed(picture, picture.fitted, state);
  const shared = {
    summary: scoreSentence(fit),
    table: () => pointsTable(fit, state),
    actions: [pinAction(state, fit)],
  };
  const pin = pinned && sealed(picture, pictureOf(pinned).fitted, state);
  /** @param {{x: Curve, y: Curve}} points */
  const pinTrace = (points) =>
    dots(look, points, look.color.pinned, {
      name: pinName(pinned),
      symbol: "circle-open",
      size: 4,
    });
  if (picture.classes) {
    // The golden ratio spreads each class's points evenly over its band.
    const y = picture.y.map((label, i) => label + 0.6 * (((i * 0.618034) % 1) - 0.5));
    const more = {
      tickvals: [0, 1],
      ticktext: [0, 1].map((label) => plain(shortened(className(picture, label), 14))),
      tickangle: -90,
      showgrid: false,
    };
    const threshold = line(look, { x: [0.5, 0.5], y: [-0.5, 1.5] }, look.color.fit, {
      name: "Boundary",
    });
    return {
      traces: [
        ...(pin ? [pinTrace({ x: pin, y })] : []),
        ...pointTraces(look, picture, picture.parts, { x: fitted, y }),
        threshold,
      ],
      layout: frame(
        look,
        { title: `Predicted probability of ${className(picture, 1)}`, range: [-0.03, 1.03] },
        { title: "Actual", range: [-0.5, 1.5], more },
        { t: 8, l: 44 },
      ),
      ...shared,
    };
  }
  const range = padded(extent(picture.y), 0.1);
  const perfect = line(look, { x: range, y: range }, look.color.muted, {
    name: "Perfect prediction",
    width: 1.2,
    dash: "dot",
  });
  return {
    traces: [
      ...(pin ? [pinTrace({ x: picture.y, y: pin })] : []),
      ...pointTraces(look, picture, picture.parts, { x: picture.y, y: fitted }),
      perfect,
    ],
    layout: frame(
      look,
      { title: `Actual ${picture.target}`, range },
      { title: "Predicted", range },
      { t: 8 },
    ),
    ...shared,
  };
}

/** @type {Figure<Answers>} */
export const fitFigure = {
  title: "Fit",
  label: "Plot",
  needs: (state) => ({
    fit: fitRequest(state),
    pinned: state.view.pin && { ...fitRequest(state, state.view.pin), optional: true },
    train: showsAnEpoch(state) ? { ...trainRequest(state), optional: true } : undefined,
  }),
  draw: (answers, state, look) =>
    (isDrawable(pictureOf(answers.fit)) ? overData : againstActual)(answers, state, look),
};
