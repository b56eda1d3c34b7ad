/** Which controls have a meaning in a state. The others are not offered. */

import { descends, generatorOf, isGenerated, takes } from "../state/catalog.js";

/** @type {Record<string, (state: State, facts: Facts) => boolean>} */
const CONDITIONS = {
  "data.function": ({ data }) => !generatorOf(data),
  "data.spacing": ({ data }) => generatorTakes(data, "spacing"),
  "data.range": ({ data }) => generatorTakes(data, "range"),
  "data.inputs": ({ data }) => !!generatorOf(data) && generatorTakes(data, "inputs"),
  "data.correlation": ({ data }) => !!generatorOf(data) && generatorTakes(data, "correlation"),
  "data.task": ({ data }) => generatorOf(data)?.task !== "classification",
  "model.l1_ratio": ({ model }) => model.penalty === "elastic_net",

  "model.descent.normalize_target": (_, { task }) => task === "regression",
  "model.descent.whiten": ({ model }) => !["lasso", "elastic_net"].includes(model.penalty),
  "cv.folds": ({ cv }) => !["loo", "holdout"].includes(cv.folds),
  "cv.seed": ({ cv }) => !["loo", "holdout"].includes(cv.folds),
  reshuffle: (state, facts) => isOffered("cv.seed", state, facts),
  "new-sample": ({ data }) => isGenerated(data),
};

/** A typed formula takes what any curve takes. @param {Block} data @param {string} name */
const generatorTakes = (data, name) => generatorOf(data)?.settings.includes(name) ?? true;

/** @param {string} name @param {State} state @param {Facts} facts @returns {boolean} */
export function isOffered(name, state, facts) {
  const [block, key, inner] = name.split(".");
  if (block === "data" && !isGenerated(state.data)) return false;
  if (block === "model" && key !== "kind" && !takes(state.model, key)) return false;
  if (inner && !descends(state.model)) return false;
  return CONDITIONS[name]?.(state, facts) ?? true;
}
