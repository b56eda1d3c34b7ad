/** What else changes when a setting does, so that the state never asks for the meaningless. */

import { generatorOf, isPenalised, kindOf, takes } from "./catalog.js";
import { changed } from "./paths.js";

/** A penalty that is switched on starts weak, but strong enough to see. */
const FIRST_LAMBDA = 0.01;
const FIRST_HOLDOUT = 0.2;

/** @param {unknown} a @param {unknown} b */
const differ = (a, b) => a !== b && JSON.stringify(a) !== JSON.stringify(b);

/**
 * Which inputs the data has. Drawn points count by their width, so that drawing on a generated
 * sample keeps the model.
 * @param {Block} data
 */
function inputsOf(data) {
  if (data.source === "table") return [data.id, data.features];
  if (data.source === "inline")
    return Array.isArray(data.x?.[0]) ? data.x[0].length : data.x?.length ? 1 : null;
  return data.inputs ?? generatorOf(data)?.inputs ?? 1;
}

/** The settings that decide which terms a model has. @param {State} state */
const termsOf = ({ data, model }) => [
  inputsOf(data),
  model.kind,
  model.degree,
  model.size,
  model.terms,
  model.formula,
];

/** @param {Block} data */
const classifies = (data) => (data.task ?? generatorOf(data)?.task) === "classification";

/**
 * @param {State} state With the changes made.
 * @param {State} before
 * @param {Changes} changes They always win.
 * @returns {State}
 */
export function settled(state, before, changes) {
  const { data, model, split } = state;
  /** @type {Changes} */
  const also = {};
  /** @param {string[]} paths */
  const forget = (...paths) => paths.forEach((path) => (also[path] = undefined));

  const [inputs, inputsBefore] = [inputsOf(data), inputsOf(before.data)];
  if (inputs !== null && inputsBefore !== null && differ(inputs, inputsBefore)) {
    forget("model.degree", "sweep.values", "sweep.models", "biasvar.aim", "view.pin");
    if (model.kind === "pca") forget("model.size");
    forget("model.terms", "model.formula", "model.start");
    // Typed formulas name the inputs.
    if (["terms", "formula"].includes(model.kind)) also["model.kind"] = "polynomial";
  }
  if (classifies(data) && !kindOf(model).classifies) also["model.kind"] = "polynomial";
  if (model.kind !== before.model.kind) forget("model.size", "sweep.values");
  if (state.sweep.over !== before.sweep.over) forget("sweep.values");
  if (
    state.sweep.over === "n" &&
    differ([data, split, state.cv], [before.data, before.split, before.cv])
  )
    forget("sweep.values");
  if (model.formula !== before.model.formula) forget("model.start");
  if (differ(data.range, before.data.range)) forget("biasvar.aim");
  if (differ(termsOf(state), termsOf(before))) forget("view.parameters");
  if (data.source !== "inline") forget("view.frame");

  const wantsLambda = Number(changes["model.lambda"]) > 0 || changes["sweep.over"] === "lambda";
  if (wantsLambda && takes(model, "penalty") && !isPenalised(model))
    also["model.penalty"] = "lasso";
  const penalty = changes["model.penalty"] ?? also["model.penalty"];
  if (penalty && penalty !== "none" && !model.lambda) also["model.lambda"] = FIRST_LAMBDA;
  if (model.descent?.whiten && ["lasso", "elastic_net"].includes(String(penalty)))
    forget("model.descent.whiten");

  const wantsHoldout = changes["cv.folds"] === "holdout" || changes["model.descent.patience"];
  if (wantsHoldout && !split.validation) also["split.validation"] = FIRST_HOLDOUT;
  if (changes["split.validation"] === 0) {
    forget("model.descent.patience");
    if (state.cv.folds === "holdout") forget("cv.folds");
  }

  if (differ([data, model, split], [before.data, before.model, before.split])) {
    forget("view.revealed", "view.epoch");
  }

  /** @param {string} path */
  const isChosen = (path) => path in changes || (path.startsWith("model.") && "model" in changes);
  return changed(
    state,
    Object.fromEntries(Object.entries(also).filter(([path]) => !isChosen(path))),
  );
}
