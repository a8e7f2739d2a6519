// The states that the page has been in, for undo and redo. The tab keeps them across a reload.

/** @import { Drawing } from "./drawing.js" */

/**
 * All that the user has made. It is never changed in place.
 * @typedef {object} State
 * @property {string} text the puzzle, as any text that the solver reads, or what is to become one
 * @property {string[]} moves the game that is played from its start
 * @property {string} [ownStart] its own start, while another stands in its place
 * @property {Drawing} [drawing] the drawing that wrote `text`, if one did
 * @property {{puzzle: string, batch: string, entry: number, count: number}} [starts] the file that its start is from
 */

const MOST_STATES = 500;
const STORAGE_KEY = "fewest-history";

export class UndoHistory {
  /** @type {State[]} */
  #states = [];
  #index = -1;
  /**
   * What the last change was a part of, such as one stroke.
   * @type {unknown}
   */
  #gesture;

  /** @returns {State | undefined} */
  get now() {
    return this.#states[this.#index];
  }

  /** @param {-1 | 1} by */
  canGo(by) {
    return this.#states[this.#index + by] !== undefined;
  }

  /** @param {-1 | 1} by */
  go(by) {
    if (this.canGo(by)) this.#index += by;
    this.#gesture = undefined;
  }

  /**
   * Changes in a row that name one gesture are undone together.
   * @param {State} state
   * @param {unknown} gesture
   */
  add(state, gesture) {
    const kept = this.#index + (gesture !== undefined && gesture === this.#gesture ? 0 : 1);
    this.#states = [...this.#states.slice(Math.max(0, kept - MOST_STATES), kept), state];
    this.#index = this.#states.length - 1;
    this.#gesture = gesture;
  }

  /**
   * @param {string} text
   * @returns {State | undefined} the latest state with this puzzle
   */
  recall(text) {
    return this.#states.findLast((state) => state.text === text);
  }

  /**
   * If the browser has no room for all states, those nearest to the present one are kept.
   * @param {string} address
   */
  save(address) {
    for (let reach = MOST_STATES; reach >= 0; reach = Math.ceil(reach / 4) - 1) {
      const first = Math.max(0, this.#index - reach);
      const states = this.#states.slice(first, this.#index + reach + 1);
      try {
        sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ address, states, index: this.#index - first }));
        return;
      } catch {
        // The next round tries with fewer.
      }
    }
  }

  /** @returns {string | undefined} the address at which the tab saved its history, if it did */
  restore() {
    try {
      const { address, states, index } = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "");
      this.#states = states;
      this.#index = index;
      return address;
    } catch {
      // Nothing is saved, or the user has turned storage off. The address still holds the puzzle.
      return undefined;
    }
  }
}
