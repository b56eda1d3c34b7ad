/** Editing the drawn points, with undo and redo. */

import { changesFor, MOST_POINTS, placed, sketchOf } from "./sketch.js";

/** @typedef {import("./sketch.js").Sketch} Sketch */
/** @typedef {import("./sketch.js").Point} Point */

const MOST_STEPS = 200;

export class Editor {
  /** What a click does: add a point of class "0" or "1", or "erase". */
  tool = "0";
  /** @type {Sketch[]} */
  past = [];
  /** @type {Sketch[]} */
  future = [];
  #store;

  /** @param {Store} store */
  constructor(store) {
    this.#store = store;
  }

  get sketch() {
    return sketchOf(this.#store.get());
  }

  /** @param {string} tool */
  setTool(tool) {
    this.tool = tool;
    this.#store.tell();
  }

  /** Begin a step, which Undo takes back whole. */
  checkpoint(sketch = this.sketch) {
    if (sketch) this.past = [...this.past.slice(1 - MOST_STEPS), sketch];
    this.future = [];
  }

  /** @param {{across: number, up: number}} at @returns {number} The new point's index, or −1. */
  add({ across, up }) {
    const { sketch } = this;
    if (!sketch || sketch.points.length >= MOST_POINTS) return -1;
    const label = sketch.classes ? Number(this.tool === "1") : undefined;
    this.checkpoint();
    this.show({ ...sketch, points: [...sketch.points, placed(sketch, { across, up, label })] });
    return sketch.points.length;
  }

  /** Part of the current step. @param {number} index @param {{across: number, up: number}} to */
  move(index, { across, up }) {
    const { sketch } = this;
    if (!sketch?.points[index]) return;
    const point = placed(sketch, { ...sketch.points[index], across, up });
    this.show({ ...sketch, points: sketch.points.with(index, point) });
  }

  /** @param {number} index */
  remove(index) {
    const { sketch } = this;
    if (!sketch?.points[index]) return;
    this.checkpoint();
    this.show({ ...sketch, points: sketch.points.toSpliced(index, 1) });
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  /** @param {Sketch} sketch @param {Changes} also */
  show(sketch, also = {}) {
    this.#store.set({ ...changesFor(sketch), ...also });
  }

  /** @param {Sketch[]} from @param {Sketch[]} to */
  #travel(from, to) {
    const [now, next] = [this.sketch, from.pop()];
    if (!next) return;
    if (now) to.push(now);
    this.show(next);
  }
}
