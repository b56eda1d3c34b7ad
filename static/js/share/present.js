/** Present: large type and thick lines, with the main controls in one bar and on keys. */

import { refreshLook } from "../charts/look.js";
import { mountControl } from "../controls/index.js";
import { button, find, html, isCovered, isTyping } from "../dom.js";
import { hiddenIn, PANELS } from "../lab/parts.js";
import { isGenerated } from "../state/catalog.js";
import { expanding, reseeding } from "../state/changes.js";

/** Each slider in the bar, with the keys that lower and raise it. @type {Record<string, string[]>} */
const SLIDERS = {
  "model.degree": ["ArrowLeft", "ArrowRight"],
  "model.size": ["ArrowLeft", "ArrowRight"],
  "model.lambda": ["ArrowDown", "ArrowUp"],
};
/** @type {Record<string, string>} */
const CAPS = { ArrowLeft: "←", ArrowRight: "→", ArrowDown: "↓", ArrowUp: "↑", Escape: "Esc" };
const ROOT = document.documentElement;

/** @param {string} key */
const cap = (key) => html("kbd", {}, CAPS[key] ?? key);

/** @param {HTMLElement} bar @param {string} key @returns {boolean} Whether a slider has that key. */
function nudge(bar, key) {
  for (const [path, keys] of Object.entries(SLIDERS)) {
    const slider = bar.querySelector(`[data-path="${path}"] input[type=range]`);
    if (!keys.includes(key) || !(slider instanceof HTMLInputElement) || !slider.checkVisibility())
      continue;
    // A slider that is off stands at its low end, where a step would change nothing to see.
    if (key === keys[1]) slider.stepUp();
    else if (slider.closest(".unset")) return true;
    else slider.stepDown();
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    return true;
  }
  return false;
}

function toggleFullScreen() {
  if (document.fullscreenElement) void document.exitFullscreen();
  else void ROOT.requestFullscreen();
}

/** @param {Store} store @param {() => void} showQr @param {HTMLElement} opener */
export function mountPresent(store, showQr, opener) {
  function leave() {
    store.set({ "view.present": undefined });
    if (document.fullscreenElement) toggleFullScreen();
    requestAnimationFrame(() => opener.focus());
  }
  /** @param {string} name */
  function expand(name) {
    const state = store.get();
    if (!hiddenIn(state).has(name)) store.set(expanding(state, name));
  }
  /** @type {[string, string, () => unknown][]} */
  const commands = [
    ["N", "New sample", () => store.set(reseeding(store.get(), "data.seed"))],
    ["S", "Settings", () => ROOT.classList.toggle("with-settings")],
    ["Q", "QR code", showQr],
    ["F", "Full screen", toggleFullScreen],
    ["Escape", "Leave", leave],
  ];
  const buttons = Object.fromEntries(
    commands.map(([key, label, act]) => {
      const element = button(label, act, { look: "plain" });
      element.prepend(cap(key));
      element.ariaKeyShortcuts = key;
      return [key.toLowerCase(), element];
    }),
  );
  buttons.f.hidden = !document.fullscreenEnabled;
  const sliders = html("div", { class: "sliders" });
  const panelKeys = html("span", {}, cap("1"), "–", cap("4"), " One panel");
  const bar = html(
    "section",
    { id: "present", class: "card", "aria-label": "Presenter's controls", tabindex: -1 },
    sliders,
    html("div", { class: "keys" }, panelKeys, ...Object.values(buttons)),
  );
  find("#lab").after(bar);

  /** @type {(() => void)[]} */
  let removers = [];
  store.subscribe((state) => {
    const isOn = Boolean(state.view.present);
    const cannotResample = !isGenerated(state.data) || hiddenIn(state).has("data");
    buttons.n.toggleAttribute("hidden", cannotResample);
    bar.toggleAttribute("hidden", !isOn);
    if (isOn === ROOT.classList.contains("present")) return;
    ROOT.classList.toggle("present", isOn);
    for (const remove of removers) remove();
    const names = isOn ? [...Object.keys(SLIDERS), "model.penalty"] : [];
    removers = names.map((name) => mountControl(sliders, store, name));
    for (const field of sliders.querySelectorAll(".field")) {
      const keys = SLIDERS[field.getAttribute("data-path") ?? ""];
      if (keys) field.append(html("span", { class: "caps" }, ...keys.map(cap)));
    }
    refreshLook();
    if (isOn && document.activeElement === opener) bar.focus();
  });

  // On the document, so that Escape is seen here before it closes an expanded panel.
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const { view } = store.get();
    if (!view.present || isCovered() || event.ctrlKey || event.metaKey || event.altKey) return;
    if (isTyping(event) || target instanceof HTMLSelectElement) return;
    if (key === "Escape" && view.expanded) return;
    const [panel, command] = [Object.keys(PANELS)[Number(key) - 1], buttons[key.toLowerCase()]];
    // Outside the bar, a slider or a table that has the focus keeps its own arrows.
    const hasArrows =
      target instanceof Element && target.matches("#lab :is(input, .numbers):focus-visible");
    if (panel) expand(panel);
    else if (command && !command.hidden) command.click();
    else if (hasArrows || !nudge(bar, key)) return;
    event.preventDefault();
  });
}
