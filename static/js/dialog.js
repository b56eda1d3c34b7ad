/** Modal dialogs. */

import { html, iconButton, uniqueId } from "./dom.js";

/** @typedef {import("./dom.js").Child} Child */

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
