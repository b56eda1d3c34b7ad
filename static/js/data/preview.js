/** The dialog between a file and its fit: progress, how it was read, and which columns to use. */

import { createDialog } from "../dialog.js";
import { button, find, html, rebuild, setText } from "../dom.js";
import { messageOf, percent } from "../format.js";
import { catalog } from "../state/catalog.js";
import { createChooser } from "./chooser.js";
import { optionMenus, questionItems, read, remarks, withOption } from "./reading.js";
import { createRows } from "./rows.js";
import { carriedOver, lacking, suggested } from "./selection.js";
import { discard, markUsed } from "./tables.js";

/** @typedef {import("./tables.js").TableInfo} TableInfo */
/** @typedef {import("./selection.js").Selection} Selection */
/** @typedef {import("./reading.js").Source} Source */

export const WHO_SEES = "Anyone with the link can see this data.";

/** Where a table comes from, or who can see it. @param {TableInfo} table */
function provenance({ id, credit, terms }) {
  const about = catalog.tables.find((entry) => entry.id === id);
  return about
    ? [about.description, `Credit: ${credit}`, `Terms: ${terms}`]
    : [`${WHO_SEES} It stays on this server until it is deleted.`];
}

/** @param {(table: TableInfo, selection: Selection) => void} use */
export function createPreview(use) {
  /** @type {{table: TableInfo, selection: Selection, source?: Source} | undefined} */
  let now;
  /** The files behind the tables in use, so that they can still be read another way. @type {Map<string, Source>} */
  const sources = new Map();
  /** @type {AbortController | undefined} */
  let reading;

  /** @param {Selection} selection */
  function choose(selection) {
    if (now) now.selection = selection;
    draw();
  }
  const [chooser, rows] = [createChooser(choose), createRows(choose)];
  const bar = html("progress", { "aria-label": "Upload" });
  const stage = html("span", { role: "status" });
  const progress = html("div", { class: "row progress" }, bar, stage);
  const problem = html("p", { class: "problem", role: "alert" });
  const questions = html("ul", { class: "questions", "aria-label": "Questions" });
  const options = html("div", { class: "options" });
  const notes = html("ul", { class: "remarks" });
  const about = html("div", { class: "about" });
  const body = html("div", { class: "body" }, questions, options, rows.element, notes);
  const hint = html("span", { class: "lacking", role: "status" });
  const fit = button("Fit", accept, { look: "primary" });
  const cancel = button("Cancel", () => dialog.close());
  const footer = html("footer", {}, about, hint, cancel, fit);
  const dialog = createDialog("preview", "", problem, body, chooser.element, progress, footer);

  function draw() {
    dialog.classList.toggle("waiting", !now);
    body.hidden = chooser.element.hidden = fit.hidden = !now;
    progress.hidden = !reading;
    body.ariaBusy = progress.ariaBusy = String(!!reading);
    const paragraphs = now ? provenance(now.table) : [];
    rebuild(about, paragraphs, () => paragraphs.map((text) => html("p", {}, text)));
    setText(hint, now ? lacking(now.selection) : "");
    if (!now) return;
    const { table, selection, source } = now;
    const reread = source && readAgain;
    const focused = document.activeElement?.ariaLabel;
    rebuild(questions, [table.id, !source], () => questionItems(table, reread));
    rebuild(options, [table.id, !source, problem.textContent], () =>
      reread
        ? optionMenus(table, reread)
        : [!table.credit && html("p", {}, "To read the file another way, upload it again.")],
    );
    rebuild(notes, table.id, () => remarks(table).map((text) => html("li", {}, text)));
    rows.show({ table, selection, reread });
    chooser.show(table, selection);
    fit.disabled = !!reading || !!hint.textContent;
    if (!dialog.contains(document.activeElement))
      [...body.querySelectorAll("select")].find((menu) => menu.ariaLabel === focused)?.focus();
  }

  /** @param {number} share */
  function showProgress(share) {
    if (share < 1) bar.value = share;
    else bar.removeAttribute("value");
    setText(stage, share < 1 ? `Uploading, ${percent(Number(share.toFixed(2)))}` : "Reading…");
  }

  /** The latest source asked for, which a further change builds on. @type {Source | undefined} */
  let asked;

  /** @type {import("./reading.js").Reread} */
  function readAgain(option, value, column) {
    const source = reading ? asked : now?.source;
    if (source) void load(withOption(source, option, value, column));
  }

  /** A refusal leaves the last good reading on show. @param {Source} source */
  async function load(source) {
    reading?.abort();
    const { signal } = (reading = new AbortController());
    asked = source;
    setText(problem, "");
    showProgress(0);
    const isFirst = !now;
    if (isFirst) draw();
    else [progress.hidden, fit.disabled, body.ariaBusy] = [false, true, "true"];
    try {
      const table = await read(source, (share) => signal.aborted || showProgress(share), signal);
      if (signal.aborted) return void discard(table.id);
      const selection = now ? carriedOver(now.table, table, now.selection) : suggested(table);
      if (now) void discard(now.table.id);
      now = { table, selection, source };
    } catch (error) {
      if (signal.aborted) return;
      setText(problem, messageOf(error));
    }
    reading = undefined;
    draw();
    const isLost = isFirst || !dialog.contains(document.activeElement);
    if (isLost)
      (questions.querySelector("button") ?? (now && !fit.disabled ? fit : cancel)).focus();
  }

  function accept() {
    if (!now) return;
    markUsed(now.table.id);
    if (now.source) sources.set(now.table.id, now.source);
    use(now.table, now.selection);
    dialog.close();
  }

  function abandon() {
    reading?.abort();
    if (now) void discard(now.table.id);
    now = reading = undefined;
  }

  /** @param {string} title */
  function open(title) {
    abandon();
    setText(find("h2", dialog), title);
    setText(problem, "");
    if (!dialog.open) dialog.showModal();
  }

  // The event comes a moment late, when the dialog may be open again with another file.
  dialog.addEventListener("close", () => dialog.open || abandon());
  addEventListener("pagehide", () => {
    abandon();
    dialog.close();
  });

  return {
    /** @param {File} file */
    openFile(file) {
      open(file.name);
      void load({ file, options: {} });
    },
    /** @param {TableInfo} table @param {Selection} selection */
    openTable(table, selection) {
      open(table.title);
      now = { table, selection, source: sources.get(table.id) };
      draw();
    },
  };
}
