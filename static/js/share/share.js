/** The Share dialog: a link to this screen, its QR code, what it shows, and code to embed it. */

import { WHO_SEES } from "../data/preview.js";
import { builtIn, tableId } from "../data/upload.js";
import { createDialog } from "../dialog.js";
import { button, find, html, setText } from "../dom.js";
import { hiddenIn, PANELS, SECTIONS } from "../lab/parts.js";
import { linkTo } from "../state/link.js";
import { changed } from "../state/paths.js";
import { copyButton } from "./copy.js";
import { hiding } from "./hiding.js";
import { createQr } from "./qr.js";

/** The state for someone else's screen, which is no projector and no frame. @param {State} state */
export const forOthers = (state) =>
  changed(state, { "view.present": undefined, "view.embed": undefined });

/** @param {State} state */
function embedCode(state) {
  const link = linkTo(changed(state, { "view.embed": true })).replaceAll("&", "&amp;");
  return `<iframe src="${link}" title="Fitscope" width="100%" height="720" style="border: 0"></iframe>`;
}

/** What goes with the link. @param {State} state */
function contents({ data, view }) {
  const id = tableId(data);
  return [
    "It restores this screen, with the same numbers.",
    data.source === "inline" && "The points are in the link itself.",
    id && !builtIn(id) && `${WHO_SEES} The link does not let them delete it.`,
    view.revealed && "The test error is revealed in it.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** A section's main controls, as paths with labels. @param {string} section */
function controlsOf(section) {
  const fields = find(`#section-${section}`).querySelectorAll(".field[data-path]:not([hidden])");
  return [...fields]
    .filter((field) => !field.closest("details, [hidden]"))
    .map((field) => [
      field.getAttribute("data-path") ?? "",
      find(".label", field).textContent ?? "",
    ]);
}

/** @param {Store} store @param {(link: string) => void} enlarge @returns {() => void} Opens it. */
export function createShare(store, enlarge) {
  /** @type {Set<string>} */
  let hidden = new Set();
  const selectAll = (/** @type {any} */ event) => event.target.select();
  const box = { type: "text", readonly: true, onfocus: selectAll };
  const link = html("input", { ...box, "aria-label": "Link" });
  const embed = html("input", { ...box, class: "formula", "aria-label": "Embed code" });
  const about = html("p", { class: "caption" });
  const choices = html("div", { class: "choices" });
  const qr = createQr();
  const larger = button("Fill the screen", () => enlarge(link.value), { symbol: "expand" });
  const copyLink = copyButton("Copy link", link, "primary");
  const left = html(
    "section",
    {},
    html("div", { class: "row" }, link, copyLink),
    about,
    html("h3", {}, "What the link shows"),
    choices,
    html("h3", {}, "In a course page"),
    html("div", { class: "row" }, embed, copyButton("Copy code", embed)),
  );
  const right = html("section", { class: "scan" }, qr.image, larger);
  const body = html("div", { class: "halves" }, left, right);
  const dialog = createDialog("share", "Share", body, qr.warnings);

  /** @param {string[]} part Its name and label. */
  function choice([name, label]) {
    function onchange() {
      if (input.checked) hidden.delete(name);
      else hidden.add(name);
      draw();
    }
    const input = html("input", { type: "checkbox", value: name, onchange });
    return html("label", {}, input, label);
  }

  /** @param {string} title @param {string[][]} parts The first may be the whole group. */
  function group(title, ...parts) {
    const heading = parts[0][1] !== title && html("b", {}, title);
    return html("div", { role: "group", "aria-label": title }, heading, ...parts.map(choice));
  }

  function draw() {
    const state = hiding(forOthers(store.get()), hidden);
    [link.value, embed.value] = [linkTo(state), embedCode(state)];
    setText(about, contents(state));
    const panels = Object.keys(PANELS).filter((name) => !hidden.has(name));
    for (const input of choices.querySelectorAll("input")) {
      const section = input.closest("div")?.querySelector("input")?.value ?? "";
      const isInHidden = section in SECTIONS && section !== input.value && hidden.has(section);
      input.checked = !hidden.has(input.value) && !isInHidden;
      input.disabled = isInHidden || (panels.length === 1 && input.value === panels[0]);
    }
    void qr.show(link.value);
  }

  return () => {
    hidden = hiddenIn(store.get());
    const panels = Object.entries(PANELS).map(([name, { label }]) => [name, label]);
    choices.replaceChildren(
      ...Object.entries(SECTIONS).map(([name, title]) =>
        group(title, [name, title], ...controlsOf(name).filter(([, label]) => label !== title)),
      ),
      group("Panels", ...panels, ["results", "Equation and errors"]),
    );
    draw();
    dialog.showModal();
    copyLink.focus();
  };
}
