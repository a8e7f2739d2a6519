// Takes the page's requests to `fewest serve`. The static page has a module of the same name that takes them to workers.

/** @import { Exchange } from "./requests.js" */

const BUSY = 503;
const silence = () => new Error("The server does not answer. Is fewest serve still running?");

/**
 * Puts a sentence in the place of the browser's own words for a broken connection.
 * @type {<Value>(work: Promise<Value>, signal?: AbortSignal) => Promise<Value>}
 */
const connected = (work, signal) =>
  work.catch((error) => {
    throw signal?.aborted ? error : silence();
  });

/**
 * A search's reply is lines of progress and then its answer. The search ends when `signal` closes its connection.
 * @type {Exchange}
 */
export async function exchange(route, fields, signal, onProgress) {
  const request = fields ? { method: "POST", body: JSON.stringify(fields), signal } : { signal };
  const response = await connected(fetch(route, request), signal);
  if (!response.ok || !onProgress) {
    const reply = await connected(response.json(), signal);
    if (response.status === BUSY) throw new Error(reply.error);
    return reply;
  }
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  while (reader) {
    const chunk = await connected(reader.read(), signal);
    if (chunk.done) break;
    const lines = chunk.value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    for (const object of lines.map((line) => JSON.parse(line))) {
      signal?.throwIfAborted();
      if (!object.progress) return object;
      onProgress(object);
    }
  }
  throw silence();
}
