/** What the charts over a sweep share: the axis, the marker and the click. */

import { number, shortened } from "../format.js";
import { kindOf, setting } from "../state/catalog.js";
import { read } from "../state/paths.js";
import { AXIS_PATHS, comparedModels, modelBlock } from "../state/requests.js";
import { extent, nearest, padded, tidy } from "./numbers.js";
import { plain } from "./traces.js";

/** @typedef {CvResult | BiasVarResult} Swept */

/** Where the current model stands in the list of compared models, or −1. @param {State} state */
export function listedAt(state) {
  const current = JSON.stringify(modelBlock(state.model));
  return comparedModels(state).findIndex((model) => JSON.stringify(modelBlock(model)) === current);
}

/** @param {Swept} swept @param {State} state @param {Facts} facts @param {Look} look */
export function sweepAxis({ over, values, labels }, state, facts, look) {
  const isList = over === "model";
  const numbers = isList ? [...values.keys()] : values.map(Number);
  const [low, high] = extent(numbers.filter((value) => value > 0));
  const isLog =
    !isList && (over === "lambda" || (["size", "epochs", "n"].includes(over) && high / low > 45));
  // A log axis has no place for 0.
  const x = numbers.map((value) => (isLog && value <= 0 ? null : value));
  const title =
    over === "size"
      ? (kindOf(state.model).size_label ?? "")
      : (setting("sweep.over").choices?.[over] ?? "");
  const path = AXIS_PATHS[over];
  const letters = Math.floor((look.width / look.scale - 70) / values.length / 6.3);

  /** @type {import("./frame.js").AxisStyle} */
  const style = isList
    ? {
        range: [-0.5, values.length - 0.5],
        more: {
          tickvals: numbers,
          ticktext: labels.map((label) => wrapped(label, letters)),
          showgrid: false,
        },
      }
    : {
        title,
        type: isLog ? "log" : "linear",
        range: isLog ? [low / 1.15, high * 1.15] : padded(extent(numbers), 0.025),
        more: wholeTicks(numbers, isLog),
      };

  /** @param {number} value */
  const phrase = (value) =>
    over === "n"
      ? `${number(value)} rows`
      : /^[λα]$/.test(title)
        ? `${title} = ${number(value)}`
        : over === "degree" || over === "dropout"
          ? `${over} ${number(value)}`
          : `${number(value)} ${value === 1 ? singular(title) : title}`.toLowerCase();
  const current = isList
    ? listedAt(state)
    : over === "n"
      ? facts.rows
      : (read(state, path) ?? setting(path).default ?? read({ model: facts.model }, path));
  const hasMarker = isList ? current >= 0 : typeof current === "number";

  return {
    x,
    style,
    title,
    isList,
    column: /** @type {[string, Cell[]]} */ ([title, isList ? labels : numbers]),
    marker: hasMarker ? { x: current, label: isList ? "current" : phrase(current) } : undefined,
    /** The index of the current value, or −1 if it is not one of the values. */
    currentIndex: hasMarker
      ? numbers.findIndex((value) => Math.abs(value - current) <= 0.006 * value)
      : -1,
    /** @param {number} i */
    name: (i) => (isList ? labels[i] : phrase(numbers[i])),
    /** @param {number} at */
    indexAt: (at) => (isLog ? nearest(numbers.map(Math.log), Math.log(at)) : nearest(numbers, at)),
    /** @param {number} i @returns {Changes} */
    choose: (i) => (isList ? { model: comparedModels(state)[i] } : { [path]: tidy(numbers[i]) }),
    /** The end at which the model is simplest, and its error is mostly bias. */
    simplest: ["lambda", "dropout", "n"].includes(over)
      ? numbers.indexOf(high)
      : numbers.indexOf(extent(numbers)[0]),
  };
}

/** "Term per input" from "Terms per input". @param {string} things */
const singular = (things) => things.replace(/s\b/, "");

/** No tick between two whole numbers. @param {number[]} numbers @param {boolean} isLog */
function wholeTicks(numbers, isLog) {
  const [low, high] = extent(numbers);
  return !isLog && numbers.every(Number.isInteger) && high - low <= 16
    ? { dtick: high - low > 10 ? 2 : 1 }
    : {};
}

/** A label on two lines. @param {string} label @param {number} letters */
function wrapped(label, letters) {
  const cut = label.length > letters ? label.lastIndexOf(" ", letters) : -1;
  return (cut > 0 ? [label.slice(0, cut), label.slice(cut + 1)] : [label])
    .map((part) => plain(shortened(part, letters)))
    .join("<br>");
}
