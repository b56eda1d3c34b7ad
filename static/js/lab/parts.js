/** The parts of the lab, by the names that links use. */

export const SECTIONS = { data: "Data", model: "Model", evaluation: "Evaluation" };

/**
 * A panel is #panel-NAME, and `view.NAME` is its figure. The first that suits the state is the default.
 * @type {Record<string, {label: string, figures: string[]}>}
 */
export const PANELS = {
  fit: { label: "Fit", figures: ["fit", "residuals", "confusion", "weights", "folds"] },
  cv: { label: "Error", figures: ["error"] },
  biasvar: { label: "Bias and variance", figures: ["parts", "bundle", "target"] },
  path: { label: "Path", figures: ["training", "trajectory", "path", "penalties", "surface"] },
};

/** `view.hide` lists sections, panels and the paths of single controls, with commas between. @param {State} state */
export const hiddenIn = ({ view }) =>
  new Set(
    String(view.hide ?? "")
      .split(",")
      .filter(Boolean),
  );
