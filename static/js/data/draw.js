/** The Draw tab: its tools, and the drawing area over the Fit panel. */

import { watchLook } from "../charts/look.js";
import { choosing } from "../controls/generators.js";
import { buttonsInput } from "../controls/inputs.js";
import { button, find, html, isTyping, setText } from "../dom.js";
import { counted } from "../format.js";
import { isGenerated } from "../state/catalog.js";
import { createEasel } from "./easel.js";
import { Editor } from "./editor.js";
import { createPad } from "./pad.js";
import { blank, MOST_POINTS, stillNeeded, traced } from "./sketch.js";

/** @typedef {import("./sketch.js").Sketch} Sketch */
/** @typedef {import("../charts/view.js").FigureView} FigureView */

/** A model that a handful of points can carry. @param {Block} model @returns {Changes} */
const modestModel = ({ kind, degree }) => ({
  "model.degree": degree <= 3 ? degree : 3,
  "sweep.values": undefined,
  "view.pin": undefined,
  // These name the inputs, or need several.
  ...(["terms", "formula", "pca"].includes(kind) && { "model.kind": "polynomial" }),
});

/** @param {Store} store @param {Editor} editor @param {FigureView} view */
function mountCanvas(store, editor, view) {
  const easel = createEasel();
  const pad = createPad(store, editor, () => (easel.element.hidden ? view.chart : easel.chart));
  const stage = find(".stage", view.element);
  stage.append(easel.element, pad.element);

  function draw() {
    const [state, { sketch }] = [store.get(), editor];
    const isBare = !!sketch && !!stillNeeded(sketch);
    const showsPoints = (state.view.fit ?? "fit") === "fit" && !state.view.numbers?.fit;
    // The last good picture is of no use for editing points that it does not have.
    const isBehind =
      view.shown?.state.data !== state.data &&
      (view.element.classList.contains("failed") || !easel.element.hidden);
    document.body.classList.toggle("bare", isBare);
    document.body.classList.toggle("drawing", !!sketch);
    pad.element.toggleAttribute("hidden", !sketch || !(showsPoints || isBare));
    easel.show(!pad.element.hidden && (isBare || isBehind) ? sketch : undefined);
    if (!pad.element.hidden) pad.draw();
  }
  store.subscribe(draw);
  view.element.addEventListener("drawn", draw);
  watchLook(draw);
  new ResizeObserver(() => requestAnimationFrame(draw)).observe(stage);
}

/** @param {Store} store @param {FigureView} view The Fit panel. */
export function createDraw(store, view) {
  const editor = new Editor(store);
  mountCanvas(store, editor, view);

  // On a phone, the chart may be far above the tabs.
  const bringIntoView = () =>
    requestAnimationFrame(() => view.element.parentElement?.scrollIntoView({ block: "nearest" }));

  /** @param {boolean} classes */
  function startBlank(classes) {
    editor.checkpoint();
    editor.tool = "0";
    const state = store.get();
    // Drawn classes seldom overlap, so they get the penalty that generated ones start with.
    const { data, ...penalty } = classes ? choosing(state, "moons") : { data: null };
    editor.show(blank(classes), { ...penalty, ...modestModel(state.model), "view.fit": undefined });
    bringIntoView();
  }
  const tools = buttonsInput((tool) => editor.setTool(String(tool)));
  tools.labelled.ariaLabel = "Tool";
  const undo = button("Undo", () => editor.undo(), { symbol: "undo" });
  const redo = button("Redo", () => editor.redo(), { symbol: "redo" });
  const count = html("span", { class: "count" });
  const how = html("p", { class: "caption" });
  const element = html(
    "div",
    { id: "data-draw" },
    how,
    tools.labelled,
    html("div", { class: "row" }, undo, redo, count),
    html("p", { class: "caption" }, "Start again on an empty canvas:"),
    html(
      "div",
      { class: "tiles" },
      button("A curve", () => startBlank(false)),
      button("Two classes", () => startBlank(true)),
    ),
  );

  /** The latest drawing, to come back to from another tab. @type {Sketch | undefined} */
  let last;
  store.subscribe(({ data }) => {
    if (data.source !== "inline") return;
    const { sketch } = editor;
    last = sketch ?? last;
    if (!sketch?.classes && editor.tool === "1") editor.tool = "0";
    const classes = { 0: "Class 0", 1: "Class 1" };
    tools.show(editor.tool, "", { ...(sketch?.classes ? classes : { 0: "Add" }), erase: "Erase" });
    tools.labelled.hidden = !sketch;
    tools.labelled.classList.toggle("classes", !!sketch?.classes);
    [undo.disabled, redo.disabled] = [!editor.past.length, !editor.future.length];
    const total = sketch?.points.length ?? 0;
    setText(
      count,
      sketch ? counted(total, "point") + (total < MOST_POINTS ? "" : ", the most") : "",
    );
    setText(how, instructions(sketch, editor.tool));
  });

  addEventListener("keydown", (event) => {
    const key = event.key?.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || !editor.sketch) return;
    if (isTyping(event) || store.dragging || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    if (key === "y" || event.shiftKey) editor.redo();
    else editor.undo();
  });

  return {
    element,
    /**
     * Draw on the generated sample on show, unless the last drawing already began from it.
     * @param {Changes} also
     * @param {() => boolean} isWanted Whether the tab is still open, once the sample has come.
     */
    async enter(also, isWanted) {
      const { data, model } = store.get();
      const isNew = isGenerated(data) && JSON.stringify(data) !== JSON.stringify(last?.truth);
      element.ariaBusy = "true";
      const sample = isNew ? await traced(data) : undefined;
      element.ariaBusy = "false";
      if (!isWanted()) return;
      if (sample) editor.checkpoint(last);
      const sketch = sample ?? last;
      const shown = { "view.fit": undefined, "view.numbers.fit": undefined };
      editor.show(sketch ?? blank(false), {
        ...also,
        ...shown,
        ...(!sketch && modestModel(model)),
      });
      bringIntoView();
    },
  };
}

/** @param {Sketch | undefined} sketch @param {string} tool */
function instructions(sketch, tool) {
  if (!sketch) return "These points cannot be edited on a flat chart.";
  if (tool === "erase") return "Click a point on the Fit chart to remove it. Undo brings it back.";
  return "Click the Fit chart to add a point. Drag one, and watch the fit follow.";
}
