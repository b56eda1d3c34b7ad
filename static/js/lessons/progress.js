/** What the student has answered and read, kept in this browser only. */

import { isBlock } from "../state/paths.js";

const KEY = "fitscope.lessons";

/** @typedef {{choice?: number, explained?: boolean}} StepProgress */

/** Stands in where a browser refuses storage, as it may inside a frame. @type {Block} */
let unsaved = {};

/** @returns {Block} By lesson, then step. */
function everything() {
  try {
    const saved = JSON.parse(localStorage.getItem(KEY) ?? "null");
    return isBlock(saved) ? saved : unsaved;
  } catch {
    return unsaved;
  }
}

/** @param {Block} progress */
function save(progress) {
  try {
    localStorage.setItem(KEY, JSON.stringify(progress));
  } catch {
    unsaved = progress;
  }
}

/** @param {string} lesson @param {number} step From 1. @returns {StepProgress} */
export const progressOf = (lesson, step) => everything()[lesson]?.[step] ?? {};

/** @param {string} lesson @param {number} step @param {StepProgress} news */
export function remember(lesson, step, news) {
  const all = everything();
  save({ ...all, [lesson]: { ...all[lesson], [step]: { ...progressOf(lesson, step), ...news } } });
}

export const hasProgress = () => Object.keys(everything()).length > 0;
export const forgetProgress = () => save({});
