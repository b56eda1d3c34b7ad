/** The parts that all figures are drawn with. */

import { moment, number, shortened } from "../format.js";

/** Plotly reads names as markup, so these become entities. @param {string} text */
export function plain(text) {
  return text.replace(/[&<>%$]/g, (sign) => `&#${sign.codePointAt(0)};`);
}

/** The parts of a trace that put it in the legend. @param {string} [name] */
export const named = (name) => (name ? { name: plain(name), meta: name } : { showlegend: false });

/** @param {string} color As #rrggbb. @param {number} opacity */
export const faded = (color, opacity) =>
  color +
  Math.round(255 * opacity)
    .toString(16)
    .padStart(2, "0");

/** @param {Curve} values @returns {Span} */
export function extent(values) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (value == null) continue;
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  return low <= high ? [low, high] : [0, 1];
}

/** @param {Span} span @param {number} share @returns {Span} */
export function padded([low, high], share = 0.06) {
  const margin = share * (high - low) || Math.abs(low) / 10 || 1;
  return [low - margin, high + margin];
}

/** @param {number} value @param {Span} span */
export const clamp = (value, [low, high]) => Math.min(Math.max(value, low), high);

/** Plotly drops a mark that round-off puts outside a log axis, so one on the edge moves in by this. */
export const HAIR = 1 + 1e-9;

/** The index of the value nearest to x. @param {number[]} values @param {number} x */
export function nearest(values, x) {
  return values.reduce(
    (best, value, i) => (Math.abs(value - x) < Math.abs(values[best] - x) ? i : best),
    0,
  );
}

/** Many lines as the x and y of one trace, which draws much faster. @param {[Curve, Curve][]} lines */
export function joined(lines) {
  return { x: lines.flatMap(([x]) => [...x, null]), y: lines.flatMap(([, y]) => [...y, null]) };
}

/**
 * @param {Look} look
 * @param {{x: Curve, y: Curve}} points
 * @param {string} color
 * @param {{name?: string, width?: number, dash?: string, symbol?: string, hover?: boolean}} style
 * @returns {Trace}
 */
export function line(look, { x, y }, color, { name, width = 2, dash, symbol, hover } = {}) {
  return {
    type: "scatter",
    mode: symbol ? "lines+markers" : "lines",
    x,
    y,
    line: { color, width: width * look.stroke, dash, simplify: false },
    marker: symbol && { color, symbol, size: 5 * look.stroke },
    ...named(name),
    ...hovering(hover ? name : undefined),
  };
}

/**
 * @param {Look} look
 * @param {{x: Curve, y: Curve}} points
 * @param {string} color
 * @param {{name?: string, symbol?: string, size?: number, opacity?: number, hover?: boolean}} style
 * @returns {Trace}
 */
export function dots(
  look,
  { x, y },
  color,
  { name, symbol = "circle", size = 7, opacity = 1, hover } = {},
) {
  const outline = symbol.endsWith("-open")
    ? { width: 1.4 * look.scale }
    : { width: size > 5 ? 0.8 : 0, color: look.color.paper };
  return {
    type: "scatter",
    mode: "markers",
    x,
    y,
    marker: {
      color,
      symbol,
      size: size * look.scale * (symbol.startsWith("triangle") ? 1.25 : 1),
      opacity,
      line: outline,
    },
    ...named(name),
    ...hovering(hover ? name : undefined),
  };
}

/**
 * Words on the chart. A text trace draws much faster than annotations do.
 * @param {Look} look
 * @param {{x: number, y: number, text: string, color?: string, position?: string}[]} labels
 * @returns {Trace}
 */
export function words(look, labels, textposition = "middle center", size = 11.5) {
  return {
    type: "scatter",
    mode: "text",
    x: labels.map((label) => label.x),
    y: labels.map((label) => label.y),
    text: labels.map((label) => plain(label.text)),
    textfont: {
      color: labels.map((label) => label.color ?? look.color.muted),
      size: size * look.scale,
    },
    textposition: labels.map((label) => label.position ?? textposition),
    cliponaxis: false,
    showlegend: false,
    hoverinfo: "skip",
  };
}

/** @param {string} [name] */
function hovering(name) {
  return name
    ? { hovertemplate: `${plain(name)}: %{y:.4~g} at %{x}<extra></extra>` }
    : { hoverinfo: "skip" };
}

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

/** A drawing of nothing, with the reason. @param {Look} look @param {string} reason @returns {Drawing} */
export function nothing(look, reason) {
  const table = () => ({ columns: ["Note"], rows: [[reason]] });
  return {
    traces: [],
    layout: frame(look, unseen([0, 1]), unseen([0, 1])),
    summary: "",
    empty: reason,
    table,
  };
}

/** A table from its columns, leaving out any that is missing. @param {[string, Cell[] | null | undefined | false][]} columns @returns {Table} */
export function byColumns(columns) {
  const given = /** @type {[string, Cell[]][]} */ (columns.filter(([, cells]) => cells));
  return {
    columns: given.map(([name]) => name),
    rows: given[0][1].map((_, i) => given.map(([, cells]) => cells[i])),
  };
}

/** A switch for one key of `view`. @param {State} state @param {string} key @param {string} label @param {string} help @returns {Action} */
export function toggle(state, key, label, help, onByDefault = false) {
  const pressed = Boolean(state.view[key] ?? onByDefault);
  return {
    label,
    help,
    pressed,
    changes: { [`view.${key}`]: pressed === onByDefault ? !pressed : undefined },
  };
}

/** What the error is called. @param {FitResult["task"]} task */
export const errorName = (task) => (task === "regression" ? "Mean squared error" : "Log loss");
