/** A table's first rows, under each column's name, role, type and count of missing values. */

import { html, rebuild, setText } from "../dom.js";
import { counted } from "../format.js";
import { showChoices } from "./chooser.js";
import { matching, searchBox } from "./features.js";
import { canBeFeature, withFeature } from "./selection.js";

/** @typedef {import("./tables.js").TableInfo} TableInfo */
/** @typedef {import("./selection.js").Selection} Selection */

const MOST_COLUMNS = 40;
const FEWEST_TO_SEARCH = 9;

/** @param {(selection: Selection) => void} choose */
export function createRows(choose) {
  /** @type {{table: TableInfo, selection: Selection, reread?: import("./reading.js").Reread}} */
  let now;
  const search = searchBox(draw);
  const extent = html("p");
  const grid = html("div", { class: "rows", tabindex: 0, role: "group" });
  grid.ariaLabel = "The first rows";

  /** @param {import("./selection.js").Column} column */
  function typeOf({ name, type }) {
    const { table, reread } = now;
    if (!reread) return html("span", { class: "type" }, type);
    const onchange = () => reread("types", menu.value, name);
    const menu = html("select", { "aria-label": `Type of ${name}`, onchange });
    showChoices(menu, table.choices.types, type);
    return menu;
  }

  /** @param {import("./selection.js").Column} column */
  function head(column) {
    const { name, missing, problem } = column;
    const box = html("input", {
      type: "checkbox",
      value: name,
      disabled: !canBeFeature(column),
      "aria-label": `Use ${name} as a feature`,
      onchange: () => choose(withFeature(now.table, now.selection, name, box.checked)),
    });
    const role = name === now.selection.target ? html("span", { class: "badge" }, "Target") : box;
    const gaps = problem ? "see the question" : `${missing.toLocaleString("en")} missing`;
    return html(
      "th",
      { scope: "col" },
      html("label", { title: name }, role, html("b", {}, name)),
      typeOf(column),
      html("small", { class: problem || missing ? "gaps" : null }, gaps),
    );
  }

  /** @param {Cell} value */
  const cell = (value) =>
    value == null
      ? html("td", { class: "missing" }, "missing")
      : html("td", {}, typeof value === "number" ? String(value).replace(/^-/, "−") : value);

  function draw() {
    const { table, selection, reread } = now;
    const found = matching(table, search.value);
    const shown = found.slice(0, MOST_COLUMNS);
    const places = shown.map((column) => table.columns.indexOf(column));
    rebuild(grid, [table.id, places, selection.target, !reread], () => {
      const lines = table.preview.map((row) => html("tr", {}, ...places.map((j) => cell(row[j]))));
      const heads = html("thead", {}, html("tr", {}, ...shown.map(head)));
      return [shown.length > 0 && html("table", {}, heads, html("tbody", {}, ...lines))];
    });
    for (const box of grid.querySelectorAll("input"))
      box.checked = selection.features.includes(box.value);
    // A type that was refused goes back to what the column has.
    for (const [k, menu] of grid.querySelectorAll("select").entries()) menu.value = shown[k].type;

    const [rows, columns] = [table.preview.length, table.columns.length];
    const part = [
      rows < table.rows && `the first ${rows} rows`,
      shown.length < columns && counted(shown.length, "column"),
    ].filter(Boolean);
    const showing = part.length ? ` Showing ${part.join(" of ")}.` : "";
    const size = `${counted(table.rows, "row")}, ${counted(columns, "column")}.`;
    const more = grid.scrollWidth > grid.clientWidth ? " Scroll sideways for more." : "";
    setText(extent, size + showing + more);
  }

  return {
    element: html("div", {}, html("div", { class: "row extent" }, extent, search), grid),
    /** @param {typeof now} next */
    show(next) {
      if (next.table.title !== now?.table.title) search.value = "";
      now = next;
      search.hidden = !search.value && now.table.columns.length < FEWEST_TO_SEARCH;
      draw();
    },
  };
}
