/** Waiting for an answer: the sign of it, how far a slow request has come, and a way to cancel. */

import { button, html, setText } from "../dom.js";

const SLOW_MS = 500;

/** @type {WeakMap<HTMLElement, number>} */
const timers = new WeakMap();

/**
 * Mark an element as busy, and as `slow` once it has had nothing new to show for a while. A delayed
 * CSS transition would look the same, but it has the chart painted afresh at each move of a slider.
 * @param {HTMLElement} element
 * @param {import("../state/follow.js").Outcome} outcome
 */
export function showBusy(element, { busy, answers }) {
  if (element.ariaBusy !== String(busy)) element.ariaBusy = String(busy);
  if (answers || !busy) {
    clearTimeout(timers.get(element));
    timers.delete(element);
    element.classList.toggle("slow", false);
  }
  if (!busy || timers.has(element)) return;
  const timer = setTimeout(() => element.classList.add("slow"), SLOW_MS);
  timers.set(element, timer);
}

export function createWaiting() {
  let cancel = () => {};
  const words = html("span");
  const bar = html("progress", { "aria-label": "Progress" });
  const stop = button("Cancel", () => cancel());
  const element = html("div", { class: "waiting card", hidden: true }, words, bar, stop);

  return {
    element,
    /** @param {import("../state/follow.js").Outcome["progress"]} progress */
    show(progress) {
      element.hidden = !progress;
      if (!progress) return;
      ({ cancel } = progress);
      setText(words, progress.state === "waiting" ? "Waiting for a turn" : "Computing");
      if (progress.done == null) bar.removeAttribute("value");
      else bar.value = progress.done;
    },
  };
}
