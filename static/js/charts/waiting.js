/** How far a slow request has come, and a way to cancel it. */

import { html, setText } from "../dom.js";

export function createWaiting() {
  let cancel = () => {};
  const words = html("span");
  const bar = html("progress", { "aria-label": "Progress" });
  const button = html("button", { type: "button", onclick: () => cancel() }, "Cancel");
  const element = html("div", { class: "waiting card", hidden: true }, words, bar, button);

  return {
    element,
    /** @param {import("../state/follow.js").Outcome["progress"]} progress */
    show(progress) {
      element.hidden = !progress;
      if (!progress) return;
      ({ cancel } = progress);
      setText(words, progress.state === "waiting" ? "Waiting for a turn" : "Computing");
      if (progress.done == null) bar.removeAttribute("value");
      else bar.value = progress.done;
    },
  };
}
