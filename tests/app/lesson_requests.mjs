// The requests that each step's charts make, taken from the pages' own code.
// Reads {catalog, steps, samples} as JSON, and writes them by step, sample, case, chart and answer.

import { json } from "node:stream/consumers";

const { catalog, steps, samples } = await json(process.stdin);

// All that the modules ask of a page while they load is its catalog.
globalThis.HTMLElement = class {
  textContent = JSON.stringify(catalog);
};
globalThis.document = { querySelector: () => new HTMLElement() };

const { FIGURES } = await import("../../static/js/figures/index.js");
const { requestOf, stateOf, withSettings } = await import("../../static/js/lessons/states.js");
const { read } = await import("../../static/js/state/paths.js");

const byName = (names, value) => Object.fromEntries(names.map((name) => [name, value(name)]));

function sampleOf({ script, answers }, presses) {
  const opening = stateOf(script);
  const seeds = script.seeds.map((path) => [path, (read(opening, path) ?? 0) + presses]);
  return byName(["", ...Object.keys(script.cases)], (name) => {
    const state = stateOf(script, name, withSettings(opening, seeds));
    return byName(Object.keys(answers), (chart) =>
      byName(answers[chart], (answer) => requestOf(script, state, chart, answer)),
    );
  });
}

const requests = steps.map((step) =>
  Array.from({ length: step.script.seeds.length ? samples : 1 }, (_, k) => sampleOf(step, k)),
);
process.stdout.write(JSON.stringify({ figures: Object.keys(FIGURES), requests }));
