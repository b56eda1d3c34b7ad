/**
 * The state as a link: #data.function=sine&model.degree=3. It stands after the #, so it is never
 * sent to the server and has room for drawn points.
 */

import { address } from "./api.js";
import { changed, flattened, isBlock } from "./paths.js";
import { BLANK } from "./store.js";

const WRITE_DELAY_MS = 200;

/** A value is JSON, or else plain text. @param {string} text */
function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** @param {string} text */
const escaped = (text) =>
  encodeURIComponent(text.toWellFormed()).replace(/%2C/g, ",").replace(/%3A/g, ":");

/** @param {State} state */
function encode(state) {
  return Object.entries(flattened(state))
    .filter(([path]) => path.includes("."))
    .map(([path, value]) => {
      const plain = typeof value === "string" && parsed(value) === value;
      return `${escaped(path)}=${escaped(plain ? value : JSON.stringify(value))}`;
    })
    .join("&");
}

/**
 * @param {string} fragment
 * @param {State} opening The whole state for a link that says no more than how to show things.
 * @returns {State}
 */
export function decode(fragment, opening) {
  const entries = [
    ...new URLSearchParams(fragment.replace(/^#/, "").replaceAll("+", "%2B")),
  ].filter(([path]) => path.includes(".") && Object.hasOwn(BLANK, path.split(".")[0]));
  const base = entries.every(([path]) => path.startsWith("view.")) ? opening : BLANK;
  const state = changed(
    base,
    Object.fromEntries(entries.map(([path, text]) => [path, parsed(text)])),
  );
  return isBlock(state.view.pin) ? state : changed(state, { "view.pin": undefined });
}

/** The address of the lab in this state. @param {State} state */
export const linkTo = (state) => `${address("")}#${encode(state)}`;

/** Keep the address bar and the store equal, without adding to the history. @param {Store} store @param {State} opening */
export function keepInAddress(store, opening) {
  let timer = 0;
  /** @type {State | undefined} */
  let written;
  store.subscribe((state) => {
    if (state === written) return;
    clearTimeout(timer);
    // A new address costs the browser several milliseconds, which a drag cannot spare.
    if (store.dragging) return;
    written = state;
    // Browsers refuse to rewrite the address many times a second.
    timer = setTimeout(() => history.replaceState(null, "", `#${encode(state)}`), WRITE_DELAY_MS);
  });
  addEventListener("hashchange", () => store.replace(decode(location.hash, opening)));
}
