/** A chart of the points alone, which stands in for the Fit chart while they cannot be fitted. */

import { Chart } from "../charts/chart.js";
import { pageLook } from "../charts/look.js";
import { html, setText } from "../dom.js";
import { pointTraces, sceneFrame } from "../figures/scene.js";
import { BLANK } from "../state/store.js";
import { stillNeeded } from "./sketch.js";

/** @param {import("./sketch.js").Sketch} sketch @returns {Scene} */
function sceneOf({ points, inputs, classes }) {
  const names = inputs === 2 ? ["x1", "x2"] : ["x"];
  return {
    inputs: names.map((name) => ({ name, type: "number" })),
    target: "y",
    classes: classes ? ["0", "1"] : null,
    total_rows: points.length,
    rows: points.map((_, i) => i),
    x: [points.map(({ across }) => across), points.map(({ up }) => up)].slice(0, inputs),
    y: points.map(({ up, label }) => label ?? up),
    grid: [],
    truth: null,
  };
}

export function createEasel() {
  const chart = new Chart();
  const prompt = html("p");
  const element = html("div", { class: "easel", hidden: true });
  return {
    element,
    chart,
    /** @param {import("./sketch.js").Sketch | undefined} sketch */
    show(sketch) {
      element.toggleAttribute("hidden", !sketch);
      if (!sketch || !element.clientWidth) return;
      if (!element.firstChild) element.append(chart.element, prompt);
      const look = { ...pageLook(), width: element.clientWidth, height: element.clientHeight };
      const scene = sceneOf(sketch);
      const parts = sketch.points.map(() => /** @type {const} */ ("train"));
      const layout = sceneFrame(look, scene, { ...BLANK, view: { frame: sketch.frame } });
      const table = () => ({ columns: [], rows: [] });
      chart.show({ traces: pointTraces(look, scene, parts), layout, summary: "", table }, look);
      setText(prompt, stillNeeded(sketch));
    },
  };
}
