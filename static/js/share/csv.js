/** A table as CSV that a spreadsheet opens without running anything. */

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
/**
 * Where a formula could begin: at the start of the text, or after a sign at which a spreadsheet
 * set to another delimiter would cut it.
 */
const FORMULA = /(^|[;,\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g;

/** A leading apostrophe makes a spreadsheet take the rest as text. @param {Cell} cell */
function field(cell) {
  if (typeof cell !== "string") return String(cell ?? "");
  if (NUMBER.test(cell)) return cell;
  return `"${cell.replace(FORMULA, "$1'").replaceAll('"', '""')}"`;
}

/** The byte order mark tells Excel that the text is UTF-8. @param {Table} table */
export function csv({ columns, rows }) {
  return `\uFEFF${[columns, ...rows].map((row) => `${row.map(field).join(",")}\r\n`).join("")}`;
}
