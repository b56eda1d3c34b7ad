/** The axes and margins of a chart. */

import { moment, number, shortened } from "../format.js";
import { plain } from "./traces.js";

/** @typedef {{l: number, r: number, t: number, b: number}} Margins */

/** The margins of a chart with no labels above it. */
export const TIGHT = { l: 52, r: 12, t: 8, b: 38 };

/** Ranges that differ by more are probably in different units, and would leave only a thin strip. */
const MOST_STRETCH = 2.5;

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

/** 10⁻⁵ rather than 1×10⁻⁵. @param {number} value */
export const tickText = (value) => number(value).replace(/^1×/, "");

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
  return { tickvals, ticktext: tickvals.map(tickText) };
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
 * @param {Partial<Margins>} margins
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

/** The size of the plot inside these margins, before `look.scale`. @param {Look} look @param {Margins} margins */
const inside = ({ width, height, scale }, { l, r, t, b }) => [
  width / scale - l - r,
  height / scale - t - b,
];

/** How much each axis takes in. @param {Look} look @param {AxisStyle} x @param {AxisStyle} y */
const lengths = ({ held }, x, y) =>
  [held?.x ?? x.range, held?.y ?? y.range].map(([low, high]) => high - low);

/**
 * A frame in which a step is equally long on both axes, so that circles are round. The margins take
 * the room that is left over.
 * @param {Look} look @param {AxisStyle} x @param {AxisStyle} y
 */
export function trueFrame(look, x, y) {
  const { l, r, t, b } = { ...TIGHT, l: tickRoom(y) };
  const [width, height] = inside(look, { l, r, t, b });
  const [across, up] = lengths(look, x, y);
  const unit = Math.min(width / across, height / up);
  const [side, end] = [(width - unit * across) / 2, (height - unit * up) / 2];
  return frame(look, x, y, { l: l + side, r: r + side, t: t + end, b: b + end });
}

/** A plane of two quantities: on equal scales if their ranges are alike, and else filling the chart. @param {Look} look @param {AxisStyle} x @param {AxisStyle} y */
export function planeFrame(look, x, y) {
  const [across, up] = lengths(look, x, y);
  const areAlike =
    x.type !== "date" && y.type !== "date" && Math.max(across / up, up / across) <= MOST_STRETCH;
  return areAlike ? trueFrame(look, x, y) : frame(look, x, y, { t: TIGHT.t });
}

/** Ranges that fill a TIGHT frame on equal scales, and take in a circle around (centre, centre). @param {Look} look @param {number} centre @param {number} radius @returns {Span[]} */
export function rangesAround(look, centre, radius) {
  const sides = inside(look, TIGHT);
  const reaches = sides.map((side) => (radius * side) / Math.min(...sides));
  return reaches.map((reach) => [centre - reach, centre + reach]);
}
