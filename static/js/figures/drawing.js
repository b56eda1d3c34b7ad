/** What goes with a chart: its table, its switches, or the reason that there is no chart. */

import { frame, unseen } from "./frame.js";

/** A drawing of nothing, with the reason. @param {Look} look @param {string} reason @returns {Drawing} */
export function nothing(look, reason) {
  const table = () => ({ columns: ["Note"], rows: [[reason]] });
  return {
    traces: [],
    layout: frame(look, unseen([0, 1]), unseen([0, 1])),
    summary: "",
    empty: reason,
    table,
  };
}

/** A table from its columns, leaving out any that is missing. @param {[string, Cell[] | null | undefined | false][]} columns @returns {Table} */
export function byColumns(columns) {
  const given = /** @type {[string, Cell[]][]} */ (columns.filter(([, cells]) => cells));
  return {
    columns: given.map(([name]) => name),
    rows: given[0][1].map((_, i) => given.map(([, cells]) => cells[i])),
  };
}

/** A switch for one key of `view`. @param {State} state @param {string} key @param {string} label @param {string} help @returns {Action} */
export function toggle(state, key, label, help, onByDefault = false) {
  const pressed = Boolean(state.view[key] ?? onByDefault);
  return {
    label,
    help,
    pressed,
    changes: { [`view.${key}`]: pressed === onByDefault ? !pressed : undefined },
  };
}
