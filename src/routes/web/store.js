// The one current puzzle. Every view shows the store's state, and changes it only by committing another.
//
// The puzzle is a text. Drawing writes that text, and so does typing. What the solver reads from it is looked up by the
// text itself, so no view can hold a puzzle that another view has left behind.

import { counted } from "../../report/web/dom.js";
import { addressOf, readAddress, writeAddress } from "./address.js";
import { paintingOf, shortcoming } from "./drawing.js";
import { UndoHistory } from "./history.js";
import { ask, messageOf, Refusal } from "./requests.js";

/** @import { Setting } from "../../report/web/stage.js" */
/** @import { Drawing } from "./drawing.js" */
/** @import { State } from "./history.js" */
/** @import { Puzzle } from "./requests.js" */

/**
 * What the solver makes of a text: a puzzle, or else the problem with it.
 * @typedef {object} Reading
 * @property {Puzzle} [puzzle]
 * @property {string} [problem]
 * @property {Drawing | null} drawing
 * @property {Setting | null} [canvas] the solved net, if nothing but the start is at fault
 * @property {string} [cause] the problem, without its line in the text
 * @property {boolean} [isUnread] whether the solver could not be asked, so that the text may be a puzzle after all
 */

export const VIEWS = ["play", "solve", "paint", "draw", "text"];
const FIRST_PUZZLE = "klotski";
const MOST_READINGS = 40;
/** While the user draws or types, the solver reads the text after a pause of so many milliseconds. */
const READING_DELAY = 200;

export class Store {
  view = "play";
  #history = new UndoHistory();
  /** @type {Map<string, Reading>} */
  #readings = new Map();
  /** @type {(() => void)[]} */
  #listeners = [];
  #readingTimer = 0;
  /** The request under way that is to end in a commit. Any other change of the puzzle overtakes it. */
  #request = new AbortController();

