/** The states that a step can be in, and the requests that its charts make in them. */

import { FIGURES } from "../figures/index.js";
import { changed, read } from "../state/paths.js";
import { BLANK } from "../state/store.js";

/** @typedef {[string, unknown][]} Settings Values by path, to be set in this order. */

/**
 * A step as the server describes it.
 * @typedef {object} StepScript
 * @property {Settings} settings
 * @property {Record<string, Settings>} cases
 * @property {Record<string, {figure: string, settings: Settings}>} charts
 * @property {string[]} controls
 * @property {string[]} seeds The paths of the seeds that the student can change.
 */

/** @param {State} state @param {Settings} settings */
export const withSettings = (state, settings) => changed(state, Object.fromEntries(settings));

/**
 * The step as it opens, or in one of its cases.
 * @param {StepScript} step
 * @param {string | null} name
 * @param {State} [current] Its seeds are kept, so that all cases meet the same sample.
 */
export function stateOf(step, name = null, current) {
  const state = withSettings(withSettings(BLANK, step.settings), name ? step.cases[name] : []);
  /** @type {Settings} */
  const seeds = current ? step.seeds.map((path) => [path, read(current, path)]) : [];
  return withSettings(state, seeds);
}

/**
 * The request behind one of a chart's answers. Those called "fits 1", "fits 2", … are the list "fits".
 * @param {StepScript} step @param {State} state @param {string} chart @param {string} answer
 * @returns {Ask | Ask[]}
 */
export function requestOf(step, state, chart, answer) {
  const { figure, settings } = step.charts[chart];
  const asks = FIGURES[figure].needs(withSettings(state, settings));
  const listed = Object.keys(asks).filter((name) => name.startsWith(`${answer} `));
  return asks[answer] ?? listed.flatMap((name) => asks[name] ?? []);
}
