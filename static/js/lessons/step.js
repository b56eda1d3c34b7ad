/** One step: the student predicts, tries, and then reads why. */

import { find, setText } from "../dom.js";
import { mountBench } from "./bench.js";
import { showLiveNumbers } from "./live.js";
import { progressOf, remember } from "./progress.js";

/** @param {HTMLElement} section @param {string} lesson @param {number} number @param {() => void} onProgress */
export function mountStep(section, lesson, number, onProgress) {
  /** @type {import("./states.js").StepScript} */
  const script = JSON.parse(section.dataset.script ?? "");
  const { store, views } = mountBench(section, script);
  const choices = [...section.querySelectorAll(".choice")];
  const [explain, explanation] = [find(".explain", section), find(".explanation", section)];
  for (const part of [".opening", ".predict", ".bench"])
    showLiveNumbers(find(part, section), script, store);

  function uncover() {
    for (const slot of section.querySelectorAll(".covered")) slot.classList.remove("covered");
  }

  function show() {
    const { choice, explained } = progressOf(lesson, number);
    if (choice !== undefined || explained) uncover();
    choices.forEach((button, k) => {
      button.ariaPressed = String(k === choice);
      button.ariaDisabled = String(!!explained);
      const verdict = button.matches(".right") ? "✓ Right" : "✗ Your guess";
      setText(find(".verdict", button), explained ? verdict : "");
    });
    explain.classList.toggle("primary", choice !== undefined);
    section.classList.toggle("predicted", choice !== undefined);
    if (explained && explanation.hidden) {
      [explain.hidden, explanation.hidden] = [true, false];
      section.classList.add("explained");
      showLiveNumbers(explanation, script, store);
    }
    onProgress();
  }

  /** @param {import("./progress.js").StepProgress} news */
  function advance(news) {
    if (explanation.hidden) remember(lesson, number, news);
    show();
  }

  choices.forEach((button, choice) => button.addEventListener("click", () => advance({ choice })));
  explain.addEventListener("click", () => {
    advance({ explained: true });
    explanation.focus();
  });
  for (const button of section.querySelectorAll(".cover button"))
    button.addEventListener("click", uncover);
  show();
  return { script, store, views };
}
