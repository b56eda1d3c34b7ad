/** The Export dialog: a chart as an image, its numbers as CSV, and the code behind it. */

import { buttonsInput } from "../controls/inputs.js";
import { createDialog } from "../dialog.js";
import { button, html, setText } from "../dom.js";
import { FIGURES } from "../figures/index.js";
import { createCode } from "./code.js";
import { download } from "./copy.js";
import { csv } from "./csv.js";
import { HEIGHT, imageOf, WIDTH } from "./image.js";

/** @typedef {import("../charts/view.js").FigureView} FigureView */

/** @param {Store} store @param {Record<string, FigureView>} panels @returns {() => void} Opens it. */
export function createExport(store, panels) {
  let chosen = "";
  const charts = buttonsInput((name) => {
    chosen = String(name);
    void draw();
  });
  charts.labelled.ariaLabel = "Chart";
  const image = html("img", { alt: "The chart as it will be saved", width: WIDTH, height: HEIGHT });
  const summary = html("p", { class: "caption" });

  /** @param {"png" | "svg" | "csv"} format */
  async function save(format) {
    const view = panels[chosen];
    if (!view.shown || !view.drawing) return;
    const title = FIGURES[view.shown.name].title.toLowerCase().replace(/\W+/g, "-");
    const content =
      format === "csv"
        ? new Blob([csv(view.drawing.table())], { type: "text/csv" })
        : await imageOf(view.shown, store.facts, format);
    download(`fitscope-${title}.${format}`, content);
  }
  const symbol = "download";
  const files = html(
    "section",
    {},
    charts.labelled,
    html("div", { class: "frame" }, image),
    html(
      "div",
      { class: "row" },
      button("PNG", () => save("png"), { symbol }),
      button("SVG", () => save("svg"), { symbol }),
      button("Numbers as CSV", () => save("csv"), { symbol }),
    ),
    summary,
  );
  const code = createCode(store);
  const body = html("div", { class: "halves" }, files, code.element);
  const nothing = html("p", {}, "There is no chart to export yet.");
  const dialog = createDialog("export", "Export", body, nothing);

  let turn = 0;
  async function draw() {
    const ready = Object.entries(panels).flatMap(([name, { shown, element }]) =>
      shown && element.checkVisibility() && !document.body.classList.contains("bare")
        ? [[name, FIGURES[shown.name].title]]
        : [],
    );
    [body.hidden, nothing.hidden] = [!ready.length, ready.length > 0];
    if (!ready.some(([name]) => name === chosen)) chosen = ready[0]?.[0] ?? "";
    const view = panels[chosen];
    if (!view?.shown) return;
    charts.show(chosen, "", Object.fromEntries(ready));
    const hasFailed = view.element.classList.contains("failed");
    const stale = hasFailed ? "This is the last chart that could be drawn. " : "";
    setText(summary, stale + (view.drawing?.summary ?? ""));
    if (hasFailed) code.clear("The current settings give no chart, so there is no code for them.");
    else code.show(view.requests(view.shown.state), view.shown.state);
    const mine = ++turn;
    files.ariaBusy = "true";
    const source = await imageOf(view.shown, store.facts, "svg");
    if (mine === turn) [image.src, files.ariaBusy] = [source, "false"];
  }

  for (const [name, view] of Object.entries(panels)) {
    view.element.addEventListener("drawn", () => {
      if (dialog.open && (name === chosen || !chosen)) void draw();
    });
  }
  dialog.addEventListener("close", () => dialog.open || code.clear());
  return () => {
    dialog.showModal();
    void draw();
  };
}
