/** The stylesheet's colours and sizes, for charts, which cannot read them themselves. */

const ROLES = [
  "ink",
  "muted",
  "grid",
  "rule",
  "paper",
  "train",
  "validation",
  "test",
  "truth",
  "fit",
  "pinned",
  "bias",
  "variance",
  "noise",
  "class0",
  "class1",
  "term0",
  "term1",
  "term2",
  "term3",
];

/** @type {Omit<Look, "width" | "height"> | undefined} */
let current;
/** @type {Set<() => void>} */
const watchers = new Set();

/** Type follows the root's font size, and lines follow that times `--stroke`. */
export function pageLook() {
  if (!current) {
    const style = getComputedStyle(document.documentElement);
    const scale = parseFloat(style.fontSize) / 16;
    current = {
      color: Object.fromEntries(
        ROLES.map((role) => [role, style.getPropertyValue(`--${role}`).trim()]),
      ),
      font: style.fontFamily,
      scale,
      stroke: scale * Number(style.getPropertyValue("--stroke")),
    };
  }
  return current;
}

/** Redraw every chart, after the root's styles have changed. */
export function refreshLook() {
  current = undefined;
  for (const watcher of watchers) watcher();
}

/** @param {() => void} watcher */
export function watchLook(watcher) {
  watchers.add(watcher);
}

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", refreshLook);
addEventListener("resize", refreshLook);
