/** The lab: one store, the controls, and four linked panels. */

import { isAboutData } from "../charts/view.js";
import { mountControls } from "../controls/index.js";
import { find, isCovered } from "../dom.js";
import { decode, keepInAddress } from "../state/link.js";
import { Store } from "../state/store.js";
import { mountDiagnosis } from "./diagnosis.js";
import { mountExamples, OPENING } from "./examples.js";
import { mountPanel } from "./panel.js";
import { PANELS } from "./parts.js";
import { matchRanges } from "./reach.js";
import { mountResults } from "./results.js";

export const store = new Store(decode(location.hash, OPENING));
keepInAddress(store, OPENING);
mountControls(document, store);

export const panels = Object.fromEntries(
  Object.keys(PANELS).map((name) => [name, mountPanel(name, store)]),
);

// What the Fit panel has said about the data, the others need not repeat.
for (const view of [panels.cv, panels.biasvar, panels.path]) {
  view.showsNote = (note) =>
    !(isAboutData(note) && panels.fit.element.checkVisibility()) &&
    !panels.fit.shown?.answers.fit?.notes.some(
      (/** @type {Note} */ said) => said.code === note.code,
    );
}

mountDiagnosis(store, panels.fit);
mountResults(store);
mountExamples(find("#examples"), store);
matchRanges(store, panels.cv, panels.path);

store.subscribe(({ view }) =>
  find("#lab").classList.toggle("has-expanded", Object.hasOwn(panels, view.expanded)),
);
addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && !isCovered()) store.set({ "view.expanded": undefined });
});
