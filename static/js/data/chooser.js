/** The controls for a table's target, features, task and class. */

import { buttonsInput } from "../controls/inputs.js";
import { html, rebuild, uniqueId } from "../dom.js";
import { setting } from "../state/catalog.js";
import { featuresInput } from "./features.js";
import { canBeTarget, columnOf, withTarget, withTask } from "./selection.js";

/** @typedef {import("./tables.js").TableInfo} TableInfo */
/** @typedef {import("./selection.js").Selection} Selection */

/**
 * Fill a menu from a list. An object would put a column named 2024 ahead of the others.
 * @param {HTMLSelectElement} menu
 * @param {{value: string, label: string, disabled?: boolean}[]} choices
 * @param {string} chosen
 */
export function showChoices(menu, choices, chosen) {
  rebuild(menu, choices, () =>
    choices.map(({ value, label, disabled }) => html("option", { value, disabled }, label)),
  );
  menu.value = chosen;
}

/** A field that looks like the lab's others. @param {string} path @param {HTMLElement[]} inputs */
function row(path, ...inputs) {
  const { title, description } = setting(path);
  const label = html("span", { class: "label", id: uniqueId() }, title);
  for (const input of inputs) input.setAttribute("aria-labelledby", label.id);
  const help = html("p", { class: "help" }, description);
  return html("div", { class: "field" }, label, ...inputs, help);
}

/** @param {(selection: Selection) => void} choose */
export function createChooser(choose) {
  /** @type {TableInfo} */
  let table;
  /** @type {Selection} */
  let selection;

  const target = html("select", {
    onchange: () => choose(withTarget(table, selection, target.value)),
  });
  const features = featuresInput(choose);
  const task = buttonsInput((value) =>
    choose(withTask(table, selection, /** @type {Selection["task"]} */ (value))),
  );
  /** @param {string} value */
  const singleOut = (value) => choose({ ...selection, positive: value || undefined });
  const level = html("select", { onchange: () => singleOut(level.value) });
  const typed = html("input", { type: "text", onchange: () => singleOut(typed.value.trim()) });
  const positive = row("data.positive", level, typed);
  const element = html(
    "div",
    { class: "chooser" },
    row("data.target", target),
    row("data.features", features.opener),
    features.popover,
    row("data.task", task.labelled),
    positive,
  );
  const named = `${features.opener.getAttribute("aria-labelledby")} ${features.summary.id}`;
  features.opener.setAttribute("aria-labelledby", named);

  function showClass() {
    const levels = columnOf(table, selection.target)?.levels;
    positive.hidden = selection.task === "regression" && selection.positive == null;
    [level.hidden, typed.hidden] = [!levels, !!levels];
    typed.value = selection.positive ?? "";
    const isPair = levels?.length === 2;
    const choices = (levels ?? []).map((value) => ({
      value,
      label: isPair ? value : `${value} against the rest`,
    }));
    if (isPair) choices.unshift({ value: "", label: "Automatic" });
    showChoices(level, choices, selection.positive ?? "");
  }

  return {
    element,
    list: features.popover,
    /** @param {TableInfo} nextTable @param {Selection} next */
    show(nextTable, next) {
      [table, selection] = [nextTable, next];
      const targets = table.columns.map((column) => ({
        value: column.name,
        label: column.name,
        disabled: !canBeTarget(column),
      }));
      showChoices(target, targets, selection.target ?? "");
      features.show(table, selection);
      task.show(selection.task, "", setting("data.task").choices ?? {});
      showClass();
    },
  };
}
