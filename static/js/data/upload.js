/** The Upload tab: where a table comes from, which of its columns are used, and Delete. */

import { createDialog } from "../dialog.js";
import { button, find, html, rebuild, setText, uniqueId } from "../dom.js";
import { counted, messageOf } from "../format.js";
import { catalog, setting } from "../state/catalog.js";
import { createChooser } from "./chooser.js";
import { createIntake } from "./intake.js";
import { createPreview, WHO_SEES } from "./preview.js";
import { largestFile } from "./reading.js";
import { dataOf, lacking, selectionOf, suggested } from "./selection.js";
import { deleteTable, describe, markUsed, uploadOf, uploads } from "./tables.js";

/** @typedef {import("./tables.js").TableInfo} TableInfo */
/** @typedef {import("./selection.js").Selection} Selection */

/** @param {Block} data @returns {string | undefined} */
export const tableId = (data) =>
  data.source === "table" ? String(data.id ?? setting("data.id").default) : undefined;

/** @param {string} id */
export const builtIn = (id) => catalog.tables.find((table) => table.id === id);

/** @param {(id: string) => void} onDeleted @returns {(id: string) => void} Asks first. */
function deleteDialog(onDeleted) {
  let doomed = "";
  const warning = html("p");
  const problem = html("p", { class: "problem", role: "alert" });
  async function remove() {
    try {
      await deleteTable(doomed);
    } catch (error) {
      return setText(problem, messageOf(error));
    }
    dialog.close();
    onDeleted(doomed);
  }
  const keep = button("Keep it", () => dialog.close());
  const footer = html("footer", {}, keep, button("Delete", remove, { look: "danger" }));
  const dialog = createDialog("delete", "Delete this table?", warning, problem, footer);
  return (id) => {
    doomed = id;
    const title = uploadOf(id)?.title;
    setText(warning, `“${title}” is removed from the server, and links to it stop working.`);
    setText(problem, "");
    dialog.showModal();
    keep.focus();
  };
}

/** @param {HTMLSelectElement} menu @param {string} id @param {TableInfo | undefined} table */
function showTables(menu, id, table) {
  const own = uploads();
  /** Uploads of one name are told apart by their time. @param {import("./tables.js").Upload} upload */
  function entry({ id, title, time }) {
    const isTwin = own.some((other) => other.id !== id && other.title === title);
    const when = new Date(time).toLocaleString("en-GB", {
      dateStyle: "short",
      timeStyle: "medium",
    });
    return { id, title: isTwin ? `${title} (${when})` : title };
  }
  /** @param {string} label @param {{id: string, title: string}[]} tables */
  const group = (label, tables) =>
    tables.length > 0 &&
    html("optgroup", { label }, ...tables.map((t) => html("option", { value: t.id }, t.title)));
  const isListed = builtIn(id) || own.some((upload) => upload.id === id);
  const other = table?.title ?? (id ? "Shared table" : "Your uploads…");
  rebuild(menu, [own.map((upload) => upload.id), !isListed && [id, other]], () => [
    !isListed && html("option", { value: id }, other),
    group("Your uploads", own.map(entry)),
    group("Built in", catalog.tables),
  ]);
  menu.value = id;
  return own.length;
}

/**
 * @param {Store} store
 * @param {(data: Block) => void} enter Switches the lab to another table.
 * @param {(id: string) => void} onDeleted
 */
export function createUpload(store, enter, onDeleted) {
  /** @type {string | undefined} */
  let id;
  /** @type {TableInfo | undefined} */
  let table;
  /** A choice that cannot be fitted yet, such as no feature at all. @type {Selection | undefined} */
  let unfinished;
  const selection = () => table && (unfinished ?? selectionOf(table, store.get().data));

  /** @param {TableInfo} chosen @param {Selection} columns */
  function use(chosen, columns) {
    const data = dataOf(chosen, columns);
    if (chosen.id === id) store.set({ data });
    else enter(data);
  }

  /** @param {string} wanted */
  async function open(wanted) {
    try {
      const found = await describe(wanted);
      const columns = suggested(found, builtIn(wanted)?.suggested);
      if (lacking(columns)) preview.openTable(found, columns);
      else use(found, columns);
      draw();
    } catch {
      // The panels say why it cannot be had, and Delete takes it off the list.
      enter({ source: "table", id: wanted });
    }
  }

  const preview = createPreview(use);
  const chooser = createChooser((next) => {
    unfinished = lacking(next) ? next : undefined;
    if (table && !unfinished) use(table, next);
    draw();
  });
  chooser.list.addEventListener("toggle", () => {
    unfinished = undefined;
    draw();
  });
  const menu = html("select", { id: uniqueId(), onchange: () => open(menu.value) });
  const label = html("label", { class: "label", for: menu.id }, setting("data.id").title);
  const tables = html("div", { class: "field" }, label, menu);
  const tiles = catalog.tables.map((entry) =>
    button(entry.title, () => open(entry.id), { title: entry.description }),
  );
  const offers = html(
    "div",
    {},
    html("p", { class: "caption" }, "Or start from a real table:"),
    html("div", { class: "tiles" }, ...tiles),
  );
  const invitation = html(
    "p",
    { class: "caption" },
    html("b", {}, "Drop a file anywhere on the page."),
    html("br"),
    `CSV, TSV, text or xlsx, up to ${largestFile}`,
  );
  const isWelcome = () => !find("#section-data").classList.contains("omitted");
  const zone = html("div", {}, invitation, createIntake(preview.openFile, isWelcome));
  function inspect() {
    const columns = selection();
    if (table && columns) preview.openTable(table, columns);
  }
  const look = button("Preview", inspect, { look: "link" });
  const askToDelete = deleteDialog(onDeleted);
  const remove = button("Delete", () => id && askToDelete(id), { look: "link" });
  const size = html("span");
  const facts = html("p", { class: "caption row" }, size, look, remove);
  const whoSees = html("p", { class: "caption" });
  const hint = html("p", { class: "problem", role: "alert" });
  const parts = [zone, offers, tables, facts, chooser.element, hint, whoSees];
  const element = html("div", { id: "data-upload" }, ...parts);

  function draw() {
    const columns = selection();
    zone.classList.toggle("zone", !id);
    invitation.hidden = offers.hidden = !!id;
    tables.hidden = !showTables(menu, id ?? "", table) && !id;
    facts.hidden = !id;
    chooser.element.hidden = look.hidden = !table;
    remove.hidden = !id || !uploadOf(id);
    whoSees.hidden = !!id && (!table || !!table.credit);
    setText(whoSees, id ? WHO_SEES : "Anyone with the link can see an upload.");
    setText(look, table?.credit ? "Preview, credit and terms" : "Preview");
    setText(size, table ? counted(table.rows, "row") : "");
    setText(hint, unfinished ? lacking(unfinished) : "");
    if (table && columns) chooser.show(table, columns);
  }

  /** @type {Block | undefined} */
  let drawn;
  store.subscribe(async ({ data }) => {
    if (data === drawn) return;
    drawn = data;
    unfinished = undefined;
    const wanted = tableId(data);
    if (wanted !== id) [id, table] = [wanted, undefined];
    if (id && !table) {
      markUsed(id);
      element.ariaBusy = "true";
      const found = await describe(id).catch(() => undefined);
      if (id !== wanted) return;
      table = found;
    }
    element.ariaBusy = "false";
    draw();
  });
  return element;
}
