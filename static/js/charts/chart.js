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
  #drawn = "";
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
    const key = JSON.stringify([traces, full]);
    if (key !== this.#drawn) {
      this.#drawn = key;
      this.ranges = { x: full.xaxis.range, y: full.yaxis.range };
      // Plotly writes into what it is given, so it gets a copy.
      const [tracesCopy, layoutCopy] = JSON.parse(key);
      void Plotly.react(this.plot, tracesCopy, layoutCopy, CONFIG);
    }
    this.#place(marker);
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
