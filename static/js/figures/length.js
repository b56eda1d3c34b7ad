/** How long the vector of weights is, as λ changes. */

import { number } from "../format.js";
import { isPenalised } from "../state/catalog.js";
import { pathRequest } from "../state/requests.js";
import { byColumns } from "./drawing.js";
import { frame } from "./frame.js";
import { extent, tidy } from "./numbers.js";
import { line } from "./traces.js";

/** @type {Figure<{path: PathResult}>} */
export const lengthFigure = {
  title: "Norm of the weights",
  label: "Norm",
  needs: (state) => ({
    path: pathRequest(state, isPenalised(state.model) ? state.model.penalty : "ridge"),
  }),
  draw({ path }, { model }, look) {
    const { lambdas, penalty } = path;
    const [name, norms] =
      penalty === "lasso" ? ["L1 norm", path.l1_norm] : ["L2 norm", path.l2_norm];
    const lambda = isPenalised(model) ? model.lambda : undefined;
    return {
      traces: [
        line(look, { x: lambdas, y: norms }, look.color.ink, { name, width: 2.6, hover: true }),
      ],
      layout: frame(
        look,
        { title: "λ", type: "log", range: extent(lambdas) },
        { title: `${name} of the standardized weights`, range: [0, 1.08 * extent(norms)[1] || 1] },
      ),
      marker: lambda ? { x: lambda, label: `λ = ${number(lambda)}` } : undefined,
      summary: `As λ rises from ${number(lambdas.at(-1), 2)} to ${number(lambdas[0], 2)}, the norm goes from ${number(norms.at(-1), 2)} to ${number(norms[0], 2)}.`,
      table: () =>
        byColumns([
          ["λ", lambdas],
          [name, norms],
        ]),
      pick: ({ x }) => ({ "model.penalty": penalty, "model.lambda": tidy(x) }),
    };
  },
};
