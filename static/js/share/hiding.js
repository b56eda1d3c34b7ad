/** The lab as a link asks for it: with parts hidden, or inside another page. */

import { button, find, html } from "../dom.js";
import { hiddenIn, PANELS, SECTIONS } from "../lab/parts.js";
import { linkTo } from "../state/link.js";
import { changed } from "../state/paths.js";

/** @param {State} state @param {Set<string>} hidden */
export function hiding(state, hidden) {
  const { expanded } = state.view;
  return changed(state, {
    "view.hide": [...hidden].join(",") || undefined,
    "view.expanded": hidden.has(expanded) ? undefined : expanded,
  });
}

/** @param {Store} store */
export function mountHiding(store) {
  const showAll = button("Show all", () => store.set({ "view.hide": undefined }), {
    look: "plain",
    symbol: "eye",
    title: "This link hides some controls or panels.",
  });
  find("#header-actions").prepend(showAll);
  const out = html("a", { id: "open-whole", target: "_blank" }, "Open in Fitscope");
  out.addEventListener("click", () => (out.href = whole()));
  const whole = () => linkTo(changed(store.get(), { "view.embed": undefined }));
  find("#lab").after(html("footer", { class: "embedded" }, out));

  let applied = "";
  store.subscribe((state) => {
    const { hide, embed, present } = state.view;
    const key = JSON.stringify([hide, embed, present]);
    if (key === applied) return;
    applied = key;
    const hidden = hiddenIn(state);
    /** @param {Element} element @param {boolean} isHidden */
    const omit = (element, isHidden) => element.classList.toggle("omitted", isHidden);
    for (const name in SECTIONS) omit(find(`#section-${name}`), hidden.has(name));
    for (const name in PANELS) omit(find(`#panel-${name}`), hidden.has(name));
    for (const field of document.querySelectorAll(".field[data-path]")) {
      const path = field.getAttribute("data-path") ?? "";
      omit(field, hidden.has(path) || (hidden.has("model") && path.startsWith("model.")));
    }
    const blocks = {
      results: hidden.has("results"),
      settings: Object.keys(SECTIONS).every((name) => hidden.has(name)),
    };
    for (const [name, isHidden] of Object.entries(blocks)) {
      omit(find(`#${name}`), isHidden);
      find("#lab").classList.toggle(`without-${name}`, isHidden);
    }
    find("#panels").dataset.count = String(
      Object.keys(PANELS).filter((n) => !hidden.has(n)).length,
    );
    showAll.hidden = !hidden.size;
    document.body.classList.toggle("embed", Boolean(embed));
    out.href = whole();
  });
}
