// Answers calls on this thread, with one instance of the module at a time.

import { newGlue } from "./glue.js";

/** @import { Call } from "./calls.js" */
/** @import { Instance } from "./glue.js" */

export class Engine {
  #module;
  /**
   * It holds the tables. Its memory never shrinks, so the only way to free that is to drop the instance.
   * @type {Instance | undefined}
   */
  #instance;
  /**
   * The call under way, with what its listener has thrown and what the module has said as it panicked.
   * @type {{listen?: (news: string) => void, thrown?: {error: unknown}, panic?: string} | undefined}
   */
  #running;

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.#module = module;
  }

  /**
   * Gives the reply, or the object that refuses the request, as JSON. If `listen` throws, the search ends.
   * @param {Call} call
   * @param {(news: string) => void} [listen]
   * @returns {string}
   */
  answer({ path, request, memory, seconds, laterStarts = 0 }, listen) {
    if (this.#running) throw new Error("Fewest cannot be called from within `onProgress`.");
    this.#running = { listen };
    const running = this.#running;
    let reply;
    try {
      this.#instance ??= this.#instantiate();
      this.#instance.foresee(1 + laterStarts);
      reply = this.#instance.call(path, request, memory, seconds);
    } catch (cause) {
      // A trap unwinds nothing in Rust, so the instance is left in no state to go on.
      this.reset();
      // Rust traps without a panic when it is refused memory, and so does the stack when it is full.
      const message = running.panic ? `A fault in Fewest: ${running.panic}` : `Fewest ran out of memory (${cause}).`;
      throw new Error(message, { cause });
    } finally {
      this.#running = undefined;
    }
    if (running.thrown) throw running.thrown.error;
    return reply;
  }

  reset() {
    this.#instance = undefined;
  }

  /** @returns {Instance} */
  #instantiate() {
    const glue = newGlue();
    glue.initSync({ module: this.#module });
    return new glue.Engine({
      progress: (news) => this.#tell(news),
      panic: (message) => {
        if (this.#running) this.#running.panic = message;
      },
    });
  }

  /**
   * An exception must not pass through Rust's frames, so it is kept until the search has ended.
   * @param {string} news
   * @returns {boolean} whether the search is to go on
   */
  #tell(news) {
    const running = this.#running;
    if (!running || running.thrown) return false;
    try {
      running.listen?.(news);
    } catch (error) {
      running.thrown = { error };
    }
    return !running.thrown;
  }
}
