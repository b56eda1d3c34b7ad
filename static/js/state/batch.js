/** The requests of one turn travel as one, which spares a server most of its work for a class. */

/** The server takes this many at once. A longer request has nothing to gain. */
const [MOST_REQUESTS, MOST_CHARACTERS] = [16, 20_000];

/**
 * @typedef {[answer: any, characters: number]} Found
 * @typedef {{request: Ask, signal: AbortSignal, settle: (found?: Promise<Found | undefined>) => void}} Passenger
 */

/**
 * @param {(request: Ask, signal: AbortSignal) => Promise<Found>} compute
 * @returns {(request: Ask, characters: number, signal: AbortSignal) => Promise<Found | undefined>}
 *   Gives nothing for a request that must go alone: the only one, or one that is slow or refused.
 */
export function batching(compute) {
  /** @type {Passenger[]} */
  let waiting = [];

  function depart() {
    // The server answers in order until its time is up, and the fit is what the eye follows.
    const rank = (/** @type {Passenger} */ { request }) => Number(request.endpoint !== "fit");
    const aboard = waiting.sort((a, b) => rank(a) - rank(b));
    waiting = [];
    if (aboard.length === 1) return aboard[0].settle();
    const control = new AbortController();
    const requests = aboard.map(({ request }) => ({
      experiment: request.endpoint,
      request: request.body,
    }));
    const arrived = compute({ endpoint: "batch", body: { requests } }, control.signal);
    aboard.forEach(({ signal, settle }, place) => {
      signal.addEventListener("abort", () => {
        if (aboard.every((other) => other.signal.aborted)) control.abort();
      });
      settle(
        arrived.then(([{ results }, size]) =>
          results[place] ? [results[place], size / aboard.length] : undefined,
        ),
      );
    });
  }

  return (request, characters, signal) =>
    new Promise((settle) => {
      if (characters > MOST_CHARACTERS || waiting.length === MOST_REQUESTS)
        return settle(undefined);
      if (waiting.push({ request, signal, settle }) === 1) queueMicrotask(depart);
    });
}
