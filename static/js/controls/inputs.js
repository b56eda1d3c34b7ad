/** The kinds of input, and which one a setting's schema calls for. */

import { html, rebuild, uniqueId } from "../dom.js";
import { showText, sliderInput, typedNumber } from "./slider.js";

/**
 * @typedef {object} Input
 * @property {HTMLElement} labelled The element that the label names.
 * @property {HTMLElement[]} elements
 * @property {(value: any, placeholder: string, choices: Record<string, string>, more?: {label?: string, span?: number[]}) => void} show
 */

/** @typedef {(value: unknown) => void} Setter */

const MOST_BUTTONS = 4;

/** @param {import("../state/catalog.js").Setting} setting @param {Store} store @param {Setter} set @returns {Input} */
export function inputFor(setting, store, set) {
  if (setting.slider) return sliderInput(setting, store, set);
  if (setting.choices)
    return (Object.keys(setting.choices).length > MOST_BUTTONS ? menuInput : buttonsInput)(set);
  if (setting.type === "boolean") return switchInput(set);
  if (setting.type === "string") return textInput(set, (text) => text.trim() || undefined);
  if (setting.type !== "array") return textInput(set, typedNumber, "number");
  const item =
    setting.items?.type === "string" ? (/** @type {string} */ text) => text : typedNumber;
  return textInput(set, (text) => (text.trim() ? commaSeparated(text).map(item) : undefined));
}

/** Split at commas outside brackets, so that max(0, x) stays whole. @param {string} text */
function commaSeparated(text) {
  const items = [""];
  let depth = 0;
  for (const letter of text) {
    depth += Number(letter === "(") - Number(letter === ")");
    if (letter === "," && depth <= 0) items.push("");
    else items[items.length - 1] += letter;
  }
  return items.map((item) => item.trim()).filter(Boolean);
}

/** @param {Setter} set @param {(text: string) => unknown} parse @returns {Input} */
function textInput(set, parse, look = "formula") {
  const box = html("input", {
    type: "text",
    class: look,
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
    onchange: () => set(parse(box.value)),
  });
  return {
    labelled: box,
    elements: [box],
    show(value, placeholder) {
      const text = Array.isArray(value) ? value.join(", ") : String(value ?? "");
      showText(box, text, placeholder);
    },
  };
}

/** @param {Setter} set @returns {Input} */
export function switchInput(set) {
  const box = html("input", { type: "checkbox", role: "switch", onchange: () => set(box.checked) });
  return { labelled: box, elements: [box], show: (value) => void (box.checked = Boolean(value)) };
}

/** @param {Setter} set @returns {Input} */
export function menuInput(set) {
  const menu = html("select", { onchange: () => set(menu.value) });
  return {
    labelled: menu,
    elements: [menu],
    show(value, _, choices) {
      rebuild(menu, choices, () =>
        Object.entries(choices).map(([name, label]) => html("option", { value: name }, label)),
      );
      if (menu.value !== value) menu.value = value;
    },
  };
}

/** Radio buttons that look like one bar. @param {Setter} set @returns {Input} */
export function buttonsInput(set) {
  const name = uniqueId();
  const group = html("div", { class: "segments", role: "radiogroup" });
  /** @param {[string, string]} choice */
  const button = ([value, label]) =>
    html(
      "label",
      {},
      html("input", { type: "radio", name, value, onchange: () => set(value) }),
      html("span", {}, label),
    );
  return {
    labelled: group,
    elements: [group],
    show(value, _, choices) {
      rebuild(group, choices, () => Object.entries(choices).map(button));
      for (const radio of group.querySelectorAll("input")) radio.checked = radio.value === value;
    },
  };
}
