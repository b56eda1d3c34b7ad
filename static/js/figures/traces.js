/** Lines, dots, bars and words, as Plotly takes them. */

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
 * @param {Look} look
 * @param {{x: Curve, y: Curve}} points
 * @param {string | string[]} color
 * @param {{name?: string, width?: number, hatch?: string, pale?: boolean}} style
 * @returns {Trace}
 */
export function barTrace(look, points, color, { name, width = 0.6, hatch, pale } = {}) {
  const fill = pale ? [color].flat().map((tint) => faded(tint, 0.25)) : color;
  const pattern = hatch && {
    shape: hatch,
    bgcolor: color,
    fgcolor: look.color.paper,
    solidity: 0.15,
  };
  const marker = { color: fill, pattern, line: { color, width: pale ? 1.2 * look.stroke : 0 } };
  return { type: "bar", ...points, width, marker, hoverinfo: "skip", ...named(name) };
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
