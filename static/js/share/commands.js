/** A request as a curl command, and as Python with httpx. */

import { address } from "../state/api.js";

const WIDTH = 88;
const PYTHON_WORDS = { true: "True", false: "False", null: "None" };
/** Characters that a terminal or an editor would act on, or not show. */
const UNSEEN = /[\u007f-\u009f\u200b-\u200f\u2028-\u202e\u2066-\u2069\ufeff]/g;

/** A string as JSON and Python both read it. @param {string} text */
const quoted = (text) =>
  JSON.stringify(text).replace(
    UNSEEN,
    (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

/** As many items to a line as fit. @param {string[]} items @param {number} width */
function filled(items, width) {
  /** @type {string[]} */
  const lines = [];
  for (const item of items) {
    const line = lines.at(-1);
    if (line && line.length + item.length + 3 <= width) lines[lines.length - 1] += `, ${item}`;
    else lines.push(item);
  }
  return lines;
}

/**
 * JSON, laid out for reading. With Python's words for true, false and null, it is Python.
 * @param {unknown} value
 * @param {Record<string, string>} words
 * @returns {string}
 */
function literal(value, words, indent = "") {
  if (typeof value === "string") return quoted(value);
  if (typeof value !== "object" || value === null) return words[String(value)] ?? String(value);
  const [inner, isList] = [`${indent}    `, Array.isArray(value)];
  const items = Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) => (isList ? "" : `${quoted(key)}: `) + literal(item, words, inner));
  const [open, close] = isList ? "[]" : "{}";
  const line = open + items.join(", ") + close;
  if (indent && line.length + indent.length + 10 <= WIDTH) return line;
  const lines = isList ? filled(items, WIDTH - inner.length) : items;
  return `${open}\n${inner}${lines.join(`,\n${inner}`)}\n${indent}${close}`;
}

/** The shell changes nothing in a quoted here-document, and sets no limit to its size. @param {Ask} request */
export function curl({ endpoint, body }) {
  const url = `'${address(endpoint).replaceAll("'", "%27")}'`;
  return [
    `curl -sS ${url} \\`,
    "    -H 'Content-Type: application/json' --data-binary @- <<'JSON'",
    literal(body, {}),
    "JSON\n",
  ].join("\n");
}

/** @param {Ask} request */
export function httpx({ endpoint, body }) {
  return [
    "import httpx\n",
    `request = ${literal(body, PYTHON_WORDS)}`,
    `response = httpx.post(${quoted(address(endpoint))}, json=request, timeout=120)`,
    "print(response.text)",
    "response.raise_for_status()\n",
  ].join("\n");
}
