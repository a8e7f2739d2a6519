// The package's main entry: the routes as functions, which work on the caller's thread. `types/` documents them.

import { unlessRefused } from "./calls.js";
import { compile } from "./compile.js";
import { Engine } from "./engine.js";
import { callOf } from "./request.js";

/** @import * as Types from "../types/index.js" */

export { Refusal } from "./calls.js";

const engine = new Engine(await compile());

/** @type {(route: string, request: unknown, options?: Types.Options) => any} */
function ask(route, request, { onProgress, ...options } = {}) {
  const call = callOf(route, request, options);
  return unlessRefused(JSON.parse(engine.answer(call, onProgress && ((news) => onProgress(JSON.parse(news))))));
}

/** @type {typeof Types.solve} */
export const solve = (request, options) => ask("solve", request, options);
/** @type {typeof Types.check} */
export const check = (request) => ask("check", request);
/** @type {typeof Types.moves} */
export const moves = (request) => ask("moves", request);
/** @type {typeof Types.scramble} */
export const scramble = (request, options) => ask("scramble", request, options);
/** @type {typeof Types.show} */
export const show = (request) => ask("show", request);
/** @type {typeof Types.explore} */
export const explore = (request, options) => ask("explore", request, options);
/** @type {typeof Types.list} */
export const list = () => ask("list", {});
/** @type {typeof Types.reset} */
export const reset = () => engine.reset();
