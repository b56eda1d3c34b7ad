/** Changes that more than one button or key makes. */

import { read } from "./paths.js";

/** Move a seed on by one. @param {State} state @param {string} path @returns {Changes} */
export const reseeding = (state, path) => ({ [path]: (Number(read(state, path)) || 0) + 1 });

/** How often the test error has been revealed. @param {State} state */
export const looksOf = ({ view }) => Number(view.looks) || 0;

/** Show the test error, and count the look. @param {State} state @returns {Changes} */
export const revealing = (state) => ({ "view.revealed": true, "view.looks": looksOf(state) + 1 });

/** Show one panel alone, or all again if it is alone. @param {State} state @param {string} panel @returns {Changes} */
export const expanding = ({ view }, panel) => ({
  "view.expanded": view.expanded === panel ? undefined : panel,
});
