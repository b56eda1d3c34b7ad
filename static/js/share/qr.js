/** A link's QR code, and what may keep it from working. */

import { createDialog } from "../dialog.js";
import { html, rebuild } from "../dom.js";
import { messageOf } from "../format.js";
import { post } from "../state/api.js";

/** A phone needs about two camera pixels a square, which a code finer than this rarely gets in a hall. */
const DENSE_MODULES = 85;

const isLocal = /^(localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/.test(
  location.hostname,
);
const LOCAL =
  `This link points at ${location.hostname}, so it opens on this computer only. For a room, start ` +
  "Fitscope with --host 0.0.0.0 and open it by this computer's name or network address.";
const DENSE = "This is a long link, so its code is fine-grained and may not scan from far away.";

/** The code, and the warnings that go with it. */
export function createQr() {
  const image = html("img", { class: "qr", alt: "QR code of the link", hidden: true });
  const warnings = html("div", { class: "warnings", role: "status" });
  /** @type {AbortController | undefined} */
  let asking;

  /** @param {(string | false)[]} messages */
  function warn(...messages) {
    const all = [isLocal && LOCAL, ...messages];
    rebuild(warnings, all, () => all.map((message) => message && html("p", {}, message)));
  }

  /** @param {string} link */
  async function show(link) {
    asking?.abort();
    const { signal } = (asking = new AbortController());
    warnings.ariaBusy = "true";
    image.classList.add("stale");
    try {
      /** @type {Schemas["QrCode"]} */
      const code = await (await post("qr", { link }, signal)).json();
      [image.src, image.hidden] = [code.image, false];
      image.classList.remove("stale");
      warn(code.modules > DENSE_MODULES && DENSE);
    } catch (error) {
      if (signal.aborted) return;
      image.hidden = true;
      warn(messageOf(error));
    }
    warnings.ariaBusy = "false";
  }
  warn();
  return { image, warnings, show };
}

/** A code that fills the screen. @returns {(link: string) => void} Opens it. */
export function createRoomQr() {
  const { image, warnings, show } = createQr();
  const dialog = createDialog("room-qr", "Scan to open this screen", image, warnings);
  return (link) => {
    dialog.showModal();
    void show(link);
  };
}
