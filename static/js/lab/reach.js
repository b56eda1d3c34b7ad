/** Stretching a sweep to reach a setting that has been moved past its end. */

import { read } from "../state/paths.js";
import { AXIS_PATHS } from "../state/requests.js";

const MOST_ADDED = 15;

/** @param {Store} store @param {import("../charts/view.js").FigureView} view The chart of errors. */
export function stretchSweep(store, view) {
  view.element.addEventListener("drawn", () => {
    /** @type {CvResult | undefined} */
    const cv = view.shown?.answers.cv;
    // Not during a drag, when axes hold still, nor for a model that was refused.
    const isCalm = !store.dragging && view.shown?.state === store.get() && !store.problems().length;
    if (!cv || !isCalm || !["degree", "size", "epochs"].includes(cv.over)) return;
    const [last, current] = [Number(cv.values.at(-1)), read(store.get(), AXIS_PATHS[cv.over])];
    if (!(current > last) || store.facts.model[cv.over] !== store.get().model[cv.over]) return;
    // Each further degree of several inputs brings so many terms that the sweep would crawl.
    if (cv.over === "degree" && store.facts.inputs > 1) return;
    const count = Math.min(current - last, cv.over === "degree" ? MOST_ADDED : 4);
    const added = Array.from({ length: count }, (_, i) =>
      Math.round(last + ((i + 1) * (current - last)) / count),
    );
    store.set({ "sweep.values": [...cv.values, ...added] });
  });
}
