// The Solve view. It follows a search, and hands each better solution to the player as it is found.

import { box, button, counted, element } from "../../report/web/dom.js";
import { Player } from "../../report/web/player.js";
import { ask, messageOf, search, turnAfter } from "./requests.js";

/** @import { Film } from "../../report/web/player.js" */
/** @import { Setting } from "../../report/web/stage.js" */
/** @import { Fields, Progress, Puzzle } from "./requests.js" */
/** @import { Store } from "./store.js" */

/** Quick goes on improving its solution until it is stopped. A server lowers this to its own limit. */
const UNLIMITED_SECONDS = 1e6;
/** A search's first solutions are long, and must not be followed on a real puzzle if it ends in so many milliseconds. */
const SOON = 4000;

/** @type {(film: Film) => number} the moves that count in its first solution */
const lengthOf = ({ solutions: [moves], free: [[before, after] = [0, 0]] }) =>
  moves ? moves.length - before - after : Infinity;

export class Solving {
  /** The named goal that was chosen last. It stays chosen for another start, as long as the puzzle has that name. */
  static #lastGoal = "";
  /** @type {AbortController | undefined} */
  #search;
  /** The game that the view was last shown for, and the game and the goal that the player is for. */
  #game = "";
  #origin = "";
  #goal = "";
  /**
   * A better solution, which waits while the user is looking at another.
   * @type {Film | undefined}
   */
  #waiting;
  #status = element("p", { className: "status", role: "status" });
  #from = element("select", { name: "from", ariaLabel: "Solve from" });
  #goalChoice = element("select", { name: "goal", ariaLabel: "Goal" });
  #stopButton = button("Stop", () => this.#search?.abort());
  #betterButton = button("Show the better one", () => this.#waiting && this.#present(this.#waiting));

