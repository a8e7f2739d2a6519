// The package's entry `fewest/background`: the routes that may take long, in a browser's worker.

import { unlessRefused } from "./calls.js";
import { WorkerQueue } from "./queue.js";
import { callOf } from "./request.js";

/** @import * as Types from "../types/background.js" */

export { Refusal } from "./calls.js";

const queue = new WorkerQueue();

/** @type {(route: string, request: unknown, options?: Types.BackgroundOptions) => Promise<any>} */
async function ask(route, request, { signal, onProgress, ...options } = {}) {
  if (!globalThis.Worker)
    throw new Error("`fewest/background` needs a browser. In Node, import `fewest` in a thread of your own.");
  return unlessRefused(await queue.answer(callOf(route, request, options), signal, onProgress));
}

/** @type {typeof Types.solve} */
export const solve = (request, options) => ask("solve", request, options);
/** @type {typeof Types.scramble} */
export const scramble = (request, options) => ask("scramble", request, options);
/** @type {typeof Types.explore} */
export const explore = (request, options) => ask("explore", request, options);
/** @type {typeof Types.reset} */
export const reset = () => queue.reset();
