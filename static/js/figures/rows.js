/** Which row does what: a strip of cells for each fold, or one block for a single split. */

import { counted, number } from "../format.js";
import { foldsRequest } from "../state/requests.js";
import { byColumns, nothing } from "./drawing.js";
import { frame, unseen } from "./frame.js";
import { PART_NAMES } from "./scene.js";
import { barTrace, words } from "./traces.js";

const MOST_CELLS = 2500;
const HATCHES = { train: undefined, validation: "/", test: "x" };
const PARTS = /** @type {const} */ (["train", "validation", "test"]);

/** @typedef {{column: number, strip: number, part: keyof typeof HATCHES}} Square */

/** @param {number | null} fold The row's. @param {number} heldOut @returns {Square["part"]} */
const partOf = (fold, heldOut) =>
  fold === null ? "test" : fold === heldOut ? "validation" : "train";

/** @param {Look} look @param {Square[]} squares @param {(part: Square["part"], count: number) => string} name */
function squareTraces(look, squares, name) {
  return PARTS.flatMap((part) => {
    const own = squares.filter((square) => square.part === part);
    const points = { x: own.map(({ column }) => column + 0.5), y: own.map(() => 0.8) };
    const style = { name: name(part, own.length), width: 0.84, hatch: HATCHES[part] };
    const base = own.map(({ strip }) => -strip - 0.9);
    return own.length ? { ...barTrace(look, points, look.color[part], style), base } : [];
  });
}

/** @param {Look} look @param {number} columns @param {number} strips @param {number} side The margin for words. */
function squaresFrame(look, columns, strips, side) {
  // Room that would make the cells much taller than wide is left empty.
  const cell = (look.width / look.scale - 2 * side) / columns;
  const spare = Math.max(look.height / look.scale - strips * Math.max(1.6 * cell, 48), 44) / 2;
  const margins = { l: side, r: side, t: spare, b: spare };
  return {
    ...frame(look, unseen([0, columns]), unseen([-strips, 0]), margins),
    barmode: "overlay",
  };
}

/** @param {Look} look @param {(number | null)[]} folds */
function oneSplit(look, folds) {
  const columns = Math.ceil(Math.sqrt(folds.length));
  const squares = folds.map((fold, i) => ({
    column: i % columns,
    strip: Math.floor(i / columns),
    part: partOf(fold, 0),
  }));
  return {
    traces: squareTraces(look, squares, (part, count) => `${PART_NAMES[part]}: ${count}`),
    layout: squaresFrame(look, columns, Math.ceil(folds.length / columns), 8),
    summary: "Each cell is one row of the data. A shuffle decides which part it goes to.",
  };
}

/** @param {Look} look @param {(number | null)[]} folds @param {number[]} errors @param {number} pooled */
function allFolds(look, folds, errors, pooled) {
  const squares = errors.flatMap((_, strip) =>
    folds.map((fold, column) => ({ column, strip, part: partOf(fold, strip) })),
  );
  const [x, color] = [folds.length, look.color.ink];
  const labels = [
    ...errors.flatMap((error, k) => [
      { x: 0, y: -k - 0.5, text: `Fold ${k + 1} `, position: "middle left" },
      { x, y: -k - 0.5, text: ` ${number(error, 2)}`, color },
    ]),
    { x, y: 0, text: " Error", position: "top right" },
    { x, y: -errors.length, text: "Average ", position: "bottom left" },
    { x, y: -errors.length, text: ` ${number(pooled, 2)}`, position: "bottom right", color },
  ];
  const name = (/** @type {Square["part"]} */ part) =>
    part === "validation" ? "Held out" : PART_NAMES[part];
  return {
    traces: [...squareTraces(look, squares, name), words(look, labels, "middle right", 13)],
    layout: squaresFrame(look, folds.length, errors.length, 56),
    summary: `Each column is one of the ${counted(folds.length, "row")}, and each strip is one fit. The error over all held-out rows is ${number(pooled, 2)}.`,
  };
}

/** @type {Figure<{cv: CvResult}>} */
export const rowsFigure = {
  title: "Which row does what",
  label: "Rows",
  needs: (state) => ({ cv: foldsRequest(state) }),
  draw({ cv }, _, look) {
    const errors = cv.fold_errors.map(([error]) => error);
    const { picture } = cv;
    if (
      !picture ||
      picture.total_rows > picture.folds.length ||
      picture.total_rows * errors.length > MOST_CELLS
    )
      return nothing(look, "There are too many rows or folds to draw a cell for each.");
    const { folds, rows } = picture;
    return {
      ...(errors.length > 1
        ? allFolds(look, folds, errors, cv.cv_error[0])
        : oneSplit(look, folds)),
      table: () =>
        byColumns([
          ["Row", rows.map((row) => row + 1)],
          ["Held out in fold", folds.map((fold) => (fold === null ? "Test" : fold + 1 || null))],
        ]),
    };
  },
};
