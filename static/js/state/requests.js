/**
 * From a state to the API's requests. Each leaves out the settings that cannot change its answer,
 * so that a panel is asked again only when its own inputs change.
 */

import { descends, isPenalised, kindOf } from "./catalog.js";
import { changed } from "./paths.js";

/** Where each axis of a sweep stands in the state. @type {Record<string, string>} */
export const AXIS_PATHS = {
  degree: "model.degree",
  size: "model.size",
  lambda: "model.lambda",
  l1_ratio: "model.l1_ratio",
  epochs: "model.descent.epochs",
  dropout: "model.descent.dropout",
  n: "data.n",
};

const COMPARED = [
  { kind: "polynomial", degree: 1 },
  { kind: "polynomial", degree: 3 },
  { kind: "spline" },
  { kind: "network" },
];

/**
 * A model as the API takes it. The state remembers more, such as the degree while a spline is
 * tried, or λ while the penalty is off.
 * @param {Block} model
 * @returns {Block}
 */
export function modelBlock(model) {
  const unused = isPenalised(model) ? [] : ["penalty", "lambda"];
  if (model.penalty !== "elastic_net") unused.push("l1_ratio");
  const used = kindOf(model).settings.filter(
    (name) => !unused.includes(name) && model[name] != null,
  );
  return Object.fromEntries([
    ["kind", kindOf(model).name],
    ...used.map((name) => [name, model[name]]),
  ]);
}

/** The axes that a model can be swept over. @param {Block} model @returns {string[]} */
export function axesOf(model) {
  const { exact_axes, descent_axes } = kindOf(model);
  const axes = descends(model) ? descent_axes : exact_axes;
  return axes[isPenalised(model) ? model.penalty : "none"] ?? [];
}

/** The chosen axis if the model has it, or else the model's first. @param {State} state */
export function axisOf({ model, sweep }) {
  const axes = axesOf(model);
  return axes.includes(sweep.over) ? String(sweep.over) : axes[0];
}

/** The list of a sweep over models. @param {State} state @returns {Block[]} */
export function comparedModels({ sweep }) {
  return Array.isArray(sweep.models) ? sweep.models : COMPARED;
}

/** @param {State} state @param {string} over */
function swept(state, over) {
  if (over === "model") return { sweep: { over, values: comparedModels(state) } };
  const model =
    over === "n" ? state.model : changed(state, { [AXIS_PATHS[over]]: undefined }).model;
  const values = over === (state.sweep.over ?? axisOf(state)) ? state.sweep.values : undefined;
  return { model: modelBlock(model), sweep: { over, values } };
}

/** The current model alone, with the curves to draw it. @param {State} state */
function pictured(state) {
  return {
    sweep: { over: "model", values: [modelBlock(state.model)] },
    picture: true,
    frame: frameOf(state),
  };
}

/** `view.frame` holds the Fit chart's two axes. With one input, the second is y. @param {State} state */
function frameOf({ data, view }) {
  return Array.isArray(view.frame)
    ? view.frame.slice(0, Array.isArray(data.x?.[0]) ? data.x[0].length : 1)
    : undefined;
}

/** @param {State} state @param {Block} model @returns {Ask} */
export function fitRequest(state, model = state.model) {
  const { data, split } = state;
  // No chart reads `predictions`, and for a large table they would be most of the answer.
  const body = {
    data,
    model: modelBlock(model),
    split,
    predict_at: [],
    picture: true,
    frame: frameOf(state),
  };
  return { endpoint: "fit", body };
}

/** @param {State} state @returns {Ask} */
export function trainRequest(state) {
  const { predict_at, ...body } = fitRequest(state).body;
  return { endpoint: "train", body };
}

/** @param {State} state @returns {Ask} */
export function cvRequest(state, over = axisOf(state)) {
  return {
    endpoint: "cv",
    body: { data: state.data, ...swept(state, over), split: state.split, ...state.cv },
  };
}

/** @param {State} state @returns {Ask} */
export function foldsRequest(state) {
  return {
    endpoint: "cv",
    body: { data: state.data, ...pictured(state), split: state.split, ...state.cv },
  };
}

/** @param {State} state @returns {Ask} */
export function biasVarRequest(state) {
  const { data, split } = state;
  const { aim, ...settings } = state.biasvar;
  return {
    endpoint: "biasvar",
    body: { data, ...swept(state, axisOf(state)), split, ...settings },
  };
}

/** @param {State} state @returns {Ask} */
export function manyFitsRequest(state) {
  return {
    endpoint: "biasvar",
    body: { data: state.data, ...pictured(state), split: state.split, ...state.biasvar },
  };
}

/** The state with this penalty, solved exactly, at no λ in particular. @param {State} state @param {string} penalty */
export function alongPath(state, penalty) {
  return changed(state, {
    "model.penalty": penalty,
    "model.lambda": undefined,
    "model.descent": undefined,
    sweep: {},
  });
}

/** @param {State} state @param {string} penalty @returns {Ask} */
export function pathRequest(state, penalty) {
  const { data, model, split } = alongPath(state, penalty);
  return { endpoint: "regularization-path", body: { data, model: modelBlock(model), split } };
}

/**
 * The λ that cross-validation chooses on a path. A sweep that is on show already has it.
 * @param {State} state
 * @param {string} penalty
 * @returns {Ask}
 */
export function bestLambdaRequest(state, penalty) {
  const { endpoint, body } = cvRequest(alongPath(state, penalty), "lambda");
  const brief = axisOf(state) !== "lambda" || undefined;
  return { endpoint, body: { ...body, brief }, optional: true };
}

/** @param {State} state @returns {Ask} */
export function diagnoseRequest({ data, model, split, cv }) {
  return { endpoint: "diagnose", body: { data, model: modelBlock(model), split, ...cv } };
}

/** @param {State} state @returns {Ask} */
export function surfaceRequest({ data, model, split, view }) {
  return {
    endpoint: "surface",
    body: {
      data,
      model: modelBlock(model),
      split,
      parameters: view.parameters,
      ranges: view.ranges,
    },
  };
}
