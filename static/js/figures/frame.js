/** The axes and margins of a chart. */

import { moment, number, shortened } from "../format.js";
import { plain } from "./traces.js";

/**
 * @typedef {object} AxisStyle
 * @property {string} [title]
 * @property {Span} range In the data's units, also on a log axis.
 * @property {"linear" | "log" | "date"} [type]
 * @property {Layout} [more] Plotly's own attributes.
 */

/** @param {Look} look @param {AxisStyle} style @param {number} pixels @param {number} tickGap */
function axis(look, { title = "", range, type = "linear", more }, pixels, tickGap) {
  const most = Math.max(3, Math.floor(pixels / (tickGap * look.scale)));
  const shown =
    type === "log" ? range.map(Math.log10) : type === "date" ? range.map(moment) : range;
  return {
    type,
    range: shown,
    title: {
      text: plain(shortened(title, Math.floor(pixels / (6.2 * look.scale)) + 5)),
      standoff: 5 * look.scale,
      font: { size: 12 * look.scale },
    },
    fixedrange: true,
    automargin: false,
    gridcolor: look.color.grid,
    zeroline: false,
    ticks: "",
    showline: true,
    linecolor: look.color.rule,
    ticklabelstandoff: 3,
    tickangle: 0,
    exponentformat: "power",
    minexponent: 4,
    nticks: most + 1,
    ...(type === "log" && logTicks(range, most)),
    ...more,
  };
}

/** Whole numbers such as 2, 20 and 200, where Plotly would print a bare 2 for each. @param {Span} range @param {number} most */
function logTicks([low, high], most) {
  const decades = Math.log10(high / low);
  const steps = 3 * decades <= most + 1 ? [1, 2, 5] : 2 * decades <= most + 1 ? [1, 3] : [1];
  const stride = Math.max(1, Math.ceil(decades / (most + 1)));
  const tickvals = [];
  for (
    let power = stride * Math.floor(Math.log10(low) / stride);
    power <= Math.log10(high);
    power += stride
  ) {
    tickvals.push(...steps.map((step) => Number(`${step}e${power}`)));
  }
  return { tickvals, ticktext: tickvals.map((value) => number(value).replace(/^1×/, "")) };
}

/** Room for the widest tick label. @param {AxisStyle} style */
function tickRoom({ range, type, more }) {
  if (more?.visible === false) return 8;
  const [size, span] = [Math.max(...range.map(Math.abs)), range[1] - range[0]];
  if (type === "date") return 76;
  if (size >= 1e4 || (type === "log" ? range[0] < 1e-3 : span < 0.02 || span < size / 100))
    return 72;
  return size >= 1e3 || range[0] <= -100 || span < 0.2 ? 62 : 52;
}

/**
 * A layout with fixed margins, so that nothing is measured and nothing shifts.
 * @param {Look} look
 * @param {AxisStyle} x
 * @param {AxisStyle} y
 * @param {{l?: number, r?: number, t?: number, b?: number}} margins
 * @returns {Layout}
 */
export function frame(look, x, y, margins = {}) {
  const side = y.more?.side === "right" ? { l: 12, r: tickRoom(y) } : { l: tickRoom(y), r: 12 };
  const wanted = { ...side, t: 16, b: x.more?.visible === false ? 4 : 38, ...margins };
  const margin = Object.fromEntries(
    Object.entries(wanted).map(([edge, size]) => [edge, Math.round(size * look.scale)]),
  );
  return {
    margin: { ...margin, autoexpand: false },
    xaxis: axis(look, x, look.width - margin.l - margin.r, 58),
    yaxis: axis(look, y, look.height - margin.t - margin.b, 34),
    font: { family: look.font, size: 11.5 * look.scale, color: look.color.muted },
    hoverlabel: {
      bgcolor: look.color.paper,
      bordercolor: look.color.rule,
      font: { family: look.font, color: look.color.ink },
    },
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    showlegend: false,
    dragmode: false,
    hovermode: "closest",
  };
}

/** An axis that only positions things. @param {Span} range @returns {AxisStyle} */
export const unseen = (range) => ({ range, more: { visible: false } });
