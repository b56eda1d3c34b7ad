/** Modal dialogs, and the buttons that fill them. */

import { html, icon, iconButton, uniqueId } from "./dom.js";

/** @typedef {import("./dom.js").Child} Child */

/**
 * @param {Child} label
 * @param {() => unknown} onclick
 * @param {{symbol?: string, look?: string, title?: string}} style
 */
export function button(label, onclick, { symbol, look, title } = {}) {
  const attributes = { type: "button", class: look, title, onclick };
  return html("button", attributes, symbol && icon(symbol), label);
}

/** A closed dialog at the end of the page. @param {string} id @param {string} title @param {Child[]} content */
export function createDialog(id, title, ...content) {
  const heading = html("h2", { id: uniqueId() }, title);
  const close = iconButton("close", "Close", () => dialog.close());
  const dialog = html(
    "dialog",
    { id, class: "sheet", "aria-labelledby": heading.id },
    html("header", {}, heading, close),
    ...content,
  );
  document.body.append(dialog);
  return dialog;
}

/** Whether keys and pasted text belong to the element that has the focus. @param {Event} event */
export const isTyping = ({ target }) =>
  target instanceof Element && target.matches("textarea, input[type=text], input[type=search]");

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