  /** Takes up the tab's history, and then whatever the address names. */
  async begin() {
    const savedAt = this.#history.restore();
    addEventListener("pagehide", () => this.#history.save(location.hash));
    addEventListener("hashchange", () => this.#followAddress());
    if (savedAt === location.hash && this.#history.now) this.show(readAddress(location.hash).view);
    else await this.#followAddress();
  }

  /** @returns {State} */
  get state() {
    return this.#history.now ?? { text: "", moves: [] };
  }

  /**
   * It is undefined until the solver has read the present text.
   * @returns {Reading | undefined}
   */
  get reading() {
    return this.#readings.get(this.state.text);
  }

  /** @returns {Drawing | null | undefined} null if the puzzle cannot be drawn */
  get drawing() {
    return this.state.drawing ?? this.reading?.drawing;
  }

  /** @returns {Setting | undefined} the net that the start can be painted on */
  get canvas() {
    const setting = this.reading?.puzzle?.setting ?? this.reading?.canvas;
    return setting?.net && this.drawing ? setting : undefined;
  }

  /** @returns {(number | null)[] | undefined} the colour of each sticker, if the start is written as a painting */
  get painting() {
    const { canvas, drawing } = this;
    return canvas?.net && drawing ? paintingOf(drawing, canvas.net) : undefined;
  }

  /**
   * Why there is no puzzle, in a sentence.
   * @returns {string | undefined}
   */
  get problem() {
    const { reading, drawing } = this;
    if (!reading?.problem || reading.isUnread) return reading?.problem;
    const { painting } = this;
    if (painting) {
      const open = painting.filter((colour) => colour === null).length;
      if (open) return `This painting is not finished: it has ${counted(open, "sticker")} left to paint.`;
      return `No real puzzle looks like this painting. ${reading.cause}`;
    }
    const isTyped = !drawing || (!this.state.drawing && this.view === "text");
    if (isTyped) return `This text is not yet a puzzle. ${reading.problem}`;
    return `This drawing is not yet a puzzle. ${shortcoming(drawing) ?? reading.problem}`;
  }

  /** @returns {string} */
  get link() {
    return new URL(addressOf(this.state, this.view), location.href).href;
  }

  /** @param {() => void} listener */
  subscribe(listener) {
    this.#listeners.push(listener);
  }

  /** @param {string} view */
  show(view) {
    this.view = VIEWS.includes(view) ? view : VIEWS[0];
    this.#publish("replace");
  }

  /**
   * @param {State} state
   * @param {{gesture?: unknown, isNew?: boolean}} how The changes of one gesture are undone together.
   */
  commit(state, { gesture, isNew = false } = {}) {
    if (state.text !== this.state.text) this.#request.abort();
    if (isNew) writeAddress(addressOf(this.state, this.view), "replace");
    this.#history.add(state, gesture);
    this.#publish(isNew ? "push" : gesture === undefined ? "replace" : "soon");
  }

  /** @param {-1 | 1} by */
  canGo(by) {
    return this.#history.canGo(by);
  }

  /**
   * Undoes a change, or redoes it.
   * @param {-1 | 1} by
   */
  go(by) {
    this.#request.abort();
    this.#history.go(by);
    this.#publish("replace");
  }

  /** The present puzzle, once it has been read. It fails with the problem if there is none. */
  async puzzle() {
    if (this.reading?.isUnread) this.#readings.delete(this.state.text);
    while (!this.reading) await this.#read(this.state.text);
    if (!this.reading.puzzle) throw new Error(this.problem);
    return this.reading.puzzle;
  }

  /**
   * Commits the puzzle that `make` asks the solver for. It gives nothing if another change has overtaken it.
   * @param {(signal: AbortSignal) => Promise<{puzzle: Puzzle} & Partial<State>>} make
   * @param {{isNew?: boolean}} how
   * @returns {Promise<Puzzle | undefined>}
   */
  async replace(make, how = {}) {
    this.#request.abort();
    this.#request = new AbortController();
    const { signal } = this.#request;
    const made = await make(signal).catch((error) => {
      if (!signal.aborted) throw error;
    });
    if (!made || signal.aborted) return undefined;
    const { puzzle, ...rest } = made;
    this.#remember(puzzle.file, { puzzle: { ...puzzle, isFile: true }, drawing: puzzle.drawing });
    this.commit({ text: puzzle.file, moves: [], ...rest }, how);
    return puzzle;
  }

  async #followAddress() {
    const { state, view } = readAddress(location.hash);
    this.view = VIEWS.includes(view) ? view : VIEWS[0];
    if (state) {
      const isPresent = this.#history.now && addressOf(state, "") === addressOf(this.state, "");
      if (isPresent) this.#publish("replace");
      else this.commit({ ...this.#history.recall(state.text), ...state });
    } else {
      const open = async () => ({ puzzle: await ask("/page/open", { puzzle: FIRST_PUZZLE }) });
      await this.replace(open).catch(() => this.commit({ text: FIRST_PUZZLE, moves: [] }));
    }
  }

  /** @param {"push" | "replace" | "soon"} how */
  #publish(how) {
    writeAddress(addressOf(this.state, this.view), how);
    clearTimeout(this.#readingTimer);
    if (this.reading?.isUnread) this.#readings.delete(this.state.text);
    const { text } = this.state;
    if (!this.reading) this.#readingTimer = setTimeout(() => this.#read(text), how === "soon" ? READING_DELAY : 0);
    this.#notify();
  }

  #notify() {
    for (const listener of this.#listeners) listener();
  }

  /** @param {string} text */
  async #read(text) {
    /** @type {Reading} */
    let reading;
    try {
      /** @type {Puzzle} */
      const puzzle = await ask("/page/open", { puzzle: text });
      reading = { puzzle, drawing: puzzle.drawing };
    } catch (error) {
      const isUnread = !(error instanceof Refusal);
      /** @type {Pick<Reading, "drawing" | "canvas"> | null} */
      const draft = isUnread ? null : await ask("/page/drawing", { puzzle: text }).catch(() => null);
      reading = { problem: messageOf(error), cause: isUnread ? "" : error.sentence, drawing: null, ...draft, isUnread };
    }
    // Of two readings of one text the first is kept, since the views are built on it.
    if (!this.#readings.has(text)) this.#remember(text, reading);
    if (text === this.state.text) this.#notify();
  }

  /**
   * @param {string} text
   * @param {Reading} reading
   */
  #remember(text, reading) {
    this.#readings.set(text, reading);
    const oldest = [...this.#readings.keys()].find((known) => known !== this.state.text);
    if (oldest !== undefined && this.#readings.size > MOST_READINGS) this.#readings.delete(oldest);
  }
}
