// What all calls share, on whichever thread they are answered: their form, and their refusals.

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

/** @type {(reply: any) => any} */
export function unlessRefused(reply) {
  if (reply.error) throw new Refusal(reply);
  return reply;
}
