/** Letting the sliders reach what the charts show, and the sweep reach what the sliders set. */

import { extent } from "../figures/numbers.js";
import { read } from "../state/paths.js";
import { AXIS_PATHS } from "../state/requests.js";

/** @typedef {import("../charts/view.js").FigureView} FigureView */

const STEPS_PER_DECADE = 8;

/** Values that carry a sweep on to a setting beyond its end. @param {Store} store @param {CvResult} cv */
function further(store, { over, values }) {
  const [last, current] = [Number(values.at(-1)), read(store.get(), AXIS_PATHS[over] ?? "")];
  if (!["degree", "size", "epochs"].includes(over) || !(current > last)) return [];
  if (over === "degree") {
    // Each further degree of several inputs brings so many terms that the sweep would crawl.
    return store.facts.inputs > 1
      ? []
      : Array.from({ length: current - last }, (_, i) => last + i + 1);
  }
  const count = Math.ceil(STEPS_PER_DECADE * Math.log10(current / last));
  const steps = Array.from({ length: count }, (_, i) =>
    Math.ceil(last * (current / last) ** ((i + 1) / count) - 1e-6),
  );
  return [...new Set(steps)];
}

/** @param {Store} store @param {FigureView} errors @param {FigureView} paths */
export function matchRanges(store, errors, paths) {
  /** @type {Record<string, Span>} */
  let spans = {};
  /** @param {string} path @param {Span | undefined} span */
  function reach(path, span) {
    const { [path]: _before, ...others } = spans;
    spans = span ? { ...spans, [path]: span } : others;
    store.learn({ spans });
  }

  errors.element.addEventListener("drawn", () => {
    /** @type {CvResult | undefined} */
    const cv = errors.shown?.answers.cv;
    if (!cv || store.dragging || errors.shown?.state !== store.get()) return;
    store.learn({ folds: cv.fold_errors.length });
    reach("model.size", cv.over === "size" ? extent(cv.values.map(Number)) : undefined);
    // A sweep is stretched only to a model that has been fitted, not to one that was refused.
    const added = further(store, cv);
    const path = AXIS_PATHS[cv.over];
    if (added.length && read({ model: store.facts.model }, path) === added.at(-1)) {
      store.set({ "sweep.over": cv.over, "sweep.values": [...cv.values, ...added] });
    }
  });

  paths.element.addEventListener("drawn", () => {
    /** @type {PathResult | undefined} */
    const path = paths.shown?.answers.path;
    if (!path || store.dragging) return;
    const [low, high] = extent(path.lambdas.map(Math.log10));
    reach("model.lambda", [10 ** Math.floor(low), 10 ** Math.ceil(high)]);
  });
}
