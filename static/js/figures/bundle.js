/** One model fitted to many training sets, as a bundle of fits with their average. */

import { counted, errorText } from "../format.js";
import { manyFitsRequest } from "../state/requests.js";
import { byColumns, nothing } from "./drawing.js";
import {
  cells,
  curveOf,
  isDrawable,
  modelTraces,
  sceneFrame,
  truthTraces,
  whenDrawable,
} from "./scene.js";
import { aimAt } from "./target.js";
import { faded, joined, line } from "./traces.js";

const MOST_BOUNDARIES = 10;

/** @type {Figure<{many: BiasVarResult}>} */
export const bundleFigure = {
  title: "Bias and variance",
  label: "Many fits",
  suits: whenDrawable,
  needs: (state) => ({ many: manyFitsRequest(state) }),
  draw({ many }, state, look, { roundOff }) {
    const { picture } = many;
    if (!picture || !isDrawable(picture))
      return nothing(look, "Fits can be drawn for one input, or for classes with two.");
    const isCurve = picture.grid.length === 1;
    const [fits, average] = [
      picture.fits[0].slice(0, isCurve ? undefined : MOST_BOUNDARIES),
      picture.average[0],
    ];
    const style = { width: 1, name: `${fits.length} of ${counted(many.resamples, "fit")}` };
    const tint = faded(look.color.variance, 0.55);
    const bundle = isCurve
      ? [
          line(
            look,
            joined(fits.map((fit) => curveOf(picture, fit)).map(({ x, y }) => [x, y])),
            tint,
            style,
          ),
        ]
      : fits.flatMap((fit, i) => modelTraces(look, picture, fit, tint, i ? { width: 1 } : style));
    const [across, up] = picture.grid;
    /** @type {[string, Cell[]][]} */
    const where = isCurve
      ? [[picture.inputs[0].name, cells(picture, 0, across)]]
      : [
          [picture.inputs[0].name, up.flatMap(() => across)],
          [picture.inputs[1].name, up.flatMap((value) => across.map(() => value))],
        ];
    return {
      traces: [
        ...bundle,
        ...truthTraces(look, picture),
        ...modelTraces(look, picture, average, look.color.bias, {
          name: "Their average",
          width: 2.6,
        }),
      ],
      layout: sceneFrame(look, picture, state),
      summary:
        `Each training set gives another fit. Their spread makes the variance, ${errorText(many.variance[0], roundOff, 2)}` +
        (many.bias2
          ? `; their average’s gap to the truth makes the bias², ${many.bias2[0] < many.total[0] / 1000 ? "about 0" : errorText(many.bias2[0], roundOff, 2)}.`
          : ". These sets reuse the same rows, so bias cannot be told from noise."),
      table: () =>
        byColumns([
          ...where,
          ["Truth", picture.truth],
          ["Average", average],
          ...fits.map((fit, i) => /** @type {[string, Cell[]]} */ ([`Fit ${i + 1}`, fit])),
        ]),
      pick: (at) => ({
        "biasvar.aim": isCurve ? aimAt(at.x, across) : [aimAt(at.x, across), aimAt(at.y, up)],
        "view.biasvar": "target",
      }),
    };
  },
};
