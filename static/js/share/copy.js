/** Getting things out of the page: to the clipboard, or as a file. */

import { button, html, setText } from "../dom.js";

const THANKS_MS = 2000;
const DOWNLOAD_MS = 60_000;

/** @param {HTMLElement} source A box, or any element with text. */
async function copy(source) {
  const isBox = source instanceof HTMLInputElement || source instanceof HTMLTextAreaElement;
  try {
    await navigator.clipboard.writeText(isBox ? source.value : (source.textContent ?? ""));
    return true;
  } catch {
    // A page served over plain http, as in a classroom, has no navigator.clipboard.
    if (isBox) source.select();
    else getSelection()?.selectAllChildren(source);
    return document.execCommand("copy");
  }
}

/** @param {string} label @param {HTMLElement} source @param {string} [look] */
export function copyButton(label, source, look = "") {
  const text = html("span", { "aria-live": "polite" }, label);
  async function onclick() {
    setText(text, (await copy(source)) ? "Copied" : "Press Ctrl+C");
    setTimeout(() => setText(text, label), THANKS_MS);
  }
  return button(text, onclick, { symbol: "copy", look: `copy ${look}` });
}

/** @param {string} name @param {string | Blob} content A data: URL, or the file's bytes. */
export function download(name, content) {
  const href = typeof content === "string" ? content : URL.createObjectURL(content);
  html("a", { href, download: name }).click();
  if (href !== content) setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}
