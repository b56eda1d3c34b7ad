/** A table of numbers. */

import { html } from "../dom.js";
import { number } from "../format.js";

const MOST_ROWS = 500;
const MOST_COLUMNS = 60;

/** @param {Table} table @param {string} caption */
export function tableElement({ columns, rows }, caption) {
  const cuts = [
    rows.length > MOST_ROWS && `the first ${MOST_ROWS} of ${rows.length} rows`,
    columns.length > MOST_COLUMNS && `the first ${MOST_COLUMNS} of ${columns.length} columns`,
  ].filter(Boolean);
  /** @param {number} j */
  const align = (j) => (typeof rows[0]?.[j] === "string" ? "words" : null);
  /** @param {Cell} cell @param {number} j */
  const td = (cell, j) =>
    html("td", { class: align(j) }, typeof cell === "string" ? cell : number(cell, 6));
  const heads = columns
    .slice(0, MOST_COLUMNS)
    .map((name, j) => html("th", { scope: "col", class: align(j) }, name));
  const lines = rows
    .slice(0, MOST_ROWS)
    .map((row) => html("tr", {}, ...row.slice(0, MOST_COLUMNS).map(td)));
  return html(
    "table",
    {},
    html(
      "caption",
      { class: cuts.length ? null : "unseen" },
      cuts.length ? `${caption}: ${cuts.join(" and ")}` : caption,
    ),
    html("thead", {}, html("tr", {}, ...heads)),
    html("tbody", {}, ...lines),
  );
}
