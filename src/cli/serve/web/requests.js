// What the server is asked, and what it answers.

/** @typedef {Record<string, unknown>} Fields */
/**
 * @typedef {object} Opened
 * @property {string} name
 * @property {string | null} about
 * @property {string} file
 * @property {Fields} keys
 * @property {string[]} warnings
 * @property {string} metric
 * @property {string[]} metrics
 * @property {string} start
 * @property {boolean} hasStart
 * @property {number} starts
 * @property {import("../../../report/web/stage.js").Setting} setting
 * @property {{width: number, start: string[], goal: string[] | null} | null} grid
 */
/** @typedef {{error: string, line?: number, field?: string}} Complaint */
/** @typedef {{progress: string, bounds: string | null, isOutOfReach: boolean}} Progress */

/** @type {(complaint: Complaint) => Error} */
const failure = ({ error, line, field }) => new Error(line && !field ? `Line ${line}: ${error}` : error);

/** @type {(route: string, fields: Fields, signal?: AbortSignal) => Promise<Response>} */
async function post(route, fields, signal) {
  const response = await fetch(route, { method: "POST", body: JSON.stringify(fields), signal }).catch((error) => {
    throw signal?.aborted ? error : new Error("The server does not answer. Is fewest serve still running?");
  });
  if (!response.ok) throw failure(await response.json());
  return response;
}

/** @type {<Answer>(route: string, fields: Fields, signal?: AbortSignal) => Promise<Answer>} */
export const ask = async (route, fields, signal) => (await post(route, fields, signal)).json();

/**
 * The search ends when `signal` closes its connection.
 * @param {Fields} fields
 * @param {AbortSignal} signal
 * @param {(progress: Progress) => void} onProgress
 * @returns {Promise<import("../../../report/web/player.js").Film>}
 */
export async function search(fields, signal, onProgress) {
  const { body } = await post("/page/solve", fields, signal);
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    for (const object of lines.map((line) => JSON.parse(line))) {
      if (object.error) throw failure(object);
      if (!object.progress) return object;
      onProgress(object);
    }
  }
  throw new Error("The server has ended.");
}

/** @type {(error: unknown) => string} */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
