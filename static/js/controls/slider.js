/** A slider for the useful range of a setting, with a box for typing any allowed value. */

import { html } from "../dom.js";

/** Round numbers, about evenly spaced on a log scale. */
const DECADE = [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8];

/** @param {number} low @param {number} high @param {boolean} whole */
function logStops(low, high, whole) {
  const stops = [];
  for (let power = Math.floor(Math.log10(low)); power <= Math.log10(high) + 1e-9; power++) {
    stops.push(...DECADE.map((step) => Number(`${step}e${power}`)));
  }
  return stops.filter((stop) => stop >= low && stop <= high && (!whole || Number.isInteger(stop)));
}

/** Tell the store while a slider is held, so that axes stay still. @param {HTMLElement} slider @param {Store} store */
export function holdWhileDragged(slider, store) {
  slider.addEventListener("pointerdown", () => {
    store.setDragging(true);
    const done = new AbortController();
    const release = () => {
      done.abort();
      store.setDragging(false);
    };
    for (const end of ["pointerup", "pointercancel"])
      addEventListener(end, release, { signal: done.signal });
  });
}

/**
 * @param {import("../state/catalog.js").Setting} setting
 * @param {Store} store
 * @param {(value: unknown) => void} set
 * @returns {import("./inputs.js").Input}
 */
export function sliderInput(setting, store, set) {
  const { min = 0, max = 1, step = 0.01 } = setting.slider ?? {};
  const whole = setting.type === "integer";
  /** A log slider's positions are indices of these. @type {number[] | undefined} */
  let stops;
  const slider = html("input", {
    type: "range",
    oninput: () => set(stops ? stops[slider.valueAsNumber] : slider.valueAsNumber),
  });
  holdWhileDragged(slider, store);
  const box = html("input", {
    type: "text",
    class: "number",
    inputmode: whole ? "numeric" : "decimal",
    autocomplete: "off",
    onchange: () => set(typedNumber(box.value)),
  });
  let [low, high] = [min, max];

  /** Stretch the usual range to take in these values. @param {number[]} values */
  function reach(values) {
    // It does not shrink under the keys that are moving it.
    if (document.activeElement !== slider) [low, high] = [min, max];
    low = Math.max(Math.min(low, ...values.filter((value) => value > 0)), setting.minimum ?? 0);
    high = Math.min(Math.max(high, ...values), setting.maximum ?? Infinity);
    const isLog = step === "log" || (whole && low > 0 && high > 3 * max);
    stops = isLog ? logStops(low, high, whole) : undefined;
  }
  reach([]);

  return {
    labelled: slider,
    elements: [slider, box],
    show(value, placeholder, _, { label = setting.title, span = [] } = {}) {
      const known = typeof value === "number";
      if (!store.dragging) reach(known ? [value, ...span] : span);
      const [first, last] = stops ? [0, stops.length - 1] : [low, high];
      const stop = stops?.findLastIndex((each) => each <= value * 1.1);
      const position = known ? Math.min(Math.max(stop ?? value, first), last) : first;
      Object.assign(slider, { min: first, max: last, step: stops ? 1 : step, value: position });
      slider.style.setProperty("--along", String((position - first) / (last - first)));
      const text = known ? shortText(value) : String(value ?? "");
      slider.ariaValueText = text || placeholder;
      box.ariaLabel = `${label} value`;
      showText(box, text, placeholder);
    },
  };
}

/**
 * Show a value, without overwriting what is being typed over the same value.
 * @param {HTMLInputElement} box
 * @param {string} text
 * @param {string} placeholder
 */
export function showText(box, text, placeholder) {
  box.placeholder = placeholder;
  if (box.dataset.shown !== text || document.activeElement !== box)
    box.value = box.dataset.shown = text;
}

/** @param {number} value */
const shortText = (value) =>
  value !== 0 && (Math.abs(value) < 1e-4 || value >= 1e7) ? value.toExponential() : String(value);

/** Nothing means the default. Text that is no number is passed on, for the server to explain. @param {string} text */
export function typedNumber(text) {
  const plain = text.trim().replace("−", "-");
  if (!plain) return undefined;
  // 0,5 is a half, but 1,000 is a thousand.
  const value = Number(
    /^-?[1-9]\d{0,2}(,\d{3})+$/.test(plain) ? plain.replaceAll(",", "") : plain.replace(",", "."),
  );
  return Number.isFinite(value) ? value : text;
}
