/** The state of one lab or lesson step, which its controls and figures share. */

import { roundOffOf } from "../format.js";
import { painted } from "./api.js";
import { follow } from "./follow.js";
import { changed } from "./paths.js";
import { fitRequest } from "./requests.js";
import { settled } from "./rules.js";

/** @type {State} */
export const BLANK = { data: {}, model: {}, split: {}, sweep: {}, cv: {}, biasvar: {}, view: {} };

export class Store {
  /** @type {State} */
  #state;
  /** @type {Set<(state: State) => void>} */
  #listeners = new Set();
  /** @type {Map<unknown, Problem[]>} */
  #problems = new Map();
  #telling = false;
  /** Whether a slider or a point is being dragged. Axes hold still meanwhile. */
  dragging = false;
  /** @type {Facts} */
  facts = {
    task: "regression",
    inputs: 1,
    names: [],
    terms: 2,
    drawable: true,
    rows: 0,
    roundOff: 0,
    model: {},
  };

  /** @param {Partial<State>} state */
  constructor(state) {
    this.#state = { ...BLANK, ...state };
    follow(
      this,
      (now) => ({ fit: fitRequest(now) }),
      ({ answers }) => answers && this.learn(factsOf(answers.fit)),
    );
  }

  get() {
    return this.#state;
  }

  /** Change settings, and with them any others that would lose their meaning. @param {Changes} changes */
  set(changes) {
    this.#state = settled(changed(this.#state, changes), this.#state, changes);
    this.tell();
  }

  /** @param {Partial<State>} state */
  replace(state) {
    this.#state = { ...BLANK, ...state };
    this.tell();
  }

  /**
   * Call the listener now, and after each change of state, facts, problems or dragging.
   * @param {(state: State) => void} listener
   * @returns {() => void} Unsubscribes.
   */
  subscribe(listener) {
    this.#listeners.add(listener);
    listener(this.#state);
    return () => void this.#listeners.delete(listener);
  }

  /** @param {boolean} dragging */
  setDragging(dragging) {
    if (dragging === this.dragging) return;
    this.dragging = dragging;
    this.tell();
  }

  /** Why requests are being refused at the moment. */
  problems() {
    return [...this.#problems.values()].flat();
  }

  /** @param {unknown} source @param {Problem[]} problems Replace the source's earlier ones. */
  report(source, problems) {
    if (JSON.stringify(problems) === JSON.stringify(this.#problems.get(source) ?? [])) return;
    if (problems.length) this.#problems.set(source, problems);
    else this.#problems.delete(source);
    this.tell();
  }

  /** Call the listeners, once for all the changes made in this turn. */
  tell() {
    if (this.#telling) return;
    this.#telling = true;
    queueMicrotask(() => {
      this.#telling = false;
      for (const listener of this.#listeners) {
        try {
          listener(this.#state);
        } catch (error) {
          reportError(error);
        }
      }
    });
  }

  /** @param {Partial<Facts>} news */
  learn(news) {
    const facts = { ...this.facts, ...news };
    if (JSON.stringify(facts) === JSON.stringify(this.facts)) return;
    this.facts = facts;
    // Facts come with a fit, and in a drag nothing should stand between it and the screen.
    if (this.dragging) void painted().then(() => this.tell());
    else this.tell();
  }
}

/** @param {FitResult} fit @returns {Facts} */
function factsOf(fit) {
  const { task, picture, terms, rows, model } = fit;
  return {
    task,
    inputs: picture?.inputs.length ?? 1,
    names: picture?.inputs.map((input) => input.name) ?? [],
    terms: terms.length,
    drawable: !!picture?.grid.length,
    rows: rows.used - rows.test,
    roundOff: roundOffOf(fit),
    model,
  };
}
