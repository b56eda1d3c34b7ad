/** A button that opens a searchable list of a table's columns, to tick the features. */

import { button, html, icon, rebuild, setText, uniqueId } from "../dom.js";
import { canBeFeature, withFeature, withFeatures } from "./selection.js";

/** @typedef {import("./tables.js").TableInfo} TableInfo */
/** @typedef {import("./selection.js").Selection} Selection */

const MOST_LISTED = 300;
const EDGE = 8;

/** The columns whose names hold the text. @param {TableInfo} table @param {string} text */
export const matching = (table, text) =>
  table.columns.filter(({ name }) => name.toLowerCase().includes(text.trim().toLowerCase()));

/** @param {() => void} oninput */
export const searchBox = (oninput) =>
  html("input", {
    type: "text",
    placeholder: "Find a column",
    "aria-label": "Find a column",
    autocomplete: "off",
    oninput,
  });

/** Put a popover under its button, or as near as the window allows. @param {HTMLElement} popover @param {HTMLElement} opener */
function place(popover, opener) {
  const { left, bottom, top } = opener.getBoundingClientRect();
  const isBelow = innerHeight - bottom > top;
  Object.assign(popover.style, {
    left: `clamp(${EDGE}px, ${left}px, 100vw - var(--width) - ${EDGE}px)`,
    top: isBelow ? `${bottom + 4}px` : "auto",
    bottom: isBelow ? "auto" : `${innerHeight - top + 4}px`,
    maxHeight: `min(26rem, ${(isBelow ? innerHeight - bottom : top) - 2 * EDGE}px)`,
  });
}

/** @param {(selection: Selection) => void} choose */
export function featuresInput(choose) {
  /** @type {TableInfo} */
  let table;
  /** @type {Selection} */
  let selection;

  const search = searchBox(showList);
  const found = () => matching(table, search.value).map(({ name }) => name);
  /** @param {string[]} names */
  const take = (names) => choose(withFeatures(table, selection, names));
  const all = button("All", () => take([...selection.features, ...found()]));
  const none = button("None", () => {
    const dropped = new Set(found());
    take(selection.features.filter((name) => !dropped.has(name)));
  });
  const list = html("ul");
  const count = html("p", { class: "caption", role: "status" });
  const popover = html(
    "div",
    { id: uniqueId(), class: "features", popover: true, role: "dialog", "aria-label": "Features" },
    html("div", { class: "row" }, search, all, none),
    list,
    count,
  );
  const summary = html("span", { id: uniqueId() });
  const opener = html(
    "button",
    { type: "button", class: "opener", popovertarget: popover.id },
    summary,
    icon("down"),
  );
  popover.addEventListener("beforetoggle", (event) => {
    if (event.newState !== "open") return;
    place(popover, opener);
    showList();
  });

  /** @param {import("./selection.js").Column} column */
  function item(column) {
    const { name, type, missing, problem } = column;
    const onchange = () => choose(withFeature(table, selection, name, box.checked));
    const disabled = !canBeFeature(column);
    const box = html("input", { type: "checkbox", value: name, disabled, onchange });
    const about = problem ? "unread" : missing ? `${type}, ${missing} missing` : type;
    const only = button("only", () => take([name]), { look: "link" });
    only.ariaLabel = `Only ${name}`;
    return html(
      "li",
      {},
      html("label", { title: problem ?? name }, box, html("span", {}, name)),
      html("small", {}, about),
      !disabled && only,
    );
  }

  function showList() {
    const columns = matching(table, search.value).filter(({ name }) => name !== selection.target);
    const listed = columns.slice(0, MOST_LISTED);
    rebuild(list, [table.id, listed.map(({ name }) => name)], () => listed.map(item));
    const chosen = new Set(selection.features);
    for (const box of list.querySelectorAll("input")) box.checked = chosen.has(box.value);
    const cut = `Showing ${listed.length} of ${columns.length}: search for the others.`;
    const rest = !columns.length ? "No column matches." : listed.length < columns.length ? cut : "";
    setText(count, `${chosen.size} chosen. ${rest}`);
  }

  return {
    opener,
    summary,
    popover,
    /** @param {TableInfo} nextTable @param {Selection} next */
    show(nextTable, next) {
      if (nextTable !== table) search.value = "";
      [table, selection] = [nextTable, next];
      const { features } = selection;
      const names = features.join(", ");
      const many = `${features.length} of ${table.columns.length - 1} columns`;
      setText(summary, features.length > 1 && names.length > 24 ? many : names || "None");
      if (popover.matches(":popover-open")) showList();
    },
  };
}
