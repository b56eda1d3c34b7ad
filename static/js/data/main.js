/** The Generate, Upload and Draw tabs. Each remembers its data while another is in use. */

import { buttonsInput } from "../controls/inputs.js";
import { find } from "../dom.js";
import { OPENING } from "../lab/examples.js";
import { panels, store } from "../lab/main.js";
import { createDraw } from "./draw.js";
import { createUpload, tableId } from "./upload.js";

const TABS = { generated: "Generate", table: "Upload", inline: "Draw" };

/** @param {Block} data */
const sourceOf = ({ source }) => (Object.hasOwn(TABS, source) ? String(source) : "generated");

/** The state in which each source was last used. @type {Record<string, State | undefined>} */
const last = {};
/** The open tab. It is the data's source, except while Upload waits for a table. */
let tab = "";
/** The test share that Draw set aside. @type {number | undefined} */
let testShare;

/** @returns {Changes} */
function leavingDraw() {
  const { data, split } = store.get();
  return data.source === "inline" && testShare && !split.test ? { "split.test": testShare } : {};
}

/** @param {State | undefined} state @param {Block} otherwise */
function returnTo(state, otherwise = OPENING.data) {
  const model = state ? { model: state.model } : {};
  store.set({ data: state?.data ?? otherwise, ...model, ...leavingDraw() });
}

/** @param {string} id */
function onDeleted(id) {
  if (tableId(store.get().data) !== id) return;
  returnTo(last.generated);
  last.table = undefined;
  seen = store.get().data;
}

const draw = createDraw(store, panels.fit);
const upload = createUpload(
  store,
  (data) => store.set({ data, "model.degree": undefined, ...leavingDraw() }),
  onDeleted,
);
const bodies = { generated: find("#data-generate"), table: upload, inline: draw.element };
bodies.generated.after(upload, draw.element);

const tabs = buttonsInput((chosen) => {
  const { data, split } = store.get();
  tab = String(chosen);
  show();
  if (tab === sourceOf(data)) return;
  if (tab === "generated") returnTo(last.generated, data.truth);
  else if (tab === "table" && last.table) returnTo(last.table);
  else if (tab === "inline") {
    // A point among the test rows would move no fit, and each new point would redraw the split.
    testShare = split.test;
    void draw.enter({ "split.test": undefined }, () => tab === "inline");
  }
});
tabs.labelled.ariaLabel = "Source of the data";
find("#data-tabs").append(tabs.labelled);

function show() {
  tabs.show(tab, "", TABS);
  for (const [name, body] of Object.entries(bodies)) body.hidden = name !== tab;
}

/** @type {Block | undefined} */
let seen;
store.subscribe((state) => {
  last[sourceOf(state.data)] = state;
  if (state.data === seen) return;
  seen = state.data;
  tab = sourceOf(state.data);
  show();
});
