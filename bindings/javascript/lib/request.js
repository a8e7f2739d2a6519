// Turns a function's arguments into a call. Arrays are written as the text that the library reads, so they get its checks.

import { MIB, Refusal } from "./calls.js";

/** @import { Call } from "./calls.js" */

/** A phone can spare so much for one page. */
const USUAL_MEMORY = 256 * MIB;

/** @type {(route: string, request: unknown, options: {memory?: number, laterStarts?: number}) => Call} */
export function callOf(route, request, { memory = USUAL_MEMORY, laterStarts = 0, ...unknown }) {
  if (typeof request !== "object" || request === null || Array.isArray(request))
    throw new TypeError('A request is an object, such as { puzzle: "klotski" }.');
  const [stray] = Object.keys(unknown);
  if (stray) throw new TypeError(`There is no option \`${stray}\`. Is it a field of the request?`);
  if (typeof memory !== "number" || !(memory >= 1))
    throw new TypeError("`memory` is a number of bytes, such as 2 ** 28.");
  if (!Number.isInteger(laterStarts) || laterStarts < 0) throw new TypeError("`laterStarts` is a whole number.");
  // An answer has its solution in `moves`, but a request's `moves` are the only ones that may be used.
  if (route === "check" && Reflect.get(request, "solution") == null)
    throw new Refusal({ error: "Give the moves to check as `solution`.", field: "solution" });
  const fields = Object.fromEntries(Object.entries(request).map(([field, value]) => [field, written(field, value)]));
  return { path: `/api/${route}`, request: JSON.stringify(fields, plain), memory, seconds: Infinity, laterStarts };
}

/**
 * @param {unknown} value
 * @returns {value is ArrayLike<unknown>}
 */
const isList = (value) => Array.isArray(value) || ArrayBuffer.isView(value);

/** @type {(field: string, value: unknown) => unknown} */
function written(field, value) {
  if (typeof value !== "object" || value === null) return value;
  if (["solution", "scramble"].includes(field) && Array.isArray(value)) return value.join(" ");
  if (!["puzzle", "start", "goal"].includes(field)) return value;
  // Node's `Buffer` is a typed array, and the bytes of a file must not pass for the tiles of a board.
  if ("readUInt8" in value) throw new Refusal({ error: "Give a file's text, not its bytes.", field });
  if (isList(value)) return positionText(field, Array.from(value));
  // A KPuzzle and its patterns are read from their JSON.
  return field === "puzzle" && !("orbits" in value) ? value : JSON.stringify(value);
}

/** @type {(field: string, list: unknown[]) => string} */
function positionText(field, list) {
  /** @param {unknown} cell */
  const cellText = (cell) => {
    if (cell == null || cell === "") return ".";
    if (Number.isInteger(cell) || (typeof cell === "string" && !/[\s/]/.test(cell))) return cell;
    const error = `${JSON.stringify(cell)} is not one cell. Give an array of cells, or an array of rows that are arrays.`;
    throw new Refusal({ error, field });
  };
  if (!list.length || !list.every(isList)) return list.map(cellText).join(" ");
  // Without the slash, a single row of nine numbers would be read as a square.
  return list.map((row) => Array.from(row, cellText).join(" ")).join("/") + (list.length === 1 ? "/" : "");
}

/**
 * `null` stands for a field that is left out. JSON would also turn `NaN` and `Infinity` into that.
 * @type {(field: string, value: unknown) => unknown}
 */
function plain(field, value) {
  if (typeof value !== "number" || Number.isFinite(value)) return value ?? undefined;
  throw new Refusal({ error: `Write a finite number in place of ${value}, or leave the field out.`, field });
}
