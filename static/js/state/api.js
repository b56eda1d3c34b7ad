/** Every call to the server. */

import { batching } from "./batch.js";

const ROOT = new URL("../../../", import.meta.url);
const LINES = "application/x-ndjson";
const MOST_TRIES = 8;
const KEPT_ANSWERS = 80;
const KEPT_CHARACTERS = 20e6;
/** Other answers give a fit this long to itself, since it is what the eye follows. */
const HEAD_START_MS = 80;
/** A frame takes about this long to reach the screen, and Plotly would take a processor from it. */
const PAINT_MS = 8;

/** A request that got no answer. Status 0 means that the server was not reached. */
export class Refusal extends Error {
  /** @param {number} status @param {Problem[]} problems */
  constructor(status, problems) {
    super(problems[0].msg);
    this.status = status;
    this.problems = problems;
  }
}

/** @param {number} status @param {string} msg */
const failure = (status, msg) => new Refusal(status, [{ loc: [], msg, type: "no_answer" }]);

/** The full address of a path of this application, such as "fit". @param {string} path */
export const address = (path) => new URL(path, ROOT).href;

/** @param {number} ms */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Resolves once the next frame is on the screen. */
export const painted = () =>
  new Promise((done) => requestAnimationFrame(done)).then(() => pause(PAINT_MS));

/**
 * Wait a random share longer than asked, so that a whole class does not come back at once.
 * @param {number} seconds
 * @param {number} tries
 */
const backOff = (seconds, tries) => pause(1000 * seconds * (1 + Math.random() * tries * 0.5));

/**
 * Fetch, waiting as long as a busy server asks. Throws a Refusal, or the signal's reason.
 * @param {string} path
 * @param {RequestInit} options
 */
export async function send(path, options = {}) {
  for (let tries = 1; ; tries++) {
    const response = await fetch(address(path), options).catch(() => {
      options.signal?.throwIfAborted();
      throw failure(
        0,
        "Fitscope cannot be reached. Check that it is running, and your connection.",
      );
    });
    if (response.ok) return response;
    const seconds = Number(response.headers.get("Retry-After") ?? NaN);
    if (response.status !== 503 || Number.isNaN(seconds) || tries === MOST_TRIES) {
      const problems = (await response.json().catch(() => null))?.detail;
      if (Array.isArray(problems) && problems[0]?.msg) throw new Refusal(response.status, problems);
      throw failure(response.status, `The server could not answer (status ${response.status}).`);
    }
    await backOff(seconds, tries);
  }
}

/** @param {string} path @param {unknown} body @param {AbortSignal} [signal] */
export function post(path, body, signal, accept = "*/*") {
  const headers = { "Content-Type": "application/json", Accept: accept };
  return send(path, { method: "POST", headers, body: JSON.stringify(body), signal });
}

/**
 * @typedef {{state: "waiting" | "running", done: number | null, seconds: number}} Progress
 * @typedef {(progress: Progress) => void} Watcher
 */

/**
 * An experiment's answer, and its length in characters. Slow work arrives as lines of JSON: its
 * progress a few times a second, and then its result or its error.
 * @param {Ask} request
 * @param {AbortSignal} signal
 * @param {Watcher} watcher
 * @returns {Promise<[unknown, number]>}
 */
async function compute({ endpoint, body }, signal, watcher = () => {}) {
  for (let tries = 1; ; tries++) {
    const response = await post(endpoint, body, signal, `${LINES}, application/json`);
    if (!response.body || !response.headers.get("Content-Type")?.startsWith(LINES)) {
      const text = await response.text();
      return [JSON.parse(text), text.length];
    }
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let [rest, last] = ["", ""];
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      const lines = (rest + part.value).split("\n");
      rest = lines.pop() ?? "";
      last = lines.at(-1) ?? last;
      if (lines.length && last.startsWith('{"progress"')) watcher(JSON.parse(last).progress);
    }
    const { result, error } = JSON.parse(rest || last);
    if (result) return [result, (rest || last).length];
    if (error.retry_after == null || tries === MOST_TRIES)
      throw new Refusal(error.status, error.detail);
    await backOff(error.retry_after, tries);
  }
}

const together = batching(compute);

