/** A bar for each coefficient. */

import { counted, number, shortened, term } from "../format.js";
import { fitRequest } from "../state/requests.js";
import { nothing } from "./drawing.js";
import { frame } from "./frame.js";
import { extent, largest, padded } from "./numbers.js";
import { barTrace, plain, words } from "./traces.js";

/** @type {Figure<{fit: FitResult}>} */
export const weightsFigure = {
  title: "Coefficients",
  label: "Coefficients",
  suits: ({ model }) => model.kind !== "network",
  needs: (state) => ({ fit: fitRequest(state) }),
  draw({ fit }, state, look, facts) {
    const { terms, coefficients, standardized_coefficients: scaled, intercept, model } = fit;
    if (!terms.length)
      return nothing(look, `This model is only its intercept, ${number(intercept)}.`);
    const isFormula = model.kind === "formula";
    const inUnits = isFormula || state.view.units;
    const values = inUnits ? coefficients.map((value) => value ?? 0) : scaled;
    const sizes = values.map(Math.abs);
    const shown = largest(sizes, Math.max(4, Math.floor((look.height / look.scale - 44) / 13.5)));
    const truth = fit.picture?.true_terms;
    /** @param {number[]} chosen @param {string} color @param {string} [name] */
    const bars = (chosen, color, name) => {
      const points = { x: chosen.map((j) => values[j]), y: chosen.map((j) => shown.indexOf(j)) };
      return { ...barTrace(look, points, color, { name, width: 0.66 }), orientation: "h" };
    };
    const names = shown.map(
      (j) => shortened(term(terms[j], facts.names), 22) + (truth?.[j] ? " ✓" : ""),
    );
    const labels = shown.map((j, y) => ({
      x: values[j],
      y,
      text: ` ${number(values[j])} `,
      position: values[j] < 0 ? "middle left" : "middle right",
    }));
    const title = inUnits
      ? "Coefficient, in the data’s units"
      : model.standardize
        ? "Coefficient of the standardized term"
        : "Coefficient, as the penalty sees it";
    const zeros = scaled.filter((value) => value === 0).length;
    const top = sizes.indexOf(extent(sizes)[1]);
    return {
      traces: [
        ...(truth
          ? [
              bars(
                shown.filter((j) => truth[j]),
                look.color.fit,
                "✓ In the truth",
              ),
              bars(
                shown.filter((j) => !truth[j]),
                look.color.pinned,
                "Not in the truth",
              ),
            ]
          : [bars(shown, look.color.fit)]),
        words(look, labels),
      ],
      layout: {
        ...frame(
          look,
          {
            title,
            range: padded(extent([0, ...values]), 0.2),
            more: { zeroline: true, zerolinecolor: look.color.muted },
          },
          {
            range: [shown.length - 0.4, -0.6],
            more: {
              tickvals: [...shown.keys()],
              ticktext: names.map(plain),
              showgrid: false,
              showline: false,
            },
          },
          { t: 4, l: 16 + 7 * Math.max(...names.map((name) => name.length)) },
        ),
        barmode: "overlay",
      },
      summary:
        (sizes[top]
          ? `Of ${counted(terms.length, isFormula ? "parameter" : "term")}, ${term(terms[top], facts.names)} has the largest coefficient`
          : "Every coefficient is 0") +
        (zeros && sizes[top] ? `, and ${zeros} ${zeros === 1 ? "is" : "are"} exactly 0.` : ".") +
        (shown.length < terms.length
          ? ` The ${shown.length} largest are drawn; the table has all.`
          : ""),
      table: () => ({
        columns: ["Term", "In the data’s units", "As the penalty sees it"],
        rows: [
          ...(isFormula ? [] : [["Intercept", intercept, null]]),
          ...terms.map((name, j) => [name, coefficients[j], scaled[j] ?? null]),
        ],
      }),
      actions: isFormula
        ? []
        : [
            {
              label: "Standardized",
              help: "As the penalty sees them, which makes terms comparable.",
              pressed: !inUnits,
              changes: { "view.units": undefined },
            },
            {
              label: "Data’s units",
              help: "As in the equation.",
              pressed: !!inUnits,
              changes: { "view.units": true },
            },
          ],
    };
  },
};
