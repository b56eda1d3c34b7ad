/** Keeping answers in step with a changing state. */

import { ask, cancel, known } from "./api.js";

/** @typedef {import("./api.js").Refusal} Refusal */

const RETRY = "fitscope-retry";

/** An unwanted request that has run this long is given up, so that it holds nothing back. */
const PATIENCE_MS = 600;

/**
 * @typedef {object} Outcome
 * @property {State} state The state that the answers belong to.
 * @property {Record<string, any>} [answers] By the names in `needs`. Absent while there is nothing new to show.
 * @property {Refusal} [refusal]
 * @property {import("./api.js").Progress & {cancel: () => void}} [progress] Of a slow request.
 * @property {boolean} busy Whether newer answers are on their way.
 */

/**
 * Ask for what the state needs, with one set of requests in flight and the latest sent next.
 * An answer that the state has left behind is shown only in the middle of a drag, where it is the
 * next frame of the motion, and never after a newer one.
 * @param {Store} store
 * @param {(state: State) => Asks} needs
 * @param {(outcome: Outcome) => void} listener
 * @returns {() => void} Tells the listener again, as when `needs` has changed its mind.
 */
export function follow(store, needs, listener) {
  const source = Symbol();
  /** @type {{key: string, answers?: Outcome["answers"], refusal?: Refusal} | undefined} */
  let last;
  /** @type {{key: string, since: number, control: AbortController} | undefined} */
  let flight;
  let timer = 0;
  const refresh = () => update(store.get());

  function abandon() {
    flight?.control.abort();
    flight = undefined;
  }

  /** @param {State} state */
  function update(state) {
    clearTimeout(timer);
    const asks = /** @type {[string, Ask][]} */ (
      Object.entries(needs(state)).filter(([, request]) => request)
    );
    const key = JSON.stringify(asks);
    if (last?.key !== key && flight?.key !== key && asks.every(([, request]) => known(request))) {
      last = {
        key,
        answers: Object.fromEntries(asks.map(([name, request]) => [name, known(request)])),
      };
    }
    if (last?.key === key) {
      abandon();
      store.report(source, last.refusal?.problems ?? []);
      return listener({ state, answers: last.answers, refusal: last.refusal, busy: false });
    }
    if (flight && flight.key !== key) {
      const left = flight.since + PATIENCE_MS - performance.now();
      if (left > 0) timer = setTimeout(refresh, left);
      else abandon();
    }
    if (!flight) void fly(asks, key, state);
    listener({ state, busy: true });
  }

  /** @param {[string, Ask][]} asks @param {string} key @param {State} state */
  async function fly(asks, key, state) {
    const mine = (flight = { key, since: performance.now(), control: new AbortController() });
    const answered = asks.map(async ([name, request]) => {
      const answer = ask(request, mine.control.signal, (progress) =>
        listener({
          state: store.get(),
          busy: true,
          progress: { ...progress, cancel: () => cancel(request) },
        }),
      );
      return [name, await (request.optional ? answer.catch(() => undefined) : answer)];
    });
    /** @type {NonNullable<typeof last>} */
    const landed = await Promise.all(answered).then(
      (entries) => ({ key, answers: Object.fromEntries(entries) }),
      (refusal) => ({ key, refusal }),
    );
    if (flight !== mine) return;
    flight = undefined;
    last = landed;
    refresh();
    if (flight && last === landed && landed.answers && store.dragging) {
      listener({ state, answers: landed.answers, busy: true });
    }
  }

  store.subscribe(update);
  addEventListener(RETRY, () => {
    if (!last?.answers || Object.values(last.answers).includes(undefined)) last = undefined;
    refresh();
  });
  return refresh;
}

/** Send every request on the page that failed once more. */
export const retryAll = () => void dispatchEvent(new Event(RETRY));
