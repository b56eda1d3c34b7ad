/** One Plotly chart. It redraws only when its traces or layout change. */

import { html, setText } from "../dom.js";
import { MS_PER_DAY } from "../format.js";

export const CONFIG = {
  displayModeBar: false,
  showSendToCloud: false,
  typesetMath: false,
  doubleClick: false,
};

export class Chart {
  /** Plotly's element. */
  plot = html("div", { class: "plot" });
  #markerLabel = html("span");
  #marker = html("div", { class: "marker", hidden: true }, this.#markerLabel);
  /** The figure's summary and table say the same to a screen reader. */
  element = html("div", { class: "chart", "aria-hidden": "true" }, this.plot, this.#marker);
  /** The layout, and then each trace, as JSON. @type {string[]} */
  #drawn = [];
  /** @type {{x: Span, y: Span} | undefined} */
  ranges;

  /** @param {Drawing} drawing @param {Look} look */
  show({ traces, layout, marker }, { width, height, held }) {
    const full = {
      ...layout,
      width,
      height,
      xaxis: { ...layout.xaxis, range: held?.x ?? layout.xaxis.range },
      yaxis: { ...layout.yaxis, range: held?.y ?? layout.yaxis.range },
    };
    const drawn = [full, ...traces].map((part) => JSON.stringify(part));
    const changed = [...drawn.keys()].filter((i) => drawn[i] !== this.#drawn[i]);
    const isMoved =
      drawn.length === this.#drawn.length &&
      changed.every((i) => i > 0 && this.#moveLine(i - 1, traces[i - 1]));
    this.#drawn = drawn;
    this.ranges = { x: full.xaxis.range, y: full.yaxis.range };
    if (!isMoved) {
      // Plotly writes into what it is given, so it gets a copy.
      const [layoutCopy, ...tracesCopy] = drawn.map((part) => JSON.parse(part));
      void Plotly.react(this.plot, tracesCopy, layoutCopy, CONFIG);
    }
    this.#place(marker);
  }

  /**
   * Give a plain line new points. This is all that a drag does to a fit, and it takes a fraction
   * of a millisecond, where Plotly would lay out the whole chart again.
   * @param {number} index
   * @param {Trace} trace
   * @returns {boolean} False if more than its points have changed.
   */
  #moveLine(index, trace) {
    const { data, _fullData } = /** @type {any} */ (this.plot);
    /** @param {Trace} any */
    const style = ({ x, y, name, meta, ...rest }) => JSON.stringify(rest);
    const isPlain = trace.mode === "lines" && trace.hoverinfo === "skip" && !trace.fill;
    if (!isPlain || style(trace) !== style(JSON.parse(this.#drawn[index + 1]))) return false;
    const pieces = this.plot.querySelectorAll(`.trace${_fullData[index].uid} .js-line`);
    if (!pieces.length) return false;

    const { xaxis, yaxis } = this.#axes();
    let [outline, pen] = ["", "M"];
    for (let i = 0; i < trace.x.length; i++) {
      const [across, down] = [xaxis.d2p(trace.x[i]), yaxis.d2p(trace.y[i])];
      const isPoint = Number.isFinite(across) && Number.isFinite(down);
      if (isPoint) outline += `${pen}${across},${down}`;
      pen = isPoint ? "L" : "M";
    }
    pieces.forEach((piece, i) => piece.setAttribute("d", i ? "" : outline));
    Object.assign(data[index], { x: trace.x, y: trace.y, name: trace.name, meta: trace.meta });
    return true;
  }

  /** Where a pointer is, in the data's units, and whether that is inside the axes. @param {MouseEvent} event */
  toData({ clientX, clientY }) {
    const box = this.plot.getBoundingClientRect();
    const { xaxis, yaxis } = this.#axes();
    const [across, down] = [clientX - box.left - xaxis._offset, clientY - box.top - yaxis._offset];
    const y = yaxis.p2c(down);
    return {
      x: xaxis.p2c(across) / unit(xaxis),
      y: y / unit(yaxis),
      reach: Math.abs(yaxis.p2c(down - 8) - y),
      inside: across >= 0 && across <= xaxis._length && down >= 0 && down <= yaxis._length,
    };
  }

  /** Where a point of the data is in the window. @param {number} x @param {number} y */
  toClient(x, y) {
    const box = this.plot.getBoundingClientRect();
    const { xaxis, yaxis } = this.#axes();
    return {
      clientX: box.left + xaxis._offset + xaxis.c2p(x * unit(xaxis)),
      clientY: box.top + yaxis._offset + yaxis.c2p(y * unit(yaxis)),
    };
  }

  /** Plotly has no public way from data to pixels. @returns {{xaxis: any, yaxis: any}} */
  #axes() {
    return /** @type {any} */ (this.plot)._fullLayout;
  }

  /** A marker past the end of the axis stays at the end, and points on. @param {Drawing["marker"]} marker */
  #place(marker) {
    this.#marker.hidden = !marker;
    if (!marker) return;
    const { xaxis, yaxis } = this.#axes();
    const wanted =
      xaxis.type === "log" && marker.x <= 0 ? -Infinity : xaxis.c2p(marker.x * unit(xaxis));
    const across = Math.min(Math.max(wanted, 0), xaxis._length);
    const [before, after] = [wanted < -1 ? "← " : "", wanted > xaxis._length + 1 ? " →" : ""];
    setText(this.#markerLabel, before + marker.label + after);
    this.#marker.classList.toggle("low", Boolean(marker.low));
    this.#marker.classList.toggle("beyond", Boolean(before || after));
    const { style } = this.#marker;
    style.transform = `translate(${xaxis._offset + across}px, ${yaxis._offset}px)`;
    style.height = `${yaxis._length}px`;
    style.setProperty("--along", String(across / xaxis._length));
  }
}

/** The API counts dates in days, and Plotly in milliseconds. @param {{type: string}} axis */
const unit = (axis) => (axis.type === "date" ? MS_PER_DAY : 1);
