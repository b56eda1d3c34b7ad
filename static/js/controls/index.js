/** Every control by name: a setting's path, such as "model.degree", or one of the few others here. */

import { button, html, rebuild } from "../dom.js";
import { catalog, descends, generatorOf, isPenalised, kindOf, setting } from "../state/catalog.js";
import { reseeding } from "../state/changes.js";
import { axesOf, axisOf } from "../state/requests.js";
import { field, pathOf } from "./field.js";
import { generatorPicker } from "./generators.js";
import { buttonsInput, switchInput } from "./inputs.js";
import { isOffered } from "./offers.js";

const METHODS = { folds: "k-fold", loo: "Leave one out", holdout: "Holdout" };

/** @param {string} path @param {string[]} names */
const labels = (path, names) =>
  Object.fromEntries(names.map((name) => [name, setting(path).choices?.[name] ?? name]));

/** @type {Record<string, import("./field.js").Variation>} */
const VARIATIONS = {
  "data.inputs": { value: ({ data }) => data.inputs ?? generatorOf(data)?.inputs },
  "data.correlation": { value: ({ data }) => data.correlation ?? generatorOf(data)?.correlation },
  "data.task": { value: ({ data }, { task }) => data.task ?? task },
  "model.kind": {
    // The default formulas are in x, which several inputs do not have.
    changes: (kind, { model }, { inputs }) => ({
      "model.kind": kind,
      ...(inputs > 1 && kind === "terms" && { "model.terms": model.terms ?? ["x1", "x2"] }),
      ...(inputs > 1 &&
        kind === "formula" && { "model.formula": model.formula ?? "t0 + t1*x1 + t2*x2" }),
    }),
    choices({ model }, { task, inputs }) {
      const suits = (/** @type {Catalog["kinds"][0]} */ kind) =>
        (kind.classifies || task === "regression") && (kind.name !== "pca" || inputs > 1);
      return labels(
        "model.kind",
        catalog.kinds
          .filter((kind) => suits(kind) || kind.name === model.kind)
          .map((kind) => kind.name),
      );
    },
  },
  "model.size": { label: ({ model }) => kindOf(model).size_label ?? "" },
  "model.lambda": {
    value: ({ model }) => (isPenalised(model) ? (model.lambda ?? 0) : undefined),
    placeholder: "off",
  },
  "cv.folds": { value: ({ cv }, { folds }) => cv.folds ?? folds },
  "model.descent": {
    input: switchInput,
    value: ({ model }) => descends(model),
    fixed: ({ model }) => model.kind === "network",
    changes: (on) => ({ "model.descent": on ? { seed: 0 } : undefined }),
  },
  "model.descent.batch_size": { placeholder: "all" },
  "model.descent.patience": { placeholder: "off" },
  "sweep.over": { value: axisOf, choices: ({ model }) => labels("sweep.over", axesOf(model)) },
};

/** A button that moves a seed on by one. @param {Store} store @param {string} label @param {string} path @returns {Control} */
function reseed(store, label, path) {
  const onclick = () => store.set(reseeding(store.get(), path));
  const style = { symbol: "again", title: setting(path).description };
  return { element: button(label, onclick, style), update() {} };
}

/** @param {Store} store @returns {Control} */
function method(store) {
  const control = field(store, "cv.folds", {
    input: buttonsInput,
    label: () => "Method",
    choices: () => METHODS,
    value: ({ cv }) => (cv.folds in METHODS ? cv.folds : "folds"),
    changes: (value) => ({ "cv.folds": value === "folds" ? undefined : value }),
  });
  control.element.dataset.path = "cv.method";
  return control;
}

/** The first message about a block that none of the controls on show has taken. @param {Store} store @param {string} block @returns {Control} */
function problems(store, block) {
  const element = html("div", { role: "alert" });
  /** @param {Problem} problem */
  const isLeft = (problem) => {
    const path = pathOf(problem);
    return (
      path.split(".")[0] === block &&
      !document.querySelector(`[data-path="${CSS.escape(path)}"]:not([hidden])`)
    );
  };
  function update() {
    const message = store.problems().find(isLeft)?.msg;
    rebuild(element, message, () => [message && html("p", { class: "problem" }, message)]);
  }
  return { element, update };
}

/** @type {Record<string, (store: Store) => Control>} */
const OTHERS = {
  generator: generatorPicker,
  "new-sample": (store) => reseed(store, "New sample", "data.seed"),
  reshuffle: (store) => reseed(store, "Reshuffle", "cv.seed"),
  method,
  "data-problems": (store) => problems(store, "data"),
  "model-problems": (store) => problems(store, "model"),
};

/**
 * Put a control at the end of an element. It hides itself while it has no meaning.
 * @param {HTMLElement} parent
 * @param {Store} store
 * @param {string} name
 * @returns {() => void} Removes it.
 */
export function mountControl(parent, store, name) {
  const { element, update } = OTHERS[name]?.(store) ?? field(store, name, VARIATIONS[name]);
  parent.append(element);
  const unsubscribe = store.subscribe((state) => {
    const hidden = !isOffered(name, state, store.facts);
    if (element.hidden !== hidden) element.hidden = hidden;
    if (!hidden) update();
  });
  return () => {
    unsubscribe();
    element.remove();
  };
}

/** Fill each element that lists names in `data-controls`. @param {ParentNode} root @param {Store} store */
export function mountControls(root, store) {
  for (const parent of root.querySelectorAll("[data-controls]")) {
    if (!(parent instanceof HTMLElement)) continue;
    for (const name of parent.dataset.controls?.trim().split(/\s+/) ?? [])
      mountControl(parent, store, name);
  }
}
