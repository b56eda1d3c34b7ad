/** What the server offers, and each setting's default, bounds, label and help. */

import { find } from "../dom.js";

/** @type {Catalog} */
export const catalog = JSON.parse(find("#catalog").textContent ?? "");

/**
 * A setting's JSON schema, with the first branch of a union folded in.
 * @typedef {object} Setting
 * @property {string} title
 * @property {string} description
 * @property {any} default
 * @property {string} type
 * @property {number} [minimum]
 * @property {number} [maximum]
 * @property {Record<string, any>} [items]
 * @property {Record<string, string>} [choices]
 * @property {{min: number, max: number, step: number | "log"}} [slider]
 */

/** @param {string} path Such as "model.descent.epochs". @returns {Setting} */
export function setting(path) {
  const cut = path.lastIndexOf(".");
  /** @type {any} */
  const schema = catalog.settings[path.slice(0, cut)]?.[path.slice(cut + 1)];
  if (!schema) throw new Error(`There is no setting ${path}.`);
  const whole = { ...schema.anyOf?.[0], ...schema };
  // A schema's keys are sorted by name. `enum` has the order in which choices were declared.
  const choices =
    whole.choices &&
    Object.fromEntries(whole.enum.map((/** @type {string} */ name) => [name, whole.choices[name]]));
  return { ...whole, choices };
}

/** @param {Block} model */
export function kindOf(model) {
  const name = model.kind ?? setting("model.kind").default;
  return catalog.kinds.find((kind) => kind.name === name) ?? catalog.kinds[0];
}

/** The data's generator: undefined for a typed formula, and for given rows. @param {Block} data */
export function generatorOf(data) {
  if (!isGenerated(data)) return undefined;
  const name = data.function ?? setting("data.function").default;
  return catalog.generators.find((generator) => generator.name === name);
}

/** @param {Block} data */
export const isGenerated = (data) => (data.source ?? "generated") === "generated";

/** @param {Block} model @param {string} name */
export const takes = (model, name) => kindOf(model).settings.includes(name);

/** @param {Block} model */
export const isPenalised = (model) =>
  takes(model, "penalty") && (model.penalty ?? "none") !== "none";

/** @param {Block} model */
export const descends = (model) =>
  model.kind === "network" || (takes(model, "descent") && !!model.descent);

/** @param {string} penalty */
export const penaltyName = (penalty) => setting("model.penalty").choices?.[penalty] ?? penalty;
