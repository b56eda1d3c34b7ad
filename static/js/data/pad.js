/** The layer over the Fit chart that turns a mouse, a finger or keys into edits of the points. */

import { html, setText, uniqueId } from "../dom.js";
import { clamp } from "../figures/numbers.js";
import { counted, number } from "../format.js";

/** @typedef {{across: number, up: number}} Place */

/** How near a point must be to be caught, in pixels. */
const REACH = { mouse: 9, touch: 22, key: 4 };
/** A press that moves less than this is a click. */
const SLACK = 3;
/** An arrow key's step, and with Shift, as shares of the frame. */
const [STEP, STRIDE] = [0.02, 0.1];
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const KEYS =
  "Arrows move. Enter adds a point, or picks one up and drops it. " +
  "N and P go to the next and previous point. Delete removes it.";

/**
 * @param {Store} store
 * @param {import("./editor.js").Editor} editor
 * @param {() => import("../charts/chart.js").Chart} chart The one on show.
 */
export function createPad(store, editor, chart) {
  /** @type {Place | undefined} */
  let cursor;
  /** The point under the cursor, or −1. */
  let over = -1;
  /** While a point is held. A step of Undo begins with its first move. @type {{moved: boolean} | undefined} */
  let held;
  /** @type {PointerEvent | undefined} */
  let press;

  const ring = html("div", { class: "ring", hidden: true });
  const keys = html("p", { class: "keys", id: uniqueId() });
  const status = html("p", { class: "unseen", role: "status" });
  const element = html(
    "div",
    {
      class: "pad",
      tabindex: 0,
      role: "application",
      "aria-label": "Drawing area",
      "aria-describedby": keys.id,
    },
    ring,
    keys,
    status,
  );
  const points = () => editor.sketch?.points ?? [];

  /** @param {{clientX: number, clientY: number}} at @param {number} reach */
  function nearest({ clientX, clientY }, reach) {
    const distances = points().map(({ across, up }) => {
      const there = chart().toClient(across, up);
      return Math.hypot(there.clientX - clientX, there.clientY - clientY);
    });
    const least = Math.min(...distances);
    return least <= reach ? distances.lastIndexOf(least) : -1;
  }

  function draw() {
    setText(keys, KEYS + (editor.sketch?.classes ? " C changes the class to add." : ""));
    const at = points()[over] ?? cursor;
    ring.hidden = !at || !chart().ranges;
    element.classList.toggle("over", over >= 0);
    element.classList.toggle("held", !!held);
    element.classList.toggle("erasing", editor.tool === "erase");
    if (!at || ring.hidden) return;
    const [{ clientX, clientY }, box] = [
      chart().toClient(at.across, at.up),
      element.getBoundingClientRect(),
    ];
    Object.assign(ring.style, { left: `${clientX - box.left}px`, top: `${clientY - box.top}px` });
  }

  /** @param {Place} to */
  function carry(to) {
    if (!held) return;
    if (!held.moved) editor.checkpoint();
    held.moved = true;
    editor.move(over, to);
  }

  function release() {
    held = press = undefined;
    store.setDragging(false);
    draw();
  }

  /** @param {PointerEvent} event */
  function locate(event) {
    const { x, y, inside } = chart().toData(event);
    if (!held) over = nearest(event, event.pointerType === "touch" ? REACH.touch : REACH.mouse);
    cursor = undefined;
    return { across: x, up: y, inside };
  }

  function erase() {
    editor.remove(over);
    over = -1;
  }

  /** @param {PointerEvent} event */
  const hasLeftPress = ({ clientX, clientY }) =>
    !press || Math.hypot(clientX - press.clientX, clientY - press.clientY) > SLACK;

  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || event.ctrlKey || !event.isPrimary || !chart().ranges) return;
    held = undefined;
    const at = locate(event);
    press = event;
    if (editor.tool === "erase") erase();
    else if (over >= 0) held = { moved: false };
    // A finger may be about to scroll the page, so it adds a point only when it lifts.
    else if (at.inside && event.pointerType !== "touch" && (over = editor.add(at)) >= 0)
      held = { moved: true };
    element.setPointerCapture(event.pointerId);
    store.setDragging(!!held);
    draw();
  });
  element.addEventListener("pointermove", (event) => {
    if (!chart().ranges || !event.isPrimary || (held && !press)) return;
    const at = locate(event);
    if (held && (held.moved || hasLeftPress(event))) carry(at);
    draw();
  });
  element.addEventListener("pointerup", (event) => {
    if (!press || !event.isPrimary) return;
    const at = locate(event);
    const isTap = event.pointerType === "touch" && !held && editor.tool !== "erase";
    if (isTap && at.inside) editor.add(at);
    release();
    // A presenter who has dragged a point expects the arrow keys to go on moving the sliders.
    if (store.get().view.present) element.blur();
  });
  element.addEventListener("pointercancel", release);
  element.addEventListener("pointerleave", () => {
    if (!held) over = -1;
    draw();
  });
  element.addEventListener("touchstart", (event) => held && event.preventDefault(), {
    passive: false,
  });
  element.addEventListener("contextmenu", (event) => {
    if (over < 0 || held) return;
    event.preventDefault();
    erase();
    draw();
  });

  /** Act on a key. @param {KeyboardEvent} event @returns {string | undefined} What to say, if the key has a meaning. */
  function obey({ key, shiftKey }) {
    const { sketch } = editor;
    if (!sketch) return undefined;
    // Undo may have taken the point away.
    if (!sketch.points[over]) [over, held] = [-1, undefined];
    const [wide, tall] = sketch.frame;
    const at = sketch.points[over] ??
      cursor ?? { across: (wide[0] + wide[1]) / 2, up: (tall[0] + tall[1]) / 2 };
    cursor = at;
    if (key in ARROWS) {
      const [right, up] = ARROWS[key].map((sign) => sign * (shiftKey ? STRIDE : STEP));
      cursor = {
        across: clamp(at.across + right * (wide[1] - wide[0]), wide),
        up: clamp(at.up + up * (tall[1] - tall[0]), tall),
      };
      if (held) carry(cursor);
      else over = -1;
      return "";
    }
    switch (key.toLowerCase()) {
      case "enter":
      case " ":
        if (held) return ((held = undefined), "Dropped.");
        if (over < 0) over = nearest(chart().toClient(at.across, at.up), REACH.key);
        if (over >= 0) return ((held = { moved: false }), "Picked up.");
        return (over = editor.add(at)) >= 0 ? "Added." : "There is no room for more points.";
      case "escape":
        return held && ((held = undefined), "Dropped.");
      case "delete":
      case "backspace":
        held = undefined;
        return over < 0 ? "There is no point here." : (erase(), "Removed.");
      case "n":
      case "p":
        held = undefined;
        over = neighbour(sketch.points, over, at, key.toLowerCase() === "n" ? 1 : -1);
        return "";
      case "c":
        if (!sketch.classes) return undefined;
        editor.setTool(editor.tool === "1" ? "0" : "1");
        return `Adding class ${editor.tool}.`;
    }
    return undefined;
  }

  element.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !chart().ranges) return;
    const said = obey(event);
    if (said === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    draw();
    const point = points()[over];
    const { across, up } = point ?? cursor;
    const what = !point ? "Cursor" : point.label == null ? "Point" : `Class ${point.label} point`;
    const all = counted(points().length, "point");
    setText(status, `${said} ${what} at ${number(across)}, ${number(up)}. ${all} in all.`);
  });
  element.addEventListener("blur", () => {
    if (press) return;
    [cursor, over] = [undefined, -1];
    release();
  });
  return { element, draw };
}

/** The next point to the right or left, going round at the ends. @param {Place[]} points @param {number} from @param {Place} at @param {1 | -1} way */
function neighbour(points, from, at, way) {
  const order = points.map((_, i) => i).sort((a, b) => points[a].across - points[b].across);
  if (way < 0) order.reverse();
  const next = points[from]
    ? order[order.indexOf(from) + 1]
    : order.find((i) => way * (points[i].across - at.across) >= 0);
  return next ?? order[0] ?? -1;
}