  /**
   * @param {Store} store
   * @param {Puzzle} puzzle
   */
  constructor(store, puzzle) {
    this.store = store;
    this.puzzle = puzzle;
    this.player = new Player(this.#emptyFilm(puzzle.setting));
    this.#stopButton.hidden = this.#betterButton.hidden = true;
    this.#from.onchange = () => this.show();
    const goals = puzzle.goals.map((name) => new Option(`Goal: ${name}`, name, false, name === Solving.#lastGoal));
    this.#goalChoice.append(new Option("Goal: the puzzle's own", ""), ...goals);
    this.#goalChoice.hidden = !goals.length;
    this.#goalChoice.onchange = () => {
      Solving.#lastGoal = this.#goalChoice.value;
      this.show();
    };
    const actions = box(
      "row",
      button("Find the shortest", () => this.#solve({}), "primary"),
      button("Find all", () => this.#solve({ all: true })),
      button("Quick", () => this.#solve({ quick: true, time: UNLIMITED_SECONDS })),
      this.#stopButton,
      this.#goalChoice,
      this.#from,
      this.#betterButton,
    );
    this.element = box("stack", actions, this.#status, this.player.element);
  }

  /** Offers the played position, and drops an answer that is for another position or goal. */
  show() {
    const { moves } = this.store.state;
    if (moves.join(" ") !== this.#game || !this.#from.length) {
      const { selectedIndex } = this.#from;
      this.#game = moves.join(" ");
      this.#from.replaceChildren(
        new Option("From the start"),
        new Option(`From my position, after ${counted(moves.length, "move")}`),
      );
      this.#from.hidden = !moves.length;
      this.#from.selectedIndex = moves.length ? Math.max(0, selectedIndex) : 0;
    }
    const origin = this.#from.selectedIndex ? this.#game : "";
    if (origin === this.#origin && this.#goalChoice.value === this.#goal) return;
    this.#goal = this.#goalChoice.value;
    this.#origin = origin;
    this.close();
    this.#status.textContent = "";
    this.#present(this.#emptyFilm(this.puzzle.setting));
    if (origin || this.#goal) void this.#showOrigin(origin);
  }

  /** Finds a good solution, and then leaves it alone, so that the user can follow it. */
  async solveSoon() {
    await this.#solve({ quick: true }, SOON);
    // On a small screen, the player's controls would cover part of the picture.
    this.player.element.querySelector(".card")?.scrollIntoView({ block: "nearest" });
  }

  close() {
    this.#search?.abort();
    this.#search = undefined;
    this.#stopButton.hidden = true;
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    this.player.press(event);
  }

  /**
   * @param {Setting} setting
   * @returns {Film}
   */
  #emptyFilm(setting) {
    return { setting, summary: "", isProved: false, moves: [], solutions: [], free: [] };
  }

  /** @param {string} origin the moves that lead to the position */
  async #fieldsFor(origin) {
    const start = origin ? (await turnAfter(this.puzzle, origin.split(" "))).end : this.puzzle.start;
    return { puzzle: this.puzzle.file, start, goal: this.#goal || undefined };
  }

  /** @param {string} origin */
  async #showOrigin(origin) {
    const { player } = this;
    try {
      /** @type {Puzzle} */
      const { setting } = await ask("/page/open", await this.#fieldsFor(origin));
      if (player === this.player) this.#present(this.#emptyFilm(setting));
    } catch (error) {
      if (player === this.player) this.#status.textContent = messageOf(error);
    }
  }

  /** @param {Film} film */
  #present(film) {
    const player = new Player(film);
    const hadFocus = this.player.element.contains(document.activeElement);
    this.player.element.replaceWith(player.element);
    this.player = player;
    this.#waiting = undefined;
    this.#betterButton.hidden = true;
    player.element.querySelector(".summary")?.setAttribute("role", "alert");
    if (hadFocus) player.playButton.focus({ preventScroll: true });
  }

  /**
   * Whether an earlier search has found a solution that `film` cannot match.
   * @param {Film} film
   */
  #isOutdone(film) {
    const best = lengthOf(this.#waiting ?? this.player.film);
    return !film.isProved && best < lengthOf(film);
  }

  /**
   * A solution that is being watched is not taken away.
   * @param {Film} film
   * @param {boolean} isFirst
   */
  #offer(film, isFirst) {
    const isWatched = this.player.stage.time > 0 || this.player.isPlaying;
    if (isFirst || !isWatched) {
      this.#present(film);
    } else {
      this.#waiting = film;
      this.#betterButton.hidden = false;
    }
  }

  /**
   * @param {Fields} options
   * @param {number} patience for so many milliseconds, solutions on the way to the answer are held back
   */
  async #solve(options, patience = 0) {
    this.close();
    const own = new AbortController();
    this.#search = own;
    const began = performance.now();
    const asker = document.activeElement;
    let known = "";
    let films = 0;
    /** @type {Film | undefined} */
    let held;
    const release = () => {
      if (held && !this.#isOutdone(held)) this.#offer(held, films++ === 0);
      held = undefined;
    };
    this.#status.textContent = "Searching.";
    /** @param {Progress} news */
    const follow = ({ progress, bounds, isOutOfReach, film }) => {
      held = film ?? held;
      if (performance.now() - began >= patience) release();
      known = bounds ? ` It takes ${bounds}.` : "";
      this.#stopButton.hidden = false;
      const advice = isOutOfReach
        ? " A proof looks out of reach: “Quick” looks for shorter solutions without one."
        : "";
      this.#status.textContent = `${Math.round((performance.now() - began) / 1000)} s. ${progress}${advice}`;
    };
    try {
      const film = await search({ ...(await this.#fieldsFor(this.#origin)), ...options }, own.signal, follow);
      const isOutdone = this.#isOutdone(film);
      if (!isOutdone) this.#offer(film, films === 0);
      this.#status.textContent = isOutdone ? "This search has ended with nothing shorter." : "";
    } catch (error) {
      if (own !== this.#search) return;
      release();
      this.#status.textContent = own.signal.aborted ? `Stopped.${known}` : messageOf(error);
    }
    // Whoever came by the keyboard goes on from the player.
    const isByKeys =
      document.activeElement === this.#stopButton || (asker === document.activeElement && asker !== document.body);
    this.close();
    if (isByKeys && this.player.film.solutions.length) this.player.playButton.focus({ preventScroll: true });
  }
}
