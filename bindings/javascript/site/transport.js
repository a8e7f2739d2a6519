// Takes the static page's requests to workers. `build.js` puts it in the place of `src/routes/web/transport.js`.

import { MIB } from "../lib/calls.js";
import { WorkerQueue } from "../lib/queue.js";

/** @import { Call } from "../lib/calls.js" */
/** @import { Exchange, Progress } from "../../../src/routes/web/requests.js" */

/** @typedef {{queue: WorkerQueue, memory: number, seconds: number}} Lane */

/** @type {(mebibytes: number, seconds: number) => Lane} */
const lane = (mebibytes, seconds) => ({ queue: new WorkerQueue(), memory: mebibytes * MIB, seconds });

// Each lane is a worker, which starts when it is first needed. A module's memory never shrinks, so two of them are
// ended when they fall idle. The others keep their tables, and together stay within what a phone can spare.
/** Searches have Stop, and so need no limit of time. */
const SEARCH = lane(192, Infinity);
/** A hint may be asked for while the Solve view searches, or the other way round. */
const SECOND_SEARCH = lane(48, Infinity);
/** Shuffles and the painter's proofs may take seconds, and must neither wait for a search nor hold up a move. */
const SLOW = lane(64, 20);
const SLOW_ROUTES = ["/api/scramble", "/api/solve"];
/** Reading a puzzle and playing it build no tables. */
const LIGHT = lane(16, 20);

/** The milliseconds between reports of progress. */
const REFRESH = 150;

/** @type {(route: string) => Lane} */
function laneFor(route) {
  if (route === "/page/solve") return SEARCH.queue.isIdle ? SEARCH : SECOND_SEARCH;
  return SLOW_ROUTES.includes(route) ? SLOW : LIGHT;
}

/** @type {Exchange} */
export async function exchange(path, fields, signal, onProgress) {
  const own = laneFor(path);
  const { queue, memory, seconds } = own;
  const call = { path, request: JSON.stringify(fields ?? {}), memory, seconds };
  try {
    return await (onProgress ? followed(queue, call, signal, onProgress) : queue.answer(call, signal));
  } finally {
    if (queue.isIdle && (own === SECOND_SEARCH || own === SLOW)) queue.reset();
  }
}

/**
 * @param {WorkerQueue} queue
 * @param {Call} call
 * @param {AbortSignal | undefined} signal
 * @param {(progress: Progress) => void} onProgress
 */
async function followed(queue, call, signal, onProgress) {
  // A search may have no news for minutes, or many solutions in a moment, but the page expects a steady report.
  /** @type {Progress} */
  let latest = { progress: "Searching.", bounds: null, isOutOfReach: false };
  const timer = setInterval(() => {
    const news = latest;
    latest = { ...latest, film: undefined };
    onProgress(news);
  }, REFRESH);
  try {
    return await queue.answer(call, signal, (news) => {
      latest = { ...news, film: news.film ?? latest.film };
    });
  } finally {
    clearInterval(timer);
  }
}
