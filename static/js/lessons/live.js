/** Numbers in a lesson's text, read from the answers that its charts are drawn from. */

import { setText } from "../dom.js";
import { listing, number, percent, term } from "../format.js";
import { follow } from "../state/follow.js";
import { requestOf, stateOf } from "./states.js";

const ROUND_OFF = 1e-18;

/**
 * @typedef {object} Pointer
 * @property {string | null} case
 * @property {string} chart
 * @property {string} answer
 * @property {(string | number | Pointer)[]} path Fields and indices.
 * @property {string | null} [style] "%", or a number of digits.
 */

/** A pointer, and those that it takes its indices from. @param {Pointer} pointer @returns {Pointer[]} */
const within = (pointer) => [
  pointer,
  ...pointer.path.flatMap((part) => (typeof part === "object" ? within(part) : [])),
];

/** @param {Pointer} pointer */
const sourceOf = (pointer) => `${pointer.case}.${pointer.chart}.${pointer.answer}`;

/** @param {Pointer} pointer @param {Record<string, any>} answers @returns {any} */
function valueOf(pointer, answers) {
  const source = sourceOf(pointer);
  const listed = Object.keys(answers).filter((name) => name.startsWith(`${source} `));
  return pointer.path.reduce(
    (value, part) => {
      if (typeof part !== "string")
        return value?.at?.(typeof part === "number" ? part : valueOf(part, answers));
      return Array.isArray(value) ? value.map((item) => item?.[part]) : value?.[part];
    },
    answers[source] ?? listed.map((name) => answers[name]),
  );
}

/** @param {unknown} value @param {Pointer["style"]} style @returns {string} */
function written(value, style) {
  if (Array.isArray(value)) return listing(value.map((item) => written(item, style))) || "–";
  if (typeof value === "string") return term(value);
  if (typeof value !== "number") return "–";
  if (Math.abs(value) < ROUND_OFF) return "0";
  return style === "%" ? percent(value) : number(value, Number(style ?? 2));
}

/**
 * Keep the numbers inside an element up to date. A caption speaks of what is on screen, and other
 * text of the step as it opens, on the current sample.
 * @param {HTMLElement} element
 * @param {import("./states.js").StepScript} step
 * @param {Store} store
 */
export function showLiveNumbers(element, step, store, isCaption = false) {
  const places = [...element.querySelectorAll(".live")].map((place) => ({
    place,
    pointer: /** @type {Pointer} */ (JSON.parse(place.getAttribute("data-value") ?? "")),
  }));
  /** @param {State} now @returns {Asks} */
  function needs(now) {
    const asks = places
      .flatMap(({ pointer }) => within(pointer))
      .flatMap((pointer) => {
        const state = isCaption && !pointer.case ? now : stateOf(step, pointer.case, now);
        const found = requestOf(step, state, pointer.chart, pointer.answer);
        return [found].flat().map((ask, k) => {
          const name = sourceOf(pointer) + (Array.isArray(found) ? ` ${k}` : "");
          return [name, { ...ask, optional: true }];
        });
      });
    return Object.fromEntries(asks);
  }
  follow(store, needs, ({ answers, busy }) => {
    element.ariaBusy = String(busy);
    if (!answers) return;
    for (const { place, pointer } of places)
      setText(place, written(valueOf(pointer, answers), pointer.style));
  });
}
