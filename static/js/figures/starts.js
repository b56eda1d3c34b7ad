/** Where gradient descent sets out: how steep it is there, and what the first weights cost. */

import { number, term } from "../format.js";
import { changed } from "../state/paths.js";
import { trainRequest } from "../state/requests.js";
import { barChart } from "./bars.js";
import { largest } from "./numbers.js";

const MOST_BARS = 6;

/** @type {Figure<{train: TrainResult}>} */
export const gradientFigure = {
  title: "The first gradient",
  label: "Gradient",
  needs: (state) => ({ train: trainRequest(state) }),
  draw({ train: { first_gradient: slopes } }, state, look) {
    const bars = largest(
      slopes.map(({ size }) => size),
      MOST_BARS,
    ).map((j) => ({ label: term(slopes[j].name), value: slopes[j].size, color: look.color.train }));
    return {
      ...barChart(look, bars, { title: "Size of the gradient", top: state.view.top }),
      summary: `How steeply the loss falls along each parameter at the start.${bars.length < slopes.length ? ` The ${bars.length} steepest are drawn.` : ""}`,
    };
  },
};

/** @type {Figure<{ramp: TrainResult, xavier: TrainResult}>} */
export const startsFigure = {
  title: "Ramp against Xavier",
  label: "Starts",
  needs: (state) =>
    Object.fromEntries(
      ["ramp", "xavier"].map((init) => [
        init,
        trainRequest(changed(state, { "model.descent.init": init })),
      ]),
    ),
  draw({ ramp, xavier }, { view }, look) {
    const isEpochs = view.measure === "epochs";
    const [slow, quick] = [ramp, xavier].map((train) =>
      isEpochs ? train.epochs_to_exact : train.first_output_sd,
    );
    const shared = { color: look.color.train, instead: "not reached" };
    const bars = [
      { label: "Ramp: 0, 1, 2, …", value: slow, ...shared },
      { label: "Xavier", value: quick, ...shared },
    ];
    const title = isEpochs ? "Epochs needed" : "Standard deviation of the first outputs";
    return {
      ...barChart(look, bars, { title, top: view.top }),
      summary: isEpochs
        ? "The epochs until the loss is within 1% of the exact solver’s."
        : `Before any training, the outputs spread by ${number(slow, 2)} from the ramp, and by ${number(quick, 2)} from Xavier’s start.`,
    };
  },
};
