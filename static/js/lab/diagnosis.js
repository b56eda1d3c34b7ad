/** The verdict under the fit, with the numbers behind it and the remedies to try. */

import { find, html, rebuild } from "../dom.js";
import { number } from "../format.js";
import { follow } from "../state/follow.js";
import { flattened } from "../state/paths.js";
import { diagnoseRequest } from "../state/requests.js";

/** @param {DiagnoseResult} diagnosis */
function evidence({ train_error, cv_error, cv_se, bias2, variance, noise }) {
  const rows = [
    ["Training error", number(train_error)],
    ["Held-out error", `${number(cv_error)} ± ${number(cv_se, 2)}`],
    ...(bias2 == null
      ? []
      : [
          ["Bias²", number(bias2)],
          ["Variance", number(variance)],
          ["Noise", number(noise)],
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
  return html("li", {}, html("button", { type: "button", onclick }, label));
}

/** @param {Store} store @param {import("../charts/view.js").FigureView} view */
export function mountDiagnosis(store, view) {
  const sentence = html("span");
  const opener = html(
    "button",
    { type: "button", class: "link", popovertarget: "remedies" },
    "What to try",
  );
  const element = html("p", { id: "diagnosis", hidden: true }, sentence, " ", opener);
  view.caption.prepend(element);

  follow(
    store,
    (state) => ({ diagnose: { ...diagnoseRequest(state), optional: true } }),
    ({ answers, busy }) => {
      element.ariaBusy = String(busy);
      if (!answers) return;
      /** @type {DiagnoseResult | undefined} */
      const diagnosis = answers.diagnose;
      element.hidden = !diagnosis;
      if (!diagnosis) return;
      element.dataset.verdict = diagnosis.verdict;
      const [, verdict, reason] = /^(?:([^:]{1,20}):)?(.*)$/s.exec(diagnosis.sentence) ?? [];
      rebuild(sentence, diagnosis.sentence, () => [
        verdict && html("b", {}, `${verdict}:`),
        reason,
      ]);
      rebuild(find("#remedies-body"), diagnosis, () => [
        html("p", {}, diagnosis.sentence),
        evidence(diagnosis),
        html("ul", {}, ...diagnosis.remedies.map((remedy) => remedyItem(store, remedy))),
      ]);
    },
  );
}
