// The script of a worker. `queue.js` sends it one call at a time.

import { Engine } from "./engine.js";

/** @import { Call } from "./calls.js" */

/** @typedef {{news: string} | {reply: string} | {fault: string}} WorkerMessage */

/** @type {Engine | undefined} */
let engine;

/** @type {(message: WorkerMessage) => void} */
const send = (message) => postMessage(message);

/** @param {MessageEvent<{module: WebAssembly.Module, call: Call, isFollowed: boolean}>} event */
self.onmessage = ({ data: { module, call, isFollowed } }) => {
  engine ??= new Engine(module);
  try {
    send({ reply: engine.answer(call, isFollowed ? (news) => send({ news }) : undefined) });
  } catch (error) {
    send({ fault: error instanceof Error ? error.message : String(error) });
  }
};
