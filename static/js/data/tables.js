/** Tables on the server, and the keys of those that this browser uploaded. */

import { forgetAnswers, Refusal, send } from "../state/api.js";

/** @typedef {Schemas["TableInfo"]} TableInfo */
/** @typedef {{id: string, key: string, title: string, time: number, used?: boolean}} Upload */

const PREFIX = "fitscope.upload.";

/** Holds the keys where storage is full or forbidden, as in some frames. @type {Map<string, Upload>} */
const unsaved = new Map();
/** @type {Map<string, TableInfo>} */
const described = new Map();

/** This browser's uploads, newest first. @returns {Upload[]} */
export function uploads() {
  const all = new Map(unsaved);
  try {
    for (const [name, text] of Object.entries(localStorage)) {
      if (name.startsWith(PREFIX)) all.set(name.slice(PREFIX.length), JSON.parse(text));
    }
  } catch {
    // Those in memory are all there is.
  }
  return [...all.values()].sort((a, b) => b.time - a.time);
}

/** @param {string} id */
export const uploadOf = (id) => uploads().find((upload) => upload.id === id);

/** @param {string} id @param {Upload | undefined} upload */
function save(id, upload) {
  unsaved.delete(id);
  try {
    if (upload) localStorage.setItem(PREFIX + id, JSON.stringify(upload));
    else localStorage.removeItem(PREFIX + id);
  } catch {
    if (upload) unsaved.set(id, upload);
  }
}

/** Keep a new upload's key. @param {Schemas["Uploaded"]} uploaded @returns {TableInfo} */
export function remember({ delete_key: key, ...table }) {
  save(table.id, { id: table.id, key, title: table.title, time: Date.now() });
  described.set(table.id, table);
  return table;
}

/** From now on the table may be in someone's link, so only Delete removes it. @param {string} id */
export function markUsed(id) {
  const upload = uploadOf(id);
  if (upload && !upload.used) save(id, { ...upload, used: true });
}

/** @param {string} id @returns {Promise<TableInfo>} */
export async function describe(id) {
  const table = described.get(id) ?? (await (await call(id)).json());
  described.set(id, table);
  return table;
}

/** Delete one of this browser's uploads. One that is gone already counts as deleted. @param {string} id */
export async function deleteTable(id) {
  const headers = { "X-Delete-Key": uploadOf(id)?.key ?? "" };
  await call(id, { method: "DELETE", headers, keepalive: true }).catch((error) => {
    if (!(error instanceof Refusal && error.status === 404)) throw error;
  });
  if (uploadOf(id)?.used) forgetAnswers();
  save(id, undefined);
  described.delete(id);
}

/** Delete a table that was only ever previewed. If that fails, it stays in the list of uploads. @param {string} id */
export async function discard(id) {
  const upload = uploadOf(id);
  if (upload && !upload.used) await deleteTable(id).catch(() => {});
}

/** @param {string} id @param {RequestInit} [options] */
const call = (id, options) => send(`datasets/${encodeURIComponent(id)}`, options);
