/** The strip under the panels: the equation, the objective, and the errors, with the test's sealed. */

import { showBusy } from "../charts/waiting.js";
import { button, find, html, rebuild, setText } from "../dom.js";
import { errorOf } from "../figures/scores.js";
import { counted, errorName, errorText } from "../format.js";
import { looksOf, revealing } from "../state/changes.js";
import { follow } from "../state/follow.js";
import { diagnoseRequest, fitRequest } from "../state/requests.js";
import { showEquation } from "./equation.js";

/** @param {Store} store @param {string} role @param {string} label @param {number | null | undefined} error */
function showScore(store, role, label, error) {
  const element = find(`#score-${role}`);
  element.hidden = error == null;
  const text = error != null && errorText(error, store.facts.roundOff);
  rebuild(element, [label, text], () => [label, " ", html("b", {}, text)]);
}

/** @param {Store} store @param {FitResult} fit @param {boolean} isRevealed */
function showTest(store, { metrics }, isRevealed) {
  const error = metrics.test && errorOf(metrics.test);
  const looks = looksOf(store.get());
  const onclick = () =>
    store.set(isRevealed ? { "view.revealed": undefined } : revealing(store.get()));
  const element = find("#score-test");
  element.hidden = error == null;
  const help = "Each look that sways your choice of model makes the test error more flattering.";
  const text = isRevealed && error != null && errorText(error, store.facts.roundOff);
  rebuild(element, [isRevealed, text, looks], () => [
    "Test ",
    isRevealed && html("b", {}, text),
    isRevealed
      ? button("Hide", onclick, { title: help })
      : button("Reveal", onclick, { title: help, symbol: "lock" }),
    looks > 0 && html("small", { title: help }, counted(looks, "look")),
  ]);
}

/** @param {Store} store */
export function mountResults(store) {
  const strip = find("#results");
  /** @type {FitResult | undefined} */
  let fit;
  const refresh = follow(
    store,
    (state) => ({ fit: fitRequest(state) }),
    ({ answers, state, refusal, busy }) => {
      if (!busy) strip.classList.toggle("failed", !!refusal);
      fit = answers?.fit ?? fit;
      if (!fit) return;
      showTest(store, fit, Boolean(answers && state.view.revealed));
      if (!answers) return;
      showEquation(fit, state);
      setText(find("#score-name"), errorName(fit.task));
      showScore(store, "train", "Training", errorOf(fit.metrics.train));
      showScore(
        store,
        "validation",
        "Validation",
        fit.metrics.validation && errorOf(fit.metrics.validation),
      );
    },
  );
  find("#equation").addEventListener("click", () => find("#objective").showPopover());
  find("#objective").addEventListener("toggle", refresh);
  follow(
    store,
    (state) => ({ diagnose: { ...diagnoseRequest(state), optional: true } }),
    (outcome) => {
      const { answers, state } = outcome;
      showBusy(find("#score-cv"), outcome);
      if (answers)
        showScore(
          store,
          "cv",
          "CV",
          state.cv.folds === "holdout" ? null : answers.diagnose?.cv_error,
        );
    },
  );
}
