/** A slider for the useful range of a setting, with a box for typing any allowed value. */

import { html } from "../dom.js";

/** Round numbers, about evenly spaced on a log scale. */
const DECADE = [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8];

/** @param {number} value */
export const rounded = (value, digits = 2) => Number(value.toPrecision(digits));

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
    step: step === "log" ? 1 : step,
    oninput: () => set(stops ? stops[slider.valueAsNumber] : slider.valueAsNumber),
  });
  holdWhileDragged(slider, store);
  const box = html("input", {
    type: "text",
    class: "number",
    inputmode: whole ? "numeric" : "decimal",
    autocomplete: "off",
    "aria-label": `${setting.title} value`,
    onchange: () => set(typedNumber(box.value)),
  });
  let [low, high] = [min, max];

  return {
    labelled: slider,
    elements: [slider, box],
    show(value, placeholder) {
      const known = typeof value === "number";
      // A typed or clicked value beyond the usual range stretches it.
      if (known && !store.dragging) {
        if (value >= min && value <= max && document.activeElement !== slider)
          [low, high] = [min, max];
        if (value > 0 && value < low) low = Math.max(value, setting.minimum ?? 0);
        if (value > high)
          high = Math.min(step === "log" ? 10 * value : value, setting.maximum ?? value);
      }
      stops = step === "log" ? logStops(low, high, whole) : undefined;
      const [first, last] = stops ? [0, stops.length - 1] : [low, high];
      const position = !known
        ? first
        : stops
          ? Math.max(
              stops.findLastIndex((stop) => stop <= value * 1.1),
              0,
            )
          : value;
      Object.assign(slider, { min: first, max: last, value: position });
      slider.style.setProperty(
        "--along",
        String(Math.min(Math.max((position - first) / (last - first), 0), 1)),
      );
      const text = known ? shortText(value) : String(value ?? "");
      slider.ariaValueText = text || placeholder;
      box.placeholder = placeholder;
      if (box.dataset.shown !== text) box.value = box.dataset.shown = text;
    },
  };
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
