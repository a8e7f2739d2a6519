// Answers calls in a worker, in the order in which they come.
//
// A worker that is searching reads no messages, and memory that it shares with the page would need special headers. So
// the only way to stop a search is to end its worker. The next call starts another, which has no tables.

import { compile } from "./compile.js";

/** @import { Call } from "./calls.js" */
/** @import { WorkerMessage } from "./worker.js" */

/**
 * @typedef {object} Job
 * @property {Call} call
 * @property {((news: any) => void) | undefined} onProgress
 * @property {(reply: any) => void} resolve
 * @property {(error: unknown) => void} reject
 */

/**
 * All workers share one module, and with it the machine code that the browser has made of it.
 * @type {Promise<WebAssembly.Module> | undefined}
 */
let compiled;

/** @type {(cause: unknown) => Error} */
const unloaded = (cause) =>
  new Error("The solver could not be loaded. Check the connection, and try again.", { cause });

/** A download that has failed is tried again for the next call. */
function sharedModule() {
  compiled ??= compile().catch((cause) => {
    compiled = undefined;
    throw cause instanceof WebAssembly.CompileError
      ? new Error("The solver could not be started. Its file is damaged, or this browser is too old.", { cause })
      : unloaded(cause);
  });
  return compiled;
}

export class WorkerQueue {
  /** @type {Worker | undefined} */
  #worker;
  /**
   * The first is under way.
   * @type {Job[]}
   */
  #jobs = [];

  get isIdle() {
    return !this.#jobs.length;
  }

  /**
   * Gives the reply, or the object that refuses the request.
   * @param {Call} call
   * @param {AbortSignal} [signal]
   * @param {(news: any) => void} [onProgress] if it throws, the call ends with that error
   * @returns {Promise<any>}
   */
  async answer(call, signal, onProgress) {
    signal?.throwIfAborted();
    let abort = () => {};
    try {
      return await new Promise((resolve, reject) => {
        const job = { call, onProgress, resolve, reject };
        abort = () => this.#fail(job, signal?.reason);
        signal?.addEventListener("abort", abort);
        if (this.#jobs.push(job) === 1) void this.#begin();
      });
    } finally {
      signal?.removeEventListener("abort", abort);
    }
  }

  /** Ends the worker, which frees its memory, and every call that has no answer yet. */
  reset() {
    for (const job of this.#jobs.splice(0)) job.reject(new DOMException("The solver was reset.", "AbortError"));
    this.#endWorker();
  }

  async #begin() {
    const [job] = this.#jobs;
    if (!job) return;
    try {
      const module = await sharedModule();
      if (job !== this.#jobs[0]) return;
      this.#worker ??= new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
      this.#worker.onmessage = ({ data }) => this.#hear(job, data);
      this.#worker.onerror = (event) => this.#fail(job, unloaded(event));
      this.#worker.postMessage({ module, call: job.call, isFollowed: !!job.onProgress });
    } catch (error) {
      this.#fail(job, error);
    }
  }

  /**
   * @param {Job} job
   * @param {WorkerMessage} message
   */
  #hear(job, message) {
    if (job !== this.#jobs[0]) return;
    try {
      if ("fault" in message) throw new Error(message.fault);
      if ("news" in message) {
        job.onProgress?.(JSON.parse(message.news));
      } else {
        job.resolve(JSON.parse(message.reply));
        this.#advance();
      }
    } catch (error) {
      this.#fail(job, error);
    }
  }

  /**
   * @param {Job} job
   * @param {unknown} error
   */
  #fail(job, error) {
    job.reject(error);
    if (job === this.#jobs[0]) {
      this.#endWorker();
      this.#advance();
    } else {
      this.#jobs = this.#jobs.filter((other) => other !== job);
    }
  }

  #advance() {
    this.#jobs.shift();
    void this.#begin();
  }

  #endWorker() {
    this.#worker?.terminate();
    this.#worker = undefined;
  }
}
