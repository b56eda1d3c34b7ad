/** A legend in HTML, which wraps, can be read aloud, and costs a redraw nothing. */

import { html, rebuild, svg } from "../dom.js";

/** @type {Record<string, string>} */
const DASHES = { dash: "5 3", dot: "1.5 3", dashdot: "6 2 1.5 2" };
/** @type {Record<string, string>} */
const SHAPES = {
  circle: "M6 6a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  square: "M6.5 2.5h7v7h-7z",
  diamond: "M10 1.5l4.5 4.5l-4.5 4.5l-4.5-4.5z",
  "triangle-up": "M10 1.5l4.5 8.5h-9z",
  star: "M10 .5l1.5 3.9l4.2.2l-3.3 2.6l1.1 4.1l-3.5-2.3l-3.5 2.3l1.1-4.1l-3.3-2.6l4.2-.2z",
};

/** The hatching of a bar, over its square. @type {Record<string, string>} */
const HATCHES = {
  "/": "M6.5 6l3.5-3.5M6.5 9.5l7-7M10 9.5l3.5-3.5",
  x: "M6.5 9.5l7-7M6.5 2.5l7 7",
  ".": "M8 4.5h1M11 4.5h1M8 7.5h1M11 7.5h1",
};

/** @param {Trace} trace */
function swatch({ type, mode = "", line, marker }) {
  const [, shape, open] =
    /^(.*?)(-open)?$/.exec(marker?.symbol ?? (type === "bar" ? "square" : "circle")) ?? [];
  return svg(
    "svg",
    { viewBox: "0 0 20 12", "aria-hidden": "true" },
    mode.includes("lines") &&
      svg("path", {
        d: "M0 6h20",
        stroke: line.color,
        "stroke-width": 2,
        "stroke-dasharray": DASHES[line.dash],
      }),
    (mode.includes("markers") || type === "bar") &&
      svg("path", {
        d: SHAPES[shape],
        fill: open ? "none" : marker.color,
        stroke: open && marker.color,
        "stroke-width": 1.4,
      }),
    marker?.pattern &&
      svg("path", { d: HATCHES[marker.pattern.shape], stroke: marker.pattern.fgcolor }),
  );
}

/** List the traces that have a `meta`, which is their name as plain text. @param {Element} list @param {Trace[]} traces */
export function showLegend(list, traces) {
  const listed = traces.filter((trace) => trace.meta);
  const content = listed.map(({ meta, mode, line, marker }) => [
    meta,
    mode,
    line?.color,
    line?.dash,
    marker?.color,
  ]);
  rebuild(list, content, () =>
    listed.map((trace) => html("li", {}, trace.mode !== "none" && swatch(trace), trace.meta)),
  );
}
