/** The thumbnails that choose where generated rows come from. */

import { html, svg, uniqueId } from "../dom.js";
import { catalog, generatorOf, isGenerated, isPenalised } from "../state/catalog.js";

const FIRST_FORMULA = "exp(-4*x^2)*cos(6*x)";
/** Without a penalty, a flexible boundary separates the classes and its log loss explodes. */
const GENTLE_RIDGE = { "model.penalty": "ridge", "model.lambda": 0.001 };

/** A point is a line of no length with round ends. @param {number[][]} points @param {string} look */
function dots(points, look) {
  const d = points
    .map(([across, up]) => `M${(4 + 32 * across).toFixed(1)} ${(26 - 22 * up).toFixed(1)}h0`)
    .join("");
  return svg("path", { d, class: look });
}

/** @param {number[][]} points */
function thumbnail(points) {
  const of = (/** @type {number | undefined} */ label) =>
    points.filter((point) => point[2] === label);
  const groups = [dots(of(undefined), "train"), dots(of(0), "class0"), dots(of(1), "class1")];
  return svg("svg", { viewBox: "0 0 40 30", "aria-hidden": "true" }, ...groups);
}

/**
 * Switch to a generator. The points and noise stay while it is of the same family, so that two
 * curves can be compared; otherwise they, and the degree, start where the generator suggests.
 * @param {State} state
 * @param {string} name A generator, or a formula.
 * @returns {Changes}
 */
export function choosing({ data, model }, name) {
  const [before, next] = [generatorOf(data), generatorOf({ function: name })];
  const isCurve = (/** @type {typeof next} */ generator) =>
    !generator || (generator.inputs === 1 && generator.task === "regression");
  if (isGenerated(data) && isCurve(before) && isCurve(next)) {
    const kept = before && next && before.noise !== next.noise ? { "data.noise": next.noise } : {};
    return { "data.function": name, ...kept };
  }
  const { n, noise, degree } = next ?? catalog.generators[0];
  const needsPenalty = next?.task === "classification" && next.inputs > 1 && !isPenalised(model);
  return {
    ...(needsPenalty && GENTLE_RIDGE),
    data: { source: "generated", function: name, n, noise, seed: data.seed ?? 0 },
    "model.degree": next ? degree : undefined,
  };
}

/** @param {Store} store @returns {Control} */
export function generatorPicker(store) {
  const group = uniqueId();
  /** @param {string} name @param {string} label @param {string} help @param {Element} picture */
  function tile(name, label, help, picture) {
    const onchange = () => store.set(choosing(store.get(), name));
    const radio = html("input", {
      type: "radio",
      name: group,
      value: name,
      "aria-label": label,
      onchange,
    });
    return html("label", { title: `${label}. ${help}` }, radio, picture);
  }
  const tiles = html(
    "div",
    { class: "thumbnails", role: "radiogroup", "aria-label": "Shape of the data" },
    ...catalog.generators.map(({ name, label, description, thumbnail: points }) =>
      tile(name, label, description, thumbnail(points)),
    ),
    tile(
      FIRST_FORMULA,
      "Your formula",
      "Type any function of x.",
      html("span", { "aria-hidden": "true" }, "f(x)"),
    ),
  );
  const [name, description] = [html("b"), html("span")];
  const caption = html("p", { class: "caption" }, name, description);

  function update() {
    const { data } = store.get();
    const chosen = generatorOf(data);
    const value = isGenerated(data) && (chosen?.name ?? FIRST_FORMULA);
    for (const radio of tiles.querySelectorAll("input")) radio.checked = radio.value === value;
    caption.hidden = !chosen;
    if (chosen && name.textContent !== chosen.label) {
      name.textContent = chosen.label;
      description.textContent = ` ${chosen.description}`;
    }
  }
  return { element: html("div", {}, tiles, caption), update };
}
