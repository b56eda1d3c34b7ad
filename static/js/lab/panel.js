/** One of the lab's four panels: a choice of figures, their numbers, and room to expand. */

import { FigureView } from "../charts/view.js";
import { mountControl } from "../controls/index.js";
import { buttonsInput } from "../controls/inputs.js";
import { find, html, iconButton, setText } from "../dom.js";
import { FIGURES } from "../figures/index.js";
import { expanding } from "../state/changes.js";
import { hiddenIn, PANELS } from "./parts.js";

/** An expanded panel covers the settings, so it brings these along. */
const MAIN_SLIDERS = ["model.degree", "model.size", "model.lambda"];

/** @param {string} name A key of PANELS. @param {Store} store */
export function mountPanel(name, store) {
  const { figures } = PANELS[name];
  const panel = find(`#panel-${name}`);
  /** @param {State} state */
  const offered = (state) =>
    figures.filter((figure) => FIGURES[figure].suits?.(state, store.facts) ?? true);
  /** @param {State} state */
  const chosen = (state) =>
    offered(state).find((figure) => figure === state.view[name]) ??
    offered(state)[0] ??
    figures[figures.length - 1];
  const view = new FigureView(panel, store, chosen);

  const tabs = buttonsInput((figure) => store.set({ [`view.${name}`]: figure }));
  tabs.labelled.ariaLabel = "View";
  const numbersPath = `view.numbers.${name}`;
  const numbers = iconButton("table", "Show the numbers", () =>
    store.set({ [numbersPath]: !store.get().view.numbers?.[name] || undefined }),
  );
  const expand = iconButton("expand", "Expand", () => store.set(expanding(store.get(), name)));
  find(".panel-tools", panel).append(tabs.labelled, numbers, expand);

  const quick = html("div", { class: "quick" });
  find(".panel-tools", panel).before(quick);
  /** @type {(() => void)[]} */
  let removers = [];

  store.subscribe((state) => {
    const names = offered(state);
    tabs.show(
      chosen(state),
      "",
      Object.fromEntries(names.map((figure) => [figure, FIGURES[figure].label])),
    );
    tabs.labelled.hidden = names.length < 2;
    setText(find("h2", panel), FIGURES[chosen(state)].title);
    const [isExpanded, showsNumbers] = [
      state.view.expanded === name,
      Boolean(state.view.numbers?.[name]),
    ];
    if (isExpanded !== panel.classList.contains("expanded")) {
      for (const remove of removers) remove();
      const hidden = hiddenIn(state);
      const sliders = hidden.has("model") ? [] : MAIN_SLIDERS.filter((path) => !hidden.has(path));
      removers = isExpanded ? sliders.map((path) => mountControl(quick, store, path)) : [];
    }
    panel.classList.toggle("expanded", isExpanded);
    expand.ariaPressed = String(isExpanded);
    numbers.ariaPressed = String(showsNumbers);
    view.showNumbers(showsNumbers);
  });
  return view;
}
