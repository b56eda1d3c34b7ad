/** The control of one setting: its label, its input, and the message when it is at fault. */

import { html, setText, uniqueId } from "../dom.js";
import { setting } from "../state/catalog.js";
import { read } from "../state/paths.js";
import { inputFor } from "./inputs.js";

/**
 * How a control departs from its setting's schema.
 * @typedef {object} Variation
 * @property {(set: import("./inputs.js").Setter) => import("./inputs.js").Input} [input]
 * @property {(state: State, facts: Facts) => string} [label]
 * @property {(state: State, facts: Facts) => unknown} [value]
 * @property {(state: State, facts: Facts) => Record<string, string>} [choices]
 * @property {(value: any, state: State, facts: Facts) => Changes} [changes]
 * @property {(state: State) => boolean} [fixed] Whether it shows a value that cannot be changed.
 * @property {string} [placeholder] Shown when there is no value.
 */

/** The setting that a problem blames, such as "model.degree". @param {Problem} problem */
export function pathOf({ loc }) {
  const path = loc.filter((step) => typeof step === "string" && step !== "body").join(".");
  return { folds: "cv.folds", resamples: "biasvar.resamples", aim: "biasvar.aim" }[path] ?? path;
}

/** @param {Store} store @param {string} path @param {Variation} variation @returns {Control} */
export function field(store, path, variation = {}) {
  const schema = setting(path);
  /** What the input was last told to show. */
  let shown = "";
  /** @param {unknown} value */
  function set(value) {
    shown = "";
    store.set(variation.changes?.(value, store.get(), store.facts) ?? { [path]: value });
  }
  const input = variation.input?.(set) ?? inputFor(schema, store, set);
  const id = (input.labelled.id = uniqueId());
  const isGroup = input.labelled.role === "radiogroup";
  const label = html(isGroup ? "span" : "label", {
    class: "label",
    id: `${id}-label`,
    for: !isGroup && id,
  });
  const help = html("p", { class: "help", id: `${id}-help` }, schema.description);
  const message = html("p", { class: "problem", id: `${id}-problem`, role: "alert" });
  if (isGroup) input.labelled.setAttribute("aria-labelledby", label.id);
  input.labelled.setAttribute("aria-describedby", `${message.id} ${help.id}`);
  const element = html(
    "div",
    { class: "field", "data-path": path },
    label,
    ...input.elements,
    help,
    message,
  );

  function update() {
    const [state, facts] = [store.get(), store.facts];
    const value = variation.value
      ? variation.value(state, facts)
      : (read(state, path) ?? schema.default ?? read({ model: facts.model }, path));
    const title = variation.label?.(state, facts) ?? schema.title;
    const choices = variation.choices?.(state, facts) ?? schema.choices ?? {};
    const [span, isFixed] = [facts.spans?.[path], variation.fixed?.(state) ?? false];
    const problem = store.problems().find((found) => pathOf(found) === path)?.msg ?? "";
    const key = JSON.stringify([value, title, choices, span, isFixed, problem, store.dragging]);
    if (key === shown) return;
    shown = key;

    setText(label, title);
    input.show(value, variation.placeholder ?? "auto", choices, { label: title, span });
    input.labelled.toggleAttribute("disabled", isFixed);
    element.classList.toggle("unset", value == null);
    if (problem && problem !== message.textContent)
      element.closest("details")?.setAttribute("open", "");
    setText(message, problem);
    for (const part of input.elements) part.ariaInvalid = problem ? "true" : null;
  }
  return { element, update };
}
