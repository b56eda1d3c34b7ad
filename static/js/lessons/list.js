/** The list of lessons: how far the student is in each, and where to go on. */

import { find, html, setText } from "../dom.js";
import { forgetProgress, hasProgress, progressOf } from "./progress.js";

const [resume, forget] = [find("#resume"), find("#forget")];

function show() {
  const unfinished = [...document.querySelectorAll("a")].flatMap((link) => {
    const { lesson, steps } = link.dataset;
    if (!lesson) return [];
    const done = Array.from(
      { length: Number(steps) },
      (_, k) => !!progressOf(lesson, k + 1).explained,
    );
    const count = done.filter(Boolean).length;
    find(".progress", link).replaceChildren(
      ...done.map((isDone) => html("i", { class: isDone && "done" })),
      html("span", { class: "unseen" }, `${count} of ${steps} steps done.`),
    );
    link.classList.toggle("done", count === done.length);
    return count < done.length ? [{ link, count, step: done.indexOf(false) + 1 }] : [];
  });
  const next = unfinished.find(({ count }) => count > 0) ?? unfinished.at(0);
  forget.hidden = !hasProgress();
  resume.hidden = !next;
  if (!next) return;
  resume.setAttribute("href", `${next.link.getAttribute("href")}#${next.step}`);
  setText(resume, `${hasProgress() ? "Continue" : "Start"}: ${find("b", next.link).textContent}`);
}

forget.addEventListener("click", () => {
  forgetProgress();
  show();
  resume.focus();
});
// Also when the Back button brings the page out of the browser's memory.
addEventListener("pageshow", show);
show();
