/** Having the server read a file, and the controls that say how. */

import { button, html } from "../dom.js";
import { send, upload } from "../state/api.js";
import { catalog } from "../state/catalog.js";
import { showChoices } from "./chooser.js";
import { remember } from "./tables.js";

/** @typedef {import("./tables.js").TableInfo} TableInfo */
/** @typedef {{file: File, options: Block}} Source The options are only those that the student chose. */
/** @typedef {(option: string, value: string, column?: string | null) => void} Reread */

const OPTIONS = ["sheet", "header_row", "delimiter", "decimal", "date_order", "row_names"];
/** The options that lose their meaning when another changes. @type {Record<string, string[]>} */
const OUTDATED = {
  sheet: ["header_row", "row_names", "types"],
  header_row: ["row_names", "types"],
  delimiter: ["row_names", "types"],
  row_names: ["types"],
};

/** Each option's label and help. @type {Record<string, {title: string, description: string}> | undefined} */
let schemas;

async function loadLabels() {
  if (schemas) return;
  const { paths } = await (await send("openapi.json")).json();
  schemas = paths["/datasets"].post.requestBody.content["multipart/form-data"].schema.properties;
}

export const largestFile = `${catalog.limits.file_bytes / 2 ** 20} MB`;

/** @param {Source} source @param {(share: number) => void} onProgress @param {AbortSignal} signal */
export async function read({ file, options }, onProgress, signal) {
  if (file.size > catalog.limits.file_bytes) {
    const size = Math.ceil((10 * file.size) / 2 ** 20) / 10;
    throw new Error(
      `This file has ${size} MB, and the most is ${largestFile}. Upload fewer rows or columns.`,
    );
  }
  await loadLabels();
  signal.throwIfAborted();
  const form = new FormData();
  for (const [name, value] of Object.entries(options))
    form.append(name, name === "types" ? JSON.stringify(value) : value);
  form.append("file", file);
  return remember(await upload("datasets", form, onProgress, signal));
}

/** @param {Source} source @param {string} option @param {string} value @param {string | null} [column] @returns {Source} */
export function withOption({ file, options }, option, value, column) {
  const kept = Object.entries(options).filter(([name]) => !OUTDATED[option]?.includes(name));
  const chosen = option === "types" ? { ...options.types, [column ?? ""]: value } : value;
  return { file, options: { ...Object.fromEntries(kept), [option]: chosen } };
}

/** A menu for each option that matters to this file. @param {TableInfo} table @param {Reread} reread */
export function optionMenus({ choices, used }, reread) {
  return OPTIONS.filter((option) => choices[option]?.length).map((option) => {
    const menu = html("select", {
      "aria-label": schemas?.[option].title,
      onchange: () => reread(option, menu.value),
    });
    const value = /** @type {Block} */ (used)[option];
    const unset = value == null ? [{ value: "", label: "Automatic" }] : [];
    showChoices(menu, [...unset, ...choices[option]], String(value ?? ""));
    const title = schemas?.[option].description;
    return html("label", { title }, html("span", {}, menu.ariaLabel), menu);
  });
}

/** The reader's doubts. Without the file they can be read but not answered. @param {TableInfo} table @param {Reread} [reread] */
export function questionItems({ questions }, reread) {
  return questions.map(({ message, option, choices, column }) => {
    const answers = reread
      ? choices.map(({ value, label }) => button(label, () => reread(option, value, column)))
      : [];
    return html("li", {}, html("p", {}, message), html("div", { class: "row" }, ...answers));
  });
}

/** What was left out, and whatever else the reader remarked on. @param {TableInfo} table */
export function remarks({ notes, questions }) {
  const asked = new Set(questions.map(({ message }) => message));
  return notes.map(({ message }) => message).filter((message) => !asked.has(message));
}