/** Recent answers, oldest first. @type {Map<string, {answer: any, size: number}>} */
const kept = new Map();
/** @type {Map<string, {answer: Promise<any>, watchers: Set<Watcher>, control: AbortController}>} */
const flying = new Map();
/** @type {Promise<unknown>} */
let fitShown = Promise.resolve();

/** @param {Ask} request */
const keyOf = ({ endpoint, body }) => endpoint + JSON.stringify(body);

/** The answer, if it is at hand. The same request always gives the same answer. @param {Ask} request */
export function known(request) {
  return kept.get(keyOf(request))?.answer;
}

/** Forget all answers, as after a table has been deleted. */
export function forgetAnswers() {
  kept.clear();
}

/**
 * An experiment's answer. Callers that ask the same share one request, which is dropped when all
 * of them have aborted.
 * @param {Ask} request
 * @param {AbortSignal} [signal]
 * @param {Watcher} watcher
 * @returns {Promise<any>}
 */
export function ask(request, signal, watcher = () => {}) {
  const key = keyOf(request);
  if (kept.has(key)) return Promise.resolve(known(request));
  const flight = flying.get(key) ?? launch(request, key);
  flight.watchers.add(watcher);
  signal?.addEventListener("abort", () => {
    flight.watchers.delete(watcher);
    if (!flight.watchers.size && flying.get(key) === flight) cancel(request);
  });
  return flight.answer;
}

/** Stop a request, for all who wait for it. @param {Ask} request */
export function cancel(request) {
  flying.get(keyOf(request))?.control.abort(failure(0, "Cancelled."));
  flying.delete(keyOf(request));
}

/** @param {Ask} request @param {string} key */
function launch(request, key) {
  const { endpoint } = request;
  const control = new AbortController();
  /** @type {Set<Watcher>} */
  const watchers = new Set();
  const run = async () => {
    const tell = (/** @type {Progress} */ progress) =>
      watchers.forEach((watcher) => watcher(progress));
    const found = async () => {
      const early = await together(request, key.length, control.signal);
      if (endpoint !== "fit") await Promise.race([fitShown, pause(HEAD_START_MS)]);
      return early ?? compute(request, control.signal, tell);
    };
    const [answer, size] = await found().catch((error) => {
      control.signal.throwIfAborted();
      throw error instanceof Refusal ? error : failure(0, "The server's answer was cut short.");
    });
    return keep(key, answer, key.length + size);
  };
  const flight = { answer: run(), watchers, control };
  flying.set(key, flight);
  const landed = flight.answer
    .catch(() => {})
    .then(() => flying.get(key) === flight && flying.delete(key));
  if (endpoint === "fit") fitShown = landed.then(painted);
  return flight;
}

/** @param {string} key @param {unknown} answer @param {number} size */
function keep(key, answer, size) {
  kept.set(key, { answer, size });
  let total = [...kept.values()].reduce((sum, entry) => sum + entry.size, 0);
  for (const [oldest, entry] of kept) {
    if (oldest === key || (kept.size <= KEPT_ANSWERS && total <= KEPT_CHARACTERS)) break;
    kept.delete(oldest);
    total -= entry.size;
  }
  return answer;
}

/**
 * Post a form and report how much has been sent, which fetch cannot do.
 * @param {string} path
 * @param {FormData} form
 * @param {(share: number) => void} onProgress
 * @param {AbortSignal} signal Stops it while bytes remain to be sent. After that the server acts
 *   on the form in any case, so the caller still gets the answer.
 * @returns {Promise<any>}
 */
export function upload(path, form, onProgress, signal) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    const abort = () => request.abort();
    signal.addEventListener("abort", abort);
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.upload.onload = () => signal.removeEventListener("abort", abort);
    request.onabort = () => reject(signal.reason);
    request.onerror = () =>
      reject(failure(0, "The file could not be sent. Check the connection, and choose it again."));
    request.onload = () => {
      const { status, response } = request;
      if (status < 300 && response) resolve(response);
      else if (response?.detail?.[0]?.msg) reject(new Refusal(status, response.detail));
      else reject(failure(status, `The server did not take the file (status ${status}).`));
    };
    request.open("POST", address(path));
    request.responseType = "json";
    request.send(form);
  });
}
