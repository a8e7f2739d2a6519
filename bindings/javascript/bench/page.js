// The benchmark's page.

import { reset, solve } from "../lib/index.js";

/** @import { SolveRequest } from "../types/index.js" */

/** Chromium is busy with its own start for about so many milliseconds. */
const START_UP = 3000;
/** In so many milliseconds between runs, the browser may free the last instance. */
const PAUSE = 50;

/** @type {(milliseconds: number) => Promise<void>} */
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Each run answers all the requests with a new instance of the module, and so begins with no tables, as a process does.
 * The first run also waits for the browser to compile the functions that it calls.
 * @param {{requests: SolveRequest[], memory: number, runs: number}} input
 */
export async function run({ requests, memory, runs }) {
  const timings = [];
  await pause(START_UP);
  while (timings.length < runs) {
    const began = performance.now();
    const answers = requests.map((request, index) =>
      solve(request, { memory, laterStarts: requests.length - 1 - index }),
    );
    timings.push({ seconds: (performance.now() - began) / 1000, answers });
    reset();
    await pause(PAUSE);
  }
  return timings;
}
