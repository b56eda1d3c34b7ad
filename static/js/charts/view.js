/** A figure on the page: its legend, buttons, chart, table, summary and notes, kept up to date. */

import { button, html, rebuild, setText } from "../dom.js";
import { FIGURES } from "../figures/index.js";
import { unbroken } from "../format.js";
import { follow, retryAll } from "../state/follow.js";
import { Chart } from "./chart.js";
import { showLegend } from "./legend.js";
import { pageLook, watchLook } from "./look.js";
import { createPlayer } from "./player.js";
import { tableElement } from "./table.js";
import { createWaiting, showBusy } from "./waiting.js";

/** Whether a note describes the table, and so is the same in every figure. @param {Note} note */
export const isAboutData = ({ code }) => ["rows_dropped", "baseline_levels"].includes(code);

export class FigureView {
  chart = new Chart();
  #legend = html("ul", { class: "legend" });
  #actions = html("div", { class: "actions" });
  #empty = html("p", { class: "empty", hidden: true });
  #numbers = html("div", { class: "numbers", tabindex: 0, role: "group", hidden: true });
  #waiting = createWaiting();
  #stage = html(
    "div",
    { class: "stage" },
    this.chart.element,
    this.#empty,
    this.#numbers,
    this.#waiting.element,
  );
  #summary = html("p", { class: "summary" });
  #failure = html("p", { class: "failure", role: "status" });
  #notes = html("div", { class: "notes" });
  /** Holds the summary. A page may add to it. */
  caption = html("figcaption", {}, this.#summary, this.#failure, this.#notes);
  /** Which notes to show, where several figures would repeat one. @type {(note: Note) => boolean} */
  showsNote = () => true;
  /** What is on screen. @type {{name: string, answers: Record<string, any>, state: State} | undefined} */
  shown;
  /** @type {Drawing | undefined} */
  drawing;
  #size = { width: 0, height: 0 };
  /** @type {unknown[]} */
  #drawnFrom = [];
  #store;
  #choose;
  #player;

  /**
   * @param {HTMLElement} parent The figure fills it. While it is hidden, nothing is requested.
   * @param {Store} store
   * @param {string | ((state: State) => string)} name A key of FIGURES, or a way to choose one.
   */
  constructor(parent, store, name) {
    this.#store = store;
    this.#choose = typeof name === "string" ? () => name : name;
    this.#player = createPlayer(store);
    const tools = html("div", { class: "tools" }, this.#legend, this.#actions);
    this.element = html(
      "figure",
      { class: "figure", "aria-busy": "true" },
      tools,
      this.#stage,
      this.#player.element,
      this.caption,
    );
    parent.append(this.element);
    this.#measure();

    const needs = (/** @type {State} */ state) => (this.#size.width ? this.requests(state) : {});
    const refresh = follow(store, needs, (outcome) => this.#receive(outcome));
    new ResizeObserver(() => this.#measure() && requestAnimationFrame(refresh)).observe(
      this.#stage,
    );
    watchLook(() => this.#draw());

    // Plotly covers the page while a button is down, so a click never reaches the chart itself.
    this.chart.element.addEventListener("pointerdown", (down) => {
      addEventListener("pointerup", (up) => this.#pick(down, up), { once: true });
    });
  }

  /** The figure's requests, by name. */
  requests(state = this.#store.get()) {
    return FIGURES[this.#choose(state)].needs(state);
  }

  /** Show the table of numbers in place of the chart. @param {boolean} wanted */
  showNumbers(wanted) {
    if (this.#numbers.hidden !== wanted) return;
    this.#numbers.hidden = !wanted;
    this.#draw();
  }

  /** @returns {boolean} Whether the size has changed. */
  #measure() {
    const { clientWidth: width, clientHeight: height } = this.#stage;
    const same = width === this.#size.width && height === this.#size.height;
    this.#size = { width, height };
    return !same;
  }

  /** @param {import("../state/follow.js").Outcome} outcome */
  #receive(outcome) {
    const { state, refusal, busy, progress } = outcome;
    const answers = this.#belongs(outcome) ? outcome.answers : undefined;
    if (!this.#size.width) return;
    if (progress || !busy) this.#waiting.show(progress);
    if (answers) this.shown = { name: this.#choose(state), answers, state };
    if (!busy) {
      this.element.classList.toggle("failed", !!refusal);
      rebuild(this.#failure, refusal?.message, () => [
        refusal?.message,
        refusal && refusal.status !== 422 && button("Try again", retryAll),
      ]);
    }
    const { facts, dragging } = this.#store;
    if ((answers || !busy) && this.#isNew(answers, refusal, state, facts, dragging, this.#size))
      this.#draw();
    showBusy(this.element, outcome);
  }

  /** In the middle of a drag, new facts can bring another figure while answers are on their way. @param {import("../state/follow.js").Outcome} outcome */
  #belongs({ state, answers, busy }) {
    if (!busy || !answers) return true;
    const asks = this.requests(state);
    return String(Object.keys(asks).filter((name) => asks[name])) === String(Object.keys(answers));
  }

  /** The store also calls after changes that are nothing to this figure. @param {unknown[]} inputs */
  #isNew(...inputs) {
    const before = this.#drawnFrom;
    this.#drawnFrom = inputs;
    return inputs.some((input, i) => input !== before[i]);
  }

  #draw() {
    if (!this.shown || !this.#size.width) return;
    const { name, answers, state } = this.shown;
    const figure = FIGURES[name];
    const holds = this.#store.dragging && this.element.dataset.figure === name;
    const look = { ...pageLook(), ...this.#size, held: holds ? this.chart.ranges : undefined };
    const drawing = (this.drawing = figure.draw(answers, state, look, this.#store.facts));
    this.chart.show(drawing, look);
    this.element.dataset.figure = name;
    this.element.classList.toggle("pickable", !!drawing.pick);
    this.#empty.hidden = !drawing.empty;
    setText(this.#empty, drawing.empty ?? "");
    setText(this.#summary, unbroken(drawing.summary));
    showLegend(this.#legend, drawing.traces);
    this.#showActions(drawing.actions ?? []);
    this.#showNotes(Object.entries(answers));
    this.#player.show(drawing.scrub);
    if (!this.#numbers.hidden) {
      const table = drawing.table();
      this.#numbers.ariaLabel = `${figure.title}, as numbers`;
      rebuild(this.#numbers, table, () => [tableElement(table, figure.title)]);
    }
    this.element.dispatchEvent(new Event("drawn", { bubbles: true }));
  }

  /** @param {Action[]} actions */
  #showActions(actions) {
    rebuild(
      this.#actions,
      actions.map(({ changes, ...face }) => face),
      () =>
        actions.map(({ label, pressed, help }, i) => {
          const onclick = () => this.#store.set(this.drawing?.actions?.[i].changes ?? {});
          return html(
            "button",
            { type: "button", title: help, "aria-pressed": pressed?.toString(), onclick },
            label,
          );
        }),
    );
  }

  /** @param {[string, {notes: Note[]} | undefined][]} answers */
  #showNotes(answers) {
    const asks = this.requests(this.shown?.state);
    const notes = answers.flatMap(([name, answer]) =>
      asks[name]?.optional ? [] : (answer?.notes ?? []),
    );
    // Only the first note is in sight until they are opened, so a warning about the fit leads.
    notes.sort((a, b) => Number(isAboutData(a)) - Number(isAboutData(b)));
    const messages = [...new Set(notes.filter(this.showsNote).map((note) => note.message))];
    // A line that came or went during a drag would move the axes, so notes float until it ends.
    const hadRoom = this.#notes.classList.contains("roomy");
    this.#notes.classList.toggle("roomy", this.#store.dragging ? hadRoom : messages.length > 0);
    const count = messages.length > 1 && html("b", {}, `${messages.length} notes: `);
    rebuild(this.#notes, messages, () => [
      messages.length > 0 &&
        html("details", {}, html("summary", {}, count, html("span", {}, messages.join(" ")))),
    ]);
  }

  /** @param {PointerEvent} down @param {PointerEvent} up */
  #pick(down, up) {
    const moved = Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY);
    if (!this.drawing?.pick || down.button !== 0 || moved > 6) return;
    const at = this.chart.toData(up);
    if (at.inside) this.#store.set(this.drawing.pick(at));
  }
}
