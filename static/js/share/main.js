/** Share, Export and Present, in the lab's header. */

import { button, find } from "../dom.js";
import { panels, store } from "../lab/main.js";
import { linkTo } from "../state/link.js";
import { createExport } from "./export.js";
import { mountHiding } from "./hiding.js";
import { mountPresent } from "./present.js";
import { createRoomQr } from "./qr.js";
import { createShare, forOthers } from "./share.js";

/** @param {string} label @param {string} symbol @param {() => void} act */
function action(label, symbol, act) {
  return find("#header-actions").appendChild(button(label, act, { symbol, look: "plain" }));
}

const showQr = createRoomQr();
action("Share", "link", createShare(store, showQr));
action("Export", "download", createExport(store, panels));
const present = action("Present", "screen", () => store.set({ "view.present": true }));
mountPresent(store, () => showQr(linkTo(forOthers(store.get()))), present);
// Last, so that it also hides the presenter's copies of the controls.
mountHiding(store);
