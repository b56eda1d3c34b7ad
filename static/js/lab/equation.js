/** The equation in the strip, and the sheet that gives it whole, with the objective. */

import { tableElement } from "../charts/table.js";
import { find, html, rebuild } from "../dom.js";
import { showsAnEpoch } from "../figures/fit.js";
import { className } from "../figures/scene.js";
import { counted, date } from "../format.js";
import { equationElements, objectiveElements } from "./math.js";

/** More summands than this are out of sight in the strip, however wide the window is. */
const MOST_IN_A_LINE = 40;

/** What the equation's symbols stand for, where they do not say so themselves. @param {FitResult} fit */
function symbols({ picture }) {
  const dates = picture?.inputs.filter((input) => input.type === "date") ?? [];
  return [
    ...(picture?.classes ? [`These are the log odds of ${className(picture, 1)}.`] : []),
    ...dates.map(({ name }) => `${name} counts days since ${date(0)}.`),
  ].join(" ");
}

/** @param {FitResult} fit @param {State} state */
export function showEquation(fit, state) {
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
