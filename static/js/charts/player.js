/** The slider under a figure, with play, step and reset where it runs through time. */

import { holdWhileDragged } from "../controls/slider.js";
import { html, icon, iconButton, setText, uniqueId } from "../dom.js";
import { number } from "../format.js";

const FRAME_MS = 50;

/** @param {Store} store */
export function createPlayer(store) {
  /** @type {Scrub | undefined} */
  let scrub;
  let timer = 0;

  /** @param {number} index */
  function go(index) {
    if (scrub)
      store.set({
        [scrub.path]: scrub.values[Math.min(Math.max(index, 0), scrub.values.length - 1)],
      });
  }
  const atEnd = () => !scrub || scrub.index === scrub.values.length - 1;

  /** @param {boolean} playing */
  function setPlaying(playing) {
    clearInterval(timer);
    timer = playing
      ? setInterval(() => (scrub && !atEnd() ? go(scrub.index + 1) : setPlaying(false)), FRAME_MS)
      : 0;
    play.replaceChildren(icon(playing ? "pause" : "play"));
    play.title = play.ariaLabel = playing ? "Pause" : "Play";
  }

  /** @param {number} index */
  function stopAt(index) {
    setPlaying(false);
    go(index);
  }

  const play = iconButton("play", "Play", () => {
    if (!timer && atEnd()) go(0);
    setPlaying(!timer);
  });
  play.className = "play";
  const buttons = html(
    "span",
    { class: "buttons" },
    iconButton("rewind", "Back to the start", () => stopAt(0)),
    iconButton("back", "Step back", () => stopAt((scrub?.index ?? 0) - 1)),
    play,
    iconButton("step", "Step forward", () => stopAt((scrub?.index ?? 0) + 1)),
  );
  const slider = html("input", {
    type: "range",
    id: uniqueId(),
    min: 0,
    oninput: () => stopAt(slider.valueAsNumber),
  });
  holdWhileDragged(slider, store);
  const label = html("label", { for: slider.id });
  const value = html("span", { class: "value" });
  const element = html("div", { class: "player", hidden: true }, buttons, label, slider, value);

  return {
    element,
    /** @param {Scrub | undefined} next */
    show(next) {
      scrub = next;
      element.hidden = !scrub;
      if (!scrub) return;
      buttons.hidden = !scrub.playable;
      slider.max = String(scrub.values.length - 1);
      slider.value = String(scrub.index);
      slider.style.setProperty(
        "--along",
        String(scrub.index / Math.max(scrub.values.length - 1, 1)),
      );
      slider.ariaValueText = number(scrub.values[scrub.index]);
      setText(label, scrub.label);
      setText(value, slider.ariaValueText);
    },
  };
}
