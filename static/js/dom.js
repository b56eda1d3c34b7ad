/** Building elements. Text is only ever set as text. */

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, unknown>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function listens: `onclick`. Null and false are left out.
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    } else if (value != null && value !== false) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export function math(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/1998/Math/MathML", tag);
  return fill(element, attributes, children);
}

/** One of the symbols in templates/icons.html. @param {string} name */
export function icon(name) {
  return svg(
    "svg",
    { class: "icon", "aria-hidden": "true" },
    svg("use", { href: `#icon-${name}` }),
  );
}

/**
 * @param {Child} label
 * @param {() => unknown} onclick
 * @param {{symbol?: string, look?: string, title?: string}} style
 */
export function button(label, onclick, { symbol, look, title } = {}) {
  const attributes = { type: "button", class: look, title, onclick };
  return html("button", attributes, symbol && icon(symbol), label);
}

/** @param {string} name @param {string} label @param {() => void} onclick */
export function iconButton(name, label, onclick) {
  const attributes = { type: "button", class: "plain", title: label, "aria-label": label, onclick };
  return html("button", attributes, icon(name));
}

/** An element that the page is known to have. @param {string} selector @param {ParentNode} within */
export function find(selector, within = document) {
  const element = within.querySelector(selector);
  if (!(element instanceof HTMLElement)) throw new Error(`The page has no ${selector}.`);
  return element;
}

/** Whether keys and pasted text belong to the element that has the focus. @param {Event} event */
export const isTyping = ({ target }) =>
  target instanceof Element && target.matches("textarea, input[type=text], input[type=search]");

/** Whether a menu or a dialog is open, and so has the keys. */
export const isCovered = () => !!document.querySelector(":popover-open, dialog[open]");

/** @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {WeakMap<Element, string>} */
const built = new WeakMap();

/**
 * Fill an element anew, but only if `content` differs from last time. The focus keeps its place.
 * @param {Element} element
 * @param {unknown} content
 * @param {() => Child[]} build
 */
export function rebuild(element, content, build) {
  const key = JSON.stringify(content) ?? "";
  if (built.get(element) === key) return;
  built.set(element, key);
  const stops = () => [...element.querySelectorAll("button, input")];
  const focused = stops().findIndex((stop) => stop === document.activeElement);
  element.replaceChildren();
  fill(element, {}, build());
  const next = stops()[Math.min(focused, stops().length - 1)];
  if (next instanceof HTMLElement) next.focus({ preventScroll: true });
}

let ids = 0;
export const uniqueId = () => `id-${++ids}`;
