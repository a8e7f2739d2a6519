// What the solver is asked, and what it answers.

import { exchange } from "./transport.js";

/** @import { Film } from "../../report/web/player.js" */
/** @import { Motion, Setting } from "../../report/web/stage.js" */
/** @import { Drawing } from "./drawing.js" */

/** @typedef {Record<string, unknown>} Fields */
/**
 * @typedef {object} Puzzle
 * @property {string} name
 * @property {string | null} about
 * @property {string} file
 * @property {boolean} isFile whether the text that it was read from is a puzzle file already
 * @property {string[]} warnings
 * @property {string} metric
 * @property {string[]} metrics
 * @property {string[]} goals the names of the other goals that its file offers
 * @property {string} start
 * @property {boolean} hasStart
 * @property {number} starts how many its file of starts has
 * @property {Setting} setting
 * @property {Drawing | null} drawing
 */
/**
 * A legal move. If the game's last move and this one together do what one move does, `joined` is that move's name, and
 * if they do nothing, it `undoes`.
 * @typedef {Motion & {joined?: string, undoes?: boolean}} Step
 */
/**
 * @typedef {object} Turn
 * @property {Motion[]} made
 * @property {string | null} before the position before the last of them
 * @property {string} end
 * @property {boolean} solved
 * @property {Step[]} moves
 */
/** @typedef {{error: string, line?: number, field?: string}} Complaint */
/** @typedef {{progress: string, bounds: string | null, isOutOfReach: boolean, film?: Film}} Progress */

/** The solver has read the request, and it is at fault. Any other failure may pass if the request is made again. */
export class Refusal extends Error {
  /** @param {Complaint} complaint */
  constructor({ error, line, field }) {
    super(line && !field ? `Line ${line}: ${error}` : error);
    this.sentence = error;
  }
}

/**
 * How a request reaches the solver: over HTTP, or in a worker on the static page. It gives the route's reply or the
 * complaint that refuses the request, and fails if the solver could not be asked. A request ends when `signal` aborts.
 * While a search runs, `onProgress` is called several times a second, whether or not there is news.
 * @callback Exchange
 * @param {string} route
 * @param {Fields} [fields]
 * @param {AbortSignal} [signal]
 * @param {(progress: Progress) => void} [onProgress]
 * @returns {Promise<any>}
 */

/** @type {<Answer>(...request: Parameters<Exchange>) => Promise<Answer>} */
export async function ask(...request) {
  const reply = await exchange(...request);
  if (reply.error) throw new Refusal(reply);
  return reply;
}

/** @type {(puzzle: Puzzle, moves: string[]) => Promise<Turn>} */
export const turnAfter = (puzzle, moves) =>
  ask("/page/play", { puzzle: puzzle.file, start: puzzle.start, solution: moves.join(" ") });

/** @type {(fields: Fields, signal: AbortSignal, onProgress: (progress: Progress) => void) => Promise<Film>} */
export const search = (fields, signal, onProgress) => ask("/page/solve", fields, signal, onProgress);

/** @type {(error: unknown) => string} */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
