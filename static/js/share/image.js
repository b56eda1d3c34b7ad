/** A chart as an image that stands alone, with its legend and marker drawn in. */

import { CONFIG } from "../charts/chart.js";
import { pageLook } from "../charts/look.js";
import { FIGURES } from "../figures/index.js";

export const WIDTH = 640;
export const HEIGHT = 400;
/** The strip above the chart, which holds up to two lines of legend. */
const LEGEND_HEIGHT = 44;
/** Enough for a slide that fills a full-HD projector. */
const PNG_WIDTH = 1920;

/** The current setting as a line, unless it is past the end of the axis. @param {Drawing} drawing @param {Look} look */
function markerShapes({ marker, layout: { xaxis } }, { color, stroke }) {
  if (!marker) return [];
  const [left, right] = xaxis.range;
  const along = ((xaxis.type === "log" ? Math.log10(marker.x) : marker.x) - left) / (right - left);
  if (!(along >= 0 && along <= 1)) return [];
  const label = {
    text: marker.label,
    textposition: marker.low ? "start" : "end",
    textangle: 0,
    xanchor: along > 0.8 ? "right" : "left",
    yanchor: marker.low ? "bottom" : "top",
    font: { color: color.fit },
  };
  const line = { color: color.fit, width: 1.5 * stroke };
  return [{ type: "line", x0: marker.x, x1: marker.x, yref: "paper", y0: 0, y1: 1, line, label }];
}

/**
 * @param {NonNullable<import("../charts/view.js").FigureView["shown"]>} shown
 * @param {Facts} facts
 * @param {"png" | "svg"} format
 * @returns {Promise<string>} A data: URL.
 */
export function imageOf({ name, answers, state }, facts, format) {
  const [width, height] = [WIDTH, HEIGHT].map((size) => Math.round(size * pageLook().scale));
  const room = Math.round(LEGEND_HEIGHT * pageLook().scale);
  const look = { ...pageLook(), width, height: height - room };
  const drawing = FIGURES[name].draw(answers, state, look, facts);
  const { margin } = drawing.layout;
  const layout = {
    ...drawing.layout,
    width,
    height,
    margin: { ...margin, t: margin.t + room },
    paper_bgcolor: look.color.paper,
    showlegend: true,
    legend: {
      orientation: "h",
      x: 0,
      y: 1,
      yref: "container",
      yanchor: "top",
      bgcolor: "rgba(0,0,0,0)",
    },
    shapes: [...(drawing.layout.shapes ?? []), ...markerShapes(drawing, look)],
  };
  // Plotly writes into what it is given, so it gets a copy.
  const figure = JSON.parse(JSON.stringify({ data: drawing.traces, layout, config: CONFIG }));
  const scale = format === "png" ? PNG_WIDTH / width : 1;
  return Plotly.toImage(figure, { format, width, height, scale });
}
