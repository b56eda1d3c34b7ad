/** The ways in which a file arrives: picked, dropped anywhere on the page, or pasted. */

import { createDialog } from "../dialog.js";
import { button, html, icon, isTyping } from "../dom.js";

/** @param {string} text */
const pasted = (text) => new File([text], "Pasted cells", { type: "text/plain" });

/** @param {(file: File) => void} take @param {() => boolean} isWelcome */
function acceptDrops(take, isWelcome) {
  const veil = html(
    "div",
    { id: "drop-veil", popover: "manual" },
    html("p", {}, icon("upload"), "Drop the file to preview it"),
  );
  document.body.append(veil);
  /** @param {DragEvent} event */
  const hasFiles = (event) => !!event.dataTransfer?.types.includes("Files");
  // Each element that the file crosses reports its own entering and leaving.
  let depth = 0;
  /** @param {number} next */
  const setDepth = (next) => veil.togglePopover((depth = Math.max(next, 0)) > 0 && isWelcome());
  addEventListener("dragenter", (event) => hasFiles(event) && setDepth(depth + 1));
  addEventListener("dragleave", () => setDepth(depth - 1));
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    setDepth(0);
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    if (isWelcome()) take(file);
  });
}

/** @param {(file: File) => void} take @param {() => boolean} isWelcome */
function acceptPastes(take, isWelcome) {
  addEventListener("paste", (event) => {
    if (isTyping(event) || !isWelcome() || document.querySelector("dialog[open]")) return;
    // A spreadsheet also offers a picture of the cells, so text comes first.
    const text = event.clipboardData?.getData("text/plain") ?? "";
    const file = /[\r\n]/.test(text.trim()) ? pasted(text) : event.clipboardData?.files[0];
    if (!file || file.type.startsWith("image/")) return;
    event.preventDefault();
    take(file);
  });
}

/** A box to paste into, since a phone has no keys for it. @param {(file: File) => void} take */
function pasteDialog(take) {
  const box = html("textarea", {
    rows: 10,
    wrap: "off",
    spellcheck: "false",
    autofocus: true,
    "aria-label": "Cells",
    oninput: () => (next.disabled = !box.value.trim()),
  });
  function submit() {
    dialog.close();
    take(pasted(box.value));
  }
  const next = button("Preview", submit, { look: "primary" });
  const hint = html("p", {}, "Copy cells in a spreadsheet, with their names, and paste them here.");
  const dialog = createDialog("paste", "Paste cells", hint, box, html("footer", {}, next));
  return () => {
    [box.value, next.disabled] = ["", true];
    dialog.showModal();
  };
}

/**
 * @param {(file: File) => void} take
 * @param {() => boolean} isWelcome Whether the page takes files at the moment.
 * @returns The buttons that pick a file and paste cells.
 */
export function createIntake(take, isWelcome) {
  acceptDrops(take, isWelcome);
  acceptPastes(take, isWelcome);
  const picker = html("input", {
    type: "file",
    hidden: true,
    onchange() {
      const file = picker.files?.[0];
      // Emptied, so that the same file can be picked again after it was corrected.
      picker.value = "";
      if (file) take(file);
    },
  });
  return html(
    "div",
    { class: "row intake" },
    picker,
    button("Choose a file", () => picker.click(), { symbol: "upload" }),
    button("Paste cells", pasteDialog(take), { symbol: "copy" }),
  );
}
