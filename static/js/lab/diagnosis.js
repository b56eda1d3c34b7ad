/** The verdict under the fit, with the numbers behind it and the remedies to try. */

import { showBusy } from "../charts/waiting.js";
import { button, find, html, rebuild, setText } from "../dom.js";
import { showsAnEpoch } from "../figures/fit.js";
import { errorText, unbroken } from "../format.js";
import { follow } from "../state/follow.js";
import { flattened } from "../state/paths.js";
import { diagnoseRequest } from "../state/requests.js";

/** @param {DiagnoseResult} diagnosis @param {Facts} facts */
function evidence({ train_error, cv_error, cv_se, bias2, variance, noise }, { roundOff }) {
  const text = (/** @type {number | null} */ error, digits = 3) =>
    errorText(error, roundOff, digits);
  const rows = [
    ["Training, in the folds", text(train_error)],
    ["Held-out error", `${text(cv_error)} ± ${text(cv_se, 2)}`],
    ...(bias2 == null
      ? []
      : [
          ["Bias²", text(bias2)],
          ["Variance", text(variance)],
          ["Noise", text(noise)],
        ]),
  ];
  return html(
    "dl",
    {},
    ...rows.map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value))),
  );
}

/** @param {Store} store @param {Schemas["Remedy"]} remedy */
function remedyItem(store, { label, change }) {
  if (!change) return html("li", {}, label);
  const onclick = () => {
    find("#remedies").hidePopover();
    store.set(
      Object.fromEntries(
        Object.entries(flattened(change)).map(([path, value]) => [path, value ?? undefined]),
      ),
    );
  };
  return html("li", {}, button(label, onclick));
}

/** @param {Store} store @param {import("../charts/view.js").FigureView} view */
export function mountDiagnosis(store, view) {
  const sentence = html("span");
  const opener = html("button", { type: "button", class: "link", popovertarget: "remedies" });
  const element = html("p", { id: "diagnosis", hidden: true }, sentence, " ", opener);
  view.caption.prepend(element);

  follow(
    store,
    (state) => ({ diagnose: { ...diagnoseRequest(state), optional: true } }),
    (outcome) => {
      const { answers, state } = outcome;
      showBusy(element, outcome);
      if (!answers) return;
      /** @type {DiagnoseResult | undefined} */
      const diagnosis = answers.diagnose;
      element.hidden = !diagnosis;
      if (!diagnosis) return;
      const heading = diagnosis.remedies.length ? "What to try" : "The numbers";
      for (const place of [opener, find("#remedies h2")]) setText(place, heading);
      element.dataset.verdict = diagnosis.verdict;
      const [, verdict, reason] = /^(?:([^:]{1,20}):)?(.*)$/s.exec(diagnosis.sentence) ?? [];
      const when = showsAnEpoch(state) ? " when training ends" : "";
      rebuild(sentence, [diagnosis.sentence, when], () => [
        verdict && html("b", {}, `${verdict}${when}:`),
        unbroken(reason),
      ]);
      rebuild(find("#remedies-body"), [diagnosis, store.facts.roundOff], () => [
        html("p", {}, diagnosis.sentence),
        evidence(diagnosis, store.facts),
        html("ul", {}, ...diagnosis.remedies.map((remedy) => remedyItem(store, remedy))),
      ]);
    },
  );
}
