/** Whole states to start from. The first is what the lab opens with. */

import { button } from "../dom.js";
import { BLANK } from "../state/store.js";

const SEEDS = { split: { test: 0.2, seed: 11 }, cv: { seed: 0 }, biasvar: { seed: 0 } };

/** @param {Block} data @param {Block} model @param {Partial<State>} rest @returns {State} */
function example(data, model, rest = {}) {
  return { ...BLANK, ...SEEDS, data: { source: "generated", seed: 0, ...data }, model, ...rest };
}

/** A sample whose errors make a clean U, with test rows away from both ends. */
export const OPENING = example(
  { function: "sine", n: 25, noise: 0.4, seed: 60 },
  { kind: "polynomial", degree: 8 },
);

/** @type {Record<string, State>} */
const EXAMPLES = {
  "The textbook picture": OPENING,
  "Two classes": example(
    { function: "moons", n: 200, noise: 0.3 },
    { kind: "polynomial", degree: 3, penalty: "ridge", lambda: 0.0003 },
  ),
  "The lasso finds the true terms": example(
    { function: "sparse_linear", n: 50, noise: 0.7, inputs: 12 },
    { kind: "polynomial", degree: 1, penalty: "lasso", lambda: 0.1 },
    { sweep: { over: "lambda" }, view: { fit: "weights" } },
  ),
  "A line, a polynomial or a network?": example(
    { function: "sine", n: 40, noise: 0.3 },
    { kind: "polynomial", degree: 3 },
    { sweep: { over: "model" } },
  ),
  "Early stopping": example(
    { function: "sine", n: 30, noise: 0.4 },
    { kind: "network", size: 16, descent: { epochs: 5000, seed: 0 } },
    { split: { validation: 0.4, seed: 10 }, sweep: { over: "epochs" }, cv: { folds: "holdout" } },
  ),
  "A loss with several valleys": example(
    { function: "sine", n: 40, noise: 0.3 },
    { kind: "formula", formula: "t0*sin(t1*x)", start: [1, 10] },
    { sweep: { over: "n", values: [14, 16, 18, 20, 22, 24, 26, 28] } },
  ),
  "Double descent": example(
    { function: "smooth", n: 40, noise: 0.15 },
    { kind: "random_features", size: 40, seed: 0 },
    {
      split: { seed: 0 },
      sweep: {
        over: "size",
        values: [1, 2, 4, 7, 10, 15, 20, 25, 30, 33, 36, 39, 42, 46, 52, 60, 80, 120, 200, 400],
      },
      view: { log: true, median: true },
    },
  ),
};

/** @param {HTMLElement} menu A popover. @param {Store} store */
export function mountExamples(menu, store) {
  for (const [name, state] of Object.entries(EXAMPLES)) {
    const onclick = () => {
      menu.hidePopover();
      const { present, hide, embed } = store.get().view;
      store.replace({ ...state, view: { ...state.view, present, hide, embed } });
    };
    menu.append(button(name, onclick));
  }
}
