/** The code behind a chart: its request as curl or httpx, or a scikit-learn script. */

import { buttonsInput, menuInput } from "../controls/inputs.js";
import { button, html, setText } from "../dom.js";
import { messageOf } from "../format.js";
import { post } from "../state/api.js";
import { revealing } from "../state/changes.js";
import { fitRequest } from "../state/requests.js";
import { curl, httpx } from "./commands.js";
import { copyButton, download } from "./copy.js";

const SCRIPTED = ["fit", "cv", "biasvar", "regularization-path"];
/** The experiments whose answers hold the test error. */
const TESTED = ["fit", "cv"];
/** A script can carry megabytes of data, which would be slow to lay out. */
const MOST_SHOWN = 100_000;

/** @type {Record<string, {label: string, file: string, about: string}>} */
const FORMS = {
  sklearn: {
    label: "scikit-learn",
    file: "py",
    about: "Carries its own data, and gives these numbers without Fitscope.",
  },
  httpx: { label: "httpx", file: "py", about: "Asks this server for the numbers, from Python." },
  curl: { label: "curl", file: "sh", about: "Asks this server for the numbers, from bash or zsh." },
};

/** The request without what only the Fit chart needs. @param {Ask} request @returns {Ask} */
function plainly({ endpoint, body }) {
  const { picture, frame, predict_at, ...rest } = body;
  return { endpoint, body: endpoint === "fit" ? rest : body };
}

/** @param {Store} store */
export function createCode(store) {
  let [form, chosen, shown] = ["sklearn", "", ""];
  /** @type {{requests: Asks, state: State} | undefined} */
  let now;
  /** @type {AbortController | undefined} */
  let asking;

  const forms = buttonsInput((name) => {
    form = String(name);
    void draw();
  });
  forms.labelled.ariaLabel = "Kind of code";
  const which = menuInput((name) => {
    chosen = String(name);
    void draw();
  });
  which.labelled.ariaLabel = "Request";
  const whole = html("textarea", { class: "unseen", tabindex: -1, "aria-hidden": "true" });
  const listing = html("pre", { tabindex: 0, role: "group", "aria-label": "Code" });
  const about = html("p", { class: "caption" });
  const problem = html("p", { class: "problem", role: "alert" });
  function reveal() {
    store.set(revealing(store.get()));
    forms.labelled.querySelector("input")?.focus();
  }
  const seal = html(
    "div",
    { class: "seal" },
    html("p", {}, "This code prints the test error, which is still sealed."),
    button("Reveal it and show the code", reveal, { symbol: "lock" }),
    html("p", { class: "caption" }, "That counts as a look."),
  );
  let fileName = "";
  const save = () => download(fileName, new Blob([whole.value], { type: "text/plain" }));
  const actions = [copyButton("Copy", whole), button("Download", save, { symbol: "download" })];
  const element = html(
    "section",
    { class: "code" },
    html("div", { class: "row" }, forms.labelled, which.labelled),
    html("div", { class: "frame" }, listing, seal, problem),
    html("div", { class: "row" }, ...actions, whole),
    about,
  );

  /** @param {{text?: string, refusal?: string, isSealed?: boolean}} what */
  function show({ text = "", refusal = "", isSealed = false }) {
    whole.value = text;
    const cut = text.length > MOST_SHOWN ? "\n… Copy and Download give the whole of it." : "";
    setText(listing, text.slice(0, MOST_SHOWN) + cut);
    setText(problem, refusal);
    [listing.hidden, seal.hidden] = [!text, !isSealed];
    for (const action of actions) action.disabled = !text;
    element.ariaBusy = String(!text && !refusal && !isSealed);
  }

  async function draw() {
    if (!now) return;
    const { requests, state } = now;
    const names = Object.keys(requests).filter(
      (name) => requests[name] && !requests[name].optional,
    );
    const name = names.includes(chosen) ? chosen : names[0];
    which.show(name, "", Object.fromEntries(names.map((key) => [key, key.replaceAll("_", " ")])));
    which.labelled.hidden = names.length < 2;
    forms.show(form, "", Object.fromEntries(Object.entries(FORMS).map(([k, f]) => [k, f.label])));

    const main = /** @type {Ask} */ (requests[name]);
    const standsIn = form === "sklearn" && !SCRIPTED.includes(main.endpoint);
    const request = plainly(standsIn ? fitRequest(state) : main);
    const isSealed =
      TESTED.includes(request.endpoint) && state.split.test > 0 && !state.view.revealed;
    const key = JSON.stringify([form, request, isSealed]);
    if (key === shown) return;
    shown = key;
    asking?.abort();
    fileName = `fitscope_${request.endpoint.replace("-", "_")}.${FORMS[form].file}`;
    setText(about, standsIn ? "This chart has no script. This is the fit's." : FORMS[form].about);
    if (form !== "sklearn")
      return show(isSealed ? { isSealed } : { text: (form === "curl" ? curl : httpx)(request) });

    // Asked for even while sealed, so that nobody spends a look on a model that has no script.
    const { signal } = (asking = new AbortController());
    show({});
    try {
      const body = { experiment: request.endpoint, request: request.body };
      const text = await (await post("export/python", body, signal)).text();
      if (!signal.aborted) show(isSealed ? { isSealed } : { text });
    } catch (error) {
      if (!signal.aborted) show({ refusal: messageOf(error) });
    }
  }

  return {
    element,
    /** @param {Asks} requests @param {State} state */
    show(requests, state) {
      now = { requests, state };
      void draw();
    },
    /** @param {string} refusal Why there is no code. */
    clear(refusal = "") {
      asking?.abort();
      [now, shown] = [undefined, ""];
      show({ refusal });
    },
  };
}
