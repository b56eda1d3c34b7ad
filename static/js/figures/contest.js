/** Many candidates scored on the same test rows, beside how good each really is. */

import { counted, errorName, number } from "../format.js";
import { takes } from "../state/catalog.js";
import { changed } from "../state/paths.js";
import { modelBlock } from "../state/requests.js";
import { byColumns, nothing } from "./drawing.js";
import { frame } from "./frame.js";
import { extent } from "./numbers.js";
import { errorOf } from "./scores.js";
import { dots, joined, line } from "./traces.js";

const USUAL_CANDIDATES = 10;
const MOST_CANDIDATES = 40;

/** The model again and again, each time with another seed. @param {State} state */
function candidates({ model, view }) {
  const length = Math.min(Number(view.candidates) || USUAL_CANDIDATES, MOST_CANDIDATES);
  const path = takes(model, "seed") ? "seed" : "descent.seed";
  return Array.from({ length }, (_, seed) => modelBlock(changed(model, { [path]: seed })));
}

/** @type {Figure<Record<string, FitResult>>} */
export const contestFigure = {
  title: "Choosing on the test rows",
  label: "Contest",
  needs: (state) =>
    Object.fromEntries(
      candidates(state).map((model, k) => [
        `fits ${k + 1}`,
        { endpoint: "fit", body: { data: state.data, model, split: state.split, predict_at: [] } },
      ]),
    ),
  draw(answers, state, look) {
    const fits = Object.values(answers);
    const tested = fits.flatMap(({ metrics }) => (metrics.test ? errorOf(metrics.test) : []));
    const real = fits.flatMap(({ true_error }) => true_error ?? []);
    if (!tested.length || real.length < fits.length)
      return nothing(look, "This needs generated data, and a share of test rows.");
    const x = fits.map((_, k) => k + 1);
    const winner = tested.indexOf(extent(tested)[0]);
    /** @param {number} k @returns {[Curve, Curve]} */
    const gap = (k) => [
      [x[k], x[k]],
      [tested[k], real[k]],
    ];
    const { color } = look;
    return {
      traces: [
        line(look, joined([...x.keys()].map(gap)), color.rule, { width: 1.2 }),
        line(look, joined([gap(winner)]), color.fit, { name: "Winner", width: 5 }),
        dots(look, { x, y: tested }, color.test, {
          name: "Test error",
          symbol: "diamond",
          size: 11,
        }),
        dots(look, { x, y: real }, color.truth, { name: "Error on new data", size: 9 }),
      ],
      layout: frame(
        look,
        {
          title: "Candidate",
          range: [0.3, x.length + 0.7],
          more: { showgrid: false, ...(x.length <= 10 && { dtick: 1 }) },
        },
        { title: errorName(fits[0].task), range: [0, 1.08 * extent([...tested, ...real])[1]] },
      ),
      summary: `${x.length > 1 ? `The winner, number ${x[winner]},` : "The candidate"} scores ${number(tested[winner], 2)} on the ${counted(fits[0].rows.test, "test row")}. On new data its error is ${number(real[winner], 2)}.`,
      table: () =>
        byColumns([
          ["Candidate", x],
          ["Test error", tested],
          ["Error on new data", real],
        ]),
    };
  },
};
