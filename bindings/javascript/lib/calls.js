// What all calls share, on whichever thread they are answered: their options, and their refusals.

/** @import * as Types from "../types/index.js" */

/**
 * A request as the module takes it.
 * @typedef {object} Call
 * @property {string} path the route, such as `/api/solve`
 * @property {string} request JSON
 * @property {number} memory the limit in bytes
 * @property {number} seconds the limit of time, which may be `Infinity`
 * @property {number} [laterStarts] how many more starts of this puzzle are to be solved
 */

export const MIB = 2 ** 20;
/** A phone can spare so much for one page. */
const USUAL_MEMORY = 256 * MIB;

/** @implements {Types.Refusal} */
export class Refusal extends Error {
  name = "Refusal";

  /** @param {{error: string, field?: string, line?: number}} complaint */
  constructor({ error, field, line }) {
    super(error);
    this.field = field;
    this.line = line;
  }
}

/** @type {(route: string, request: unknown, options: {memory?: number, laterStarts?: number}) => Call} */
export function callOf(route, request, { memory = USUAL_MEMORY, laterStarts = 0, ...unknown }) {
  if (typeof request !== "object" || request === null || Array.isArray(request))
    throw new TypeError('A request is an object, such as { puzzle: "klotski" }.');
  const [stray] = Object.keys(unknown);
  if (stray) throw new TypeError(`There is no option \`${stray}\`. Is it a field of the request?`);
  if (typeof memory !== "number" || !(memory >= 1))
    throw new TypeError("`memory` is a number of bytes, such as 2 ** 28.");
  if (!Number.isInteger(laterStarts) || laterStarts < 0) throw new TypeError("`laterStarts` is a whole number.");
  return { path: `/api/${route}`, request: JSON.stringify(request, finite), memory, seconds: Infinity, laterStarts };
}

/**
 * JSON would turn `NaN` and `Infinity` into `null`, which stands for a field that is left out.
 * @type {(field: string, value: unknown) => unknown}
 */
function finite(field, value) {
  if (typeof value !== "number" || Number.isFinite(value)) return value;
  throw new Refusal({ error: `Write a finite number in place of ${value}, or leave the field out.`, field });
}

/** @type {(reply: any) => any} */
export function unlessRefused(reply) {
  if (reply.error) throw new Refusal(reply);
  return reply;
}
