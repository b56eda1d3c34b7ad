/** Gradient descent, epoch by epoch: the losses, and the weights. */

import { counted, errorName, number } from "../format.js";
import { descends } from "../state/catalog.js";
import { trainRequest } from "../state/requests.js";
import { byColumns, nothing } from "./drawing.js";
import { frame } from "./frame.js";
import { endLabels, endNames, GUTTER, roomFor, termLines } from "./lines.js";
import { clamp, extent, HAIR, nearest, padded } from "./numbers.js";
import { dots, line } from "./traces.js";

/** Epoch 0 has no place on a log axis, so it is drawn half a step before epoch 1. */
const BEFORE_FIRST = 0.6;

/** The epoch on show, the player that moves it, and a log axis of epochs. @param {TrainResult} train @param {State} state */
export function timeline({ epochs, returned_epoch, stopped_epoch }, state) {
  const index = nearest(epochs, state.view.epoch ?? returned_epoch);
  const x = epochs.map((epoch) => epoch || BEFORE_FIRST);
  const ticks = [0, 1, 10, 100, 1000, 10_000, 100_000];
  const more = {
    tickvals: ticks.map((tick) => tick || BEFORE_FIRST),
    ticktext: ticks.map((tick) => number(tick)),
  };
  return {
    index,
    x,
    /** @type {import("./frame.js").AxisStyle} */
    style: {
      title: "",
      type: "log",
      range: [BEFORE_FIRST, Math.max(stopped_epoch, 1) * 1.08],
      more,
    },
    /** @type {Pick<Drawing, "scrub" | "marker" | "pick">} */
    controls: {
      scrub: { label: "Epoch", path: "view.epoch", values: epochs, index, playable: true },
      marker: { x: x[index], label: `epoch ${number(epochs[index])}` },
      pick: (at) => ({ "view.epoch": epochs[nearest(x.map(Math.log), Math.log(at.x))] }),
    },
  };
}

/** @param {TrainResult} train @param {State} state */
function lossSentence(train, state) {
  const {
    epochs,
    train_loss,
    validation_loss,
    best_epoch,
    stopped_epoch,
    returned_epoch,
    exact_loss,
  } = train;
  const fall = `In ${counted(stopped_epoch, "epoch")} the training loss goes from ${number(train_loss[0])} to ${number(train_loss.at(-1))}`;
  if (!validation_loss)
    return `${fall}${exact_loss == null ? "" : `; solved exactly, it is ${number(exact_loss)}`}.`;
  const lowest = `Validation loss is lowest, ${number(validation_loss[epochs.indexOf(best_epoch)])}, at epoch ${number(best_epoch)}`;
  const stops =
    state.model.descent?.patience && returned_epoch === best_epoch && stopped_epoch > best_epoch;
  return stops
    ? `${lowest}. Training stops at ${number(stopped_epoch)}, and goes back to those weights.`
    : `${fall}. ${lowest}.`;
}

/** @type {Figure<{train: TrainResult}>} */
export const trainingFigure = {
  title: "Gradient descent",
  label: "Loss",
  suits: ({ model }) => descends(model),
  needs: (state) => ({ train: trainRequest(state) }),
  draw({ train }, state, look, facts) {
    const { epochs, train_loss, validation_loss, best_epoch, exact_loss } = train;
    const { x, style, controls } = timeline(train, state);
    const [low, high] = extent(
      [...train_loss, ...(validation_loss ?? []), exact_loss].filter((loss) => Number(loss) > 0),
    );
    const top = Math.min(high, 1e4 * (train_loss[0] || high));
    /** @type {Span} */
    const range = [Math.max(low, top / 1e8) / 1.3, top * 1.3];
    const drawn = (/** @type {number[]} */ losses) => ({
      x,
      y: losses.map((loss) => clamp(loss, [range[0] / 1e3, range[1] * 1e3])),
    });
    const best = epochs.indexOf(best_epoch);
    const { color } = look;
    const stops = !!state.model.descent?.patience;
    return {
      traces: [
        line(look, drawn(train_loss), color.train, { name: "Training", hover: true }),
        ...(validation_loss
          ? [
              line(look, drawn(validation_loss), color.validation, {
                name: "Validation",
                dash: "dash",
                hover: true,
              }),
              dots(look, { x: [x[best]], y: [validation_loss[best]] }, color.ink, {
                name: stops ? "Kept" : "Best",
                symbol: "star",
                size: 13,
              }),
            ]
          : []),
        ...(exact_loss
          ? [
              line(look, { x: style.range, y: [exact_loss, exact_loss] }, color.muted, {
                name: "Exact",
                dash: "dot",
                width: 1.5,
              }),
            ]
          : []),
      ],
      layout: frame(look, style, { title: errorName(facts.task), type: "log", range }, { b: 22 }),
      summary: lossSentence(train, state),
      table: () =>
        byColumns([
          ["Epoch", epochs],
          ["Training loss", train_loss],
          ["Validation loss", validation_loss],
        ]),
      actions: [
        {
          label: "Stop early",
          help: "Hold out validation rows, and keep the weights that do best on them.",
          pressed: stops,
          changes: {
            "model.descent.patience": stops
              ? undefined
              : Math.max(Math.round(train.stopped_epoch / 10), 10),
          },
        },
      ],
      ...controls,
    };
  },
};

/** @type {Figure<{train: TrainResult}>} */
export const trajectoryFigure = {
  title: "Gradient descent",
  label: "Weights",
  suits: ({ model }) => descends(model) && model.kind !== "network",
  needs: (state) => ({ train: trainRequest(state) }),
  draw({ train }, state, look, facts) {
    const { trajectory, terms, epochs, epochs_to_exact, exact_loss } = train;
    if (!trajectory || !terms.length)
      return nothing(
        look,
        terms.length
          ? "There are too many weights to follow."
          : "This model has only an intercept.",
      );
    const { x, style, controls } = timeline(train, state);
    const weights = trajectory.coefficients;
    const range = look.held?.y ?? padded(extent([0, ...weights.flat()]));
    const names = endNames(terms, look, facts);
    const { shown, tint, traces } = termLines(look, x, weights, null);
    const last = weights[weights.length - 1];
    const right = style.range[1] * (style.range[1] / BEFORE_FIRST) ** GUTTER;
    const ends = shown.map((j) => ({
      y: last[j],
      name: names[j],
      color: tint(j),
      rank: Math.abs(last[j]),
    }));
    const arrival =
      epochs_to_exact == null
        ? "does not get within 1% of the exact solver’s loss"
        : `is within 1% of the exact solver’s loss after ${counted(epochs_to_exact, "epoch")}`;
    return {
      traces: [...traces, ...endLabels(look, [x[x.length - 1], right / HAIR], ends, range)],
      layout: frame(
        look,
        { ...style, range: [BEFORE_FIRST, right] },
        {
          title: state.model.standardize === false ? "Weight" : "Standardized weight",
          range,
          more: { zeroline: true, zerolinecolor: look.color.rule },
        },
        { r: roomFor(names), b: 22 },
      ),
      summary: `Each line is one weight on its way from the start.${exact_loss == null ? "" : ` Descent ${arrival}.`}`,
      table: () =>
        byColumns([
          ["Epoch", epochs],
          ["Intercept", trajectory.intercepts],
          ...terms.map(
            (name, j) => /** @type {[string, Cell[]]} */ ([name, weights.map((row) => row[j])]),
          ),
        ]),
      ...controls,
    };
  },
};
