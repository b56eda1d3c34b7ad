/** The working half of a step: its store, controls, cases and charts. */

import { FigureView } from "../charts/view.js";
import { mountControl } from "../controls/index.js";
import { find, setText } from "../dom.js";
import { FIGURES } from "../figures/index.js";
import { flattened } from "../state/paths.js";
import { Store } from "../state/store.js";
import { showLiveNumbers } from "./live.js";
import { stateOf, withSettings } from "./states.js";

/** @typedef {import("./states.js").StepScript} StepScript */

/** The step's state with a chart's own settings on top. What the chart changes, the step changes. */
class ChartStore extends Store {
  #step;

  /** @param {Store} step @param {import("./states.js").Settings} settings */
  constructor(step, settings) {
    super(withSettings(step.get(), settings));
    this.#step = step;
    step.subscribe((state) => {
      this.dragging = step.dragging;
      this.replace(withSettings(state, settings));
    });
  }

  /** @override @param {Changes} changes */
  set(changes) {
    this.#step.set(changes);
  }

  /** @override @param {boolean} dragging */
  setDragging(dragging) {
    this.#step.setDragging(dragging);
  }
}

/** What tells cases apart. How things are shown counts only where a case sets it. @param {StepScript} step @param {State} state */
function signature(step, state) {
  const ofCases = Object.values(step.cases).flatMap((settings) => settings.map(([path]) => path));
  const settings = Object.entries(flattened(state)).filter(
    ([path]) => !path.startsWith("view.") || ofCases.includes(path),
  );
  return JSON.stringify(settings.sort());
}

/** @param {HTMLElement} section @param {StepScript} step @param {Store} store */
function mountCases(section, step, store) {
  for (const button of section.querySelectorAll("[data-case]")) {
    const wanted = () => stateOf(step, button.getAttribute("data-case"), store.get());
    button.addEventListener("click", () => store.replace(wanted()));
    store.subscribe((state) => {
      button.ariaPressed = String(signature(step, state) === signature(step, wanted()));
    });
  }
  find(".reset", section).addEventListener("click", () => store.replace(stateOf(step)));
}

/** @param {HTMLElement} slot @param {StepScript} step @param {Store} store */
function mountChart(slot, step, store) {
  const { figure, settings } = step.charts[slot.dataset.chart ?? ""];
  const heading = find("h4", slot);
  if (!heading.textContent) setText(heading, FIGURES[figure].title);
  const view = new FigureView(
    slot,
    settings.length ? new ChartStore(store, settings) : store,
    figure,
  );
  const caption = slot.querySelector(".own-caption");
  if (caption instanceof HTMLElement) {
    view.caption.prepend(caption);
    showLiveNumbers(caption, step, store, true);
  }
  return view;
}

/** @param {HTMLElement} section @param {StepScript} step */
export function mountBench(section, step) {
  const store = new Store(stateOf(step));
  mountCases(section, step, store);
  for (const name of step.controls) mountControl(find(".controls", section), store, name);
  const views = [...section.querySelectorAll("div")]
    .filter((slot) => slot.dataset.chart)
    .map((slot) => mountChart(slot, step, store));
  // A note about the data comes with every answer, and is worth reading once.
  views.forEach((view, k) => {
    view.showsNote = ({ code }) =>
      !views
        .slice(0, k)
        .flatMap((earlier) => Object.values(earlier.shown?.answers ?? {}).slice(0, 1))
        .some((answer) => answer.notes.some((/** @type {Note} */ note) => note.code === code));
  });
  return { store, views };
}
