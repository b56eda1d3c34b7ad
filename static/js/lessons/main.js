/** A lesson's page: which step is on show, the ways between steps, and the way to the lab. */

import { find, setText } from "../dom.js";
import { PANELS } from "../lab/parts.js";
import { linkTo } from "../state/link.js";
import { progressOf } from "./progress.js";
import { withSettings } from "./states.js";
import { mountStep } from "./step.js";

/** For a figure that the lab lacks, the nearest that it has. @type {Record<string, string>} */
const IN_LAB = {
  rows: "folds",
  sum: "bundle",
  remedy: "bundle",
  length: "path",
  touch: "surface",
  route: "surface",
};

const lesson = find("#lesson").dataset.lesson ?? "";
const sections = [...document.querySelectorAll("section")].filter((part) => part.matches(".step"));
const dots = [...document.querySelectorAll(".dot")];
const [back, next] = [find("#back"), find("#next")];
/** Where the two links lead from the first and the last step. */
const outward = {
  back: back.getAttribute("href") ?? "",
  next: next.getAttribute("href") ?? "",
  label: next.textContent,
};

/** A step is built when it is first shown, and then keeps its settings. @type {ReturnType<typeof mountStep>[]} */
export const steps = [];
let current = 0;

function showProgress() {
  dots.forEach((dot, k) => dot.classList.toggle("done", !!progressOf(lesson, k + 1).explained));
  next.classList.toggle("ready", dots[current].matches(".done"));
}

/** The lab opens on the first chart's settings, with the step's figures in its panels. */
function showLabLink() {
  const { script, store, views } = steps[current];
  const charts = views.map(
    (view) => script.charts[view.element.parentElement?.dataset.chart ?? ""],
  );
  /** @type {import("./states.js").Settings} */
  const panels = Object.entries(PANELS).flatMap(([panel, { figures }]) => {
    const wanted = charts
      .map(({ figure }) => IN_LAB[figure] ?? figure)
      .find((figure) => figures.includes(figure));
    return wanted && figures.length > 1 ? [[`view.${panel}`, wanted]] : [];
  });
  const state = withSettings(store.get(), [...charts[0].settings, ...panels]);
  find("#open-in-lab").setAttribute("href", linkTo(state));
}

function showStep() {
  const wanted = Math.trunc(Number(location.hash.slice(1))) || 1;
  current = Math.min(Math.max(wanted, 1), sections.length) - 1;
  sections.forEach((section, k) => (section.hidden = k !== current));
  dots.forEach((dot, k) => (dot.ariaCurrent = k === current ? "step" : null));
  const isLast = current === sections.length - 1;
  back.setAttribute("href", current ? `#${current}` : outward.back);
  next.setAttribute("href", isLast ? outward.next : `#${current + 2}`);
  setText(next, isLast ? outward.label : "Next →");
  if (!steps[current]) {
    steps[current] = mountStep(sections[current], lesson, current + 1, showProgress);
    steps[current].store.subscribe(showLabLink);
  }
  showProgress();
  showLabLink();
}

addEventListener("hashchange", () => {
  // A player would run on unseen.
  for (const button of sections[current].querySelectorAll("button"))
    if (button.ariaLabel === "Pause") button.click();
  showStep();
  scrollTo(0, 0);
  find("h3", sections[current]).focus({ preventScroll: true });
});

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  // A presenter's remote sends the page keys. They are left alone where the page can scroll.
  const pages = document.documentElement.scrollHeight <= innerHeight;
  const arrows = !(target instanceof Element && target.matches("input, select, textarea"));
  const link = {
    ...(arrows && { ArrowLeft: back, ArrowRight: next }),
    ...(pages && { PageUp: back, PageDown: next }),
  }[key];
  if (!link) return;
  event.preventDefault();
  link.click();
});

showStep();
