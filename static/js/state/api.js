/** Every call to the server. */

const ROOT = new URL("../../../", import.meta.url);
const MOST_TRIES = 8;
const KEPT_ANSWERS = 80;
const KEPT_CHARACTERS = 20e6;
/** Other requests give a fit this long to itself, since it is what the eye follows. */
const HEAD_START_MS = 80;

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
    // A random share more, so that a whole class does not come back at the same moment.
    await pause(1000 * seconds * (1 + Math.random() * tries * 0.5));
  }
}

/** @param {string} path @param {unknown} body @param {AbortSignal} [signal] */
export function post(path, body, signal) {
  const headers = { "Content-Type": "application/json" };
  return send(path, { method: "POST", headers, body: JSON.stringify(body), signal });
}

/** Recent answers, oldest first. @type {Map<string, {answer: any, size: number}>} */
const kept = new Map();
/** @type {Map<string, {answer: Promise<any>, waiting: number, control: AbortController}>} */
const flying = new Map();
/** @type {Promise<unknown>} */
let headStart = Promise.resolve();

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
 * @returns {Promise<any>}
 */
export function ask(request, signal) {
  const key = keyOf(request);
  if (kept.has(key)) return Promise.resolve(known(request));
  const flight = flying.get(key) ?? launch(request, key);
  flight.waiting++;
  signal?.addEventListener("abort", () => {
    if (--flight.waiting > 0 || flying.get(key) !== flight) return;
    flying.delete(key);
    flight.control.abort();
  });
  return flight.answer;
}

/** @param {Ask} request @param {string} key */
function launch({ endpoint, body }, key) {
  const control = new AbortController();
  const run = async () => {
    if (endpoint !== "fit") await headStart;
    const response = await post(endpoint, body, control.signal);
    const text = await response.text();
    return keep(key, JSON.parse(text), key.length + text.length);
  };
  const flight = { answer: run(), waiting: 0, control };
  flying.set(key, flight);
  const landed = flight.answer
    .catch(() => {})
    .then(() => flying.get(key) === flight && flying.delete(key));
  if (endpoint === "fit") headStart = Promise.race([landed, pause(HEAD_START_MS)]);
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
