/** The strip under the panels: the equation, the objective, and the errors, with the test's sealed. */

import { tableElement } from "../charts/table.js";
import { showBusy } from "../charts/waiting.js";
import { find, html, icon, rebuild, setText } from "../dom.js";
import { showsAnEpoch } from "../figures/fit.js";
import { errorName } from "../figures/plot.js";
import { className } from "../figures/scene.js";
import { errorOf } from "../figures/scores.js";
import { counted, date, errorText } from "../format.js";
import { follow } from "../state/follow.js";
import { diagnoseRequest, fitRequest } from "../state/requests.js";
import { equationElements, objectiveElements } from "./math.js";

/** More summands than this are out of sight in the strip, however wide the window is. */
const MOST_IN_A_LINE = 40;

/** @param {Store} store @param {string} role @param {string} label @param {number | null | undefined} error */
function showScore(store, role, label, error) {
  const element = find(`#score-${role}`);
  element.hidden = error == null;
  const text = error != null && errorText(error, store.facts.roundOff);
  rebuild(element, [label, text], () => [label, " ", html("b", {}, text)]);
}

/** What the equation's symbols stand for, where they do not say so themselves. @param {FitResult} fit */
function symbols({ picture }) {
  const dates = picture?.inputs.filter((input) => input.type === "date") ?? [];
  return [
    ...(picture?.classes ? [`These are the log odds of ${className(picture, 1)}.`] : []),
    ...dates.map(({ name }) => `${name} counts days since ${date(0)}.`),
  ].join(" ");
}

/** @param {FitResult} fit @param {State} state */
function showEquation(fit, state) {
  const instead =
    fit.model.kind === "network"
      ? `A network with ${counted(fit.terms.length + 1, "weight")}`
      : `A weighted sum of ${counted(fit.terms.length, "term")}`;
  const content = () => (fit.equation ? equationElements(fit) : [instead]);
  const when = showsAnEpoch(state) && "When training ends: ";
  rebuild(find("#equation"), [fit.equation, instead, when], () => [
    when,
    ...content().slice(0, MOST_IN_A_LINE),
  ]);
  if (!find("#objective").matches(":popover-open")) return;

  const { formula, values } = objectiveElements(fit.objective);
  const { equivalents, lambda } = fit.objective;
  const rows = equivalents.map(({ tool, setting, rule }) => [tool, setting, rule]);
  const weights = fit.model.standardize
    ? "the coefficients of the standardized terms"
    : "the coefficients";
  rebuild(find("#objective-body"), [fit.equation, fit.objective, instead, symbols(fit)], () => [
    html("h3", {}, "The fit"),
    html("p", { class: "formula" }, ...content()),
    symbols(fit) && html("p", {}, symbols(fit)),
    html("h3", {}, "What the fit minimizes"),
    html("p", { class: "formula" }, ...formula),
    html("p", {}, `${values}.`, lambda > 0 && ` β holds ${weights}, without the intercept.`),
    rows.length > 0 && html("h3", {}, "The same fit elsewhere"),
    rows.length > 0 &&
      tableElement({ columns: ["Where", "Setting", "Rule"], rows }, "The same fit elsewhere"),
  ]);
}

/** @param {Store} store @param {FitResult} fit @param {boolean} isRevealed */
function showTest(store, { metrics }, isRevealed) {
  const error = metrics.test && errorOf(metrics.test);
  const looks = Number(store.get().view.looks) || 0;
  const onclick = () =>
    store.set(
      isRevealed
        ? { "view.revealed": undefined }
        : { "view.revealed": true, "view.looks": looks + 1 },
    );
  const element = find("#score-test");
  element.hidden = error == null;
  const help = "Each look that sways your choice of model makes the test error more flattering.";
  const text = isRevealed && error != null && errorText(error, store.facts.roundOff);
  rebuild(element, [isRevealed, text, looks], () => [
    "Test ",
    isRevealed && html("b", {}, text),
    html(
      "button",
      { type: "button", title: help, onclick },
      !isRevealed && icon("lock"),
      isRevealed ? "Hide" : "Reveal",
    ),
    looks > 0 && html("small", { title: help }, `${counted(looks, "look")}`),
  ]);
}

/** @param {Store} store */
export function mountResults(store) {
  const strip = find("#results");
  /** @type {FitResult | undefined} */
  let fit;
  const following = follow(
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
  find("#objective").addEventListener("toggle", following.refresh);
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
