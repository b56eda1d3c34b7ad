/** Which columns of a table are the target and the features, and how one choice moves the others. */

/** @typedef {import("./tables.js").TableInfo} TableInfo */
/** @typedef {Schemas["ColumnSummary"]} Column */
/** @typedef {{target: string | null, features: string[], task: FitResult["task"], positive?: string}} Selection */

/** Past this many, the usual features are left for the server to fill in, to keep links short. */
const MOST_SPELLED_OUT = 12;

/** @param {Column} column */
export const canBeFeature = ({ type, problem }) => type !== "label" && !problem;

/** @param {Column} column */
export const canBeTarget = (column) => canBeFeature(column) && column.type !== "date";

/** @param {TableInfo} table @param {string | null} name */
export const columnOf = (table, name) => table.columns.find((column) => column.name === name);

/** What the API takes when `features` is left out. @param {TableInfo} table @param {string | null} target */
function usualFeatures({ columns, rows }, target) {
  return columns
    .filter((column) => column.name !== target && canBeFeature(column))
    .filter((column) => 2 * column.missing <= rows)
    .map((column) => column.name);
}

/** @param {TableInfo} table @param {Selection} selection */
function hasUsualFeatures(table, { target, features }) {
  return JSON.stringify(features) === JSON.stringify(usualFeatures(table, target));
}

/** The features in the table's order, without any that cannot be one. @param {TableInfo} table @param {Selection} selection @param {string[]} names @returns {Selection} */
export function withFeatures(table, selection, names) {
  const wanted = new Set(names);
  const features = table.columns
    .filter((column) => wanted.has(column.name) && canBeFeature(column))
    .map((column) => column.name)
    .filter((name) => name !== selection.target);
  return { ...selection, features };
}

/** @param {TableInfo} table @param {Selection} selection @param {string} name @param {boolean} wanted */
export function withFeature(table, selection, name, wanted) {
  const others = selection.features.filter((feature) => feature !== name);
  return withFeatures(table, selection, wanted ? [...others, name] : others);
}

/** A target of more than two values needs one of them singled out. @param {TableInfo} table @param {Selection} selection @param {Selection["task"]} task @returns {Selection} */
export function withTask(table, selection, task) {
  const j = table.columns.findIndex((column) => column.name === selection.target);
  const { levels, type } = table.columns[j] ?? {};
  if (task === "regression" && type !== "category")
    return { ...selection, task, positive: undefined };
  const first = levels?.[0] ?? table.preview.find((row) => row[j] != null)?.[j];
  const positive = levels?.length === 2 || first == null ? undefined : String(first);
  return { ...selection, task, positive: selection.positive ?? positive };
}

/** @param {TableInfo} table @param {Selection} selection @param {string} target @returns {Selection} */
export function withTarget(table, selection, target) {
  const kept = selection.features.filter((name) => name !== target);
  const names = hasUsualFeatures(table, selection)
    ? usualFeatures(table, target)
    : kept.length
      ? kept
      : [selection.target ?? ""];
  const next = withFeatures(table, { ...selection, target, positive: undefined }, names);
  return withTask(table, next, columnOf(table, target)?.levels ? "classification" : "regression");
}

/** @param {TableInfo} table @param {Schemas["Suggestion"]} suggestion */
export const suggested = (table, suggestion = table.suggested) =>
  withTask(table, suggestion, suggestion.task);

/** As much of a selection as still holds after the file was read another way. @param {TableInfo} before @param {TableInfo} table @param {Selection} selection */
export function carriedOver(before, table, selection) {
  const [old, target] = [columnOf(before, selection.target), columnOf(table, selection.target)];
  const isUntouched = JSON.stringify(selection) === JSON.stringify(suggested(before));
  if (isUntouched || !target || !canBeTarget(target)) return suggested(table);
  const names = hasUsualFeatures(before, selection)
    ? usualFeatures(table, target.name)
    : selection.features;
  const next = withFeatures(table, selection, names);
  return old?.type === target.type ? next : withTarget(table, next, target.name);
}

/** The selection that a `data` block means. @param {TableInfo} table @param {Block} data @returns {Selection} */
export function selectionOf(table, data) {
  const target = data.target ?? table.suggested.target;
  const isClass = columnOf(table, target)?.type === "category" || data.positive != null;
  return {
    target,
    features: Array.isArray(data.features) ? data.features : usualFeatures(table, target),
    task: data.task ?? (isClass ? "classification" : "regression"),
    positive: data.positive?.toString(),
  };
}

/** The `data` block of a selection. @param {TableInfo} table @param {Selection} selection @returns {Block} */
export function dataOf(table, selection) {
  const { target, features, task, positive } = selection;
  const isImplied = features.length > MOST_SPELLED_OUT && hasUsualFeatures(table, selection);
  return {
    source: "table",
    id: table.id,
    target,
    ...(!isImplied && { features }),
    task,
    ...(positive != null && { positive }),
  };
}

/** What is still to be chosen before a fit, or "". @param {Selection} selection */
export function lacking({ target, features }) {
  if (target == null) return "Choose a target: a column of numbers or classes.";
  return features.length ? "" : "Choose at least one feature.";
}
