// The game's "Hint" and "Fewest from here". What is known is said at once, and a search for more runs beside the game.

import { button, counted } from "../../report/web/dom.js";
import { firstStep, Hints, movesLeft } from "./hints.js";
import { messageOf, search } from "./requests.js";

/** @import { Plan } from "./hints.js" */
/** @import { Puzzle, Step, Turn } from "./requests.js" */

/**
 * What the adviser needs of the game.
 * @typedef {object} AdvisedGame
 * @property {(work: (turn: Turn) => void) => void} atTurn runs `work` once all earlier moves are made
 * @property {(step: Step) => void} play
 * @property {(step: Step) => void} point marks a move on the stage
 * @property {(words: string) => void} say
 */

/** A hint searches for so many milliseconds, or until it has any solution if that takes longer. */
const HINT_PATIENCE = 2000;

export class Adviser {
  #hints = new Hints();
  /**
   * The move that was last suggested, which a second hint plays.
   * @type {Step | undefined}
   */
  #hinted;
  /** @type {AbortController | undefined} */
  #search;
  /** Whether the search shows its progress and offers Stop. One that only looks for a better hint does neither. */
  #isSearchShown = false;
  hintButton = button("Hint", () => this.hint(), "primary");
  fewestButton = button("Fewest from here", () =>
    this.game.atTurn((turn) => (this.#isSearchShown ? this.#stop(turn) : this.#advise(turn, false))),
  );

  /**
   * @param {Puzzle} puzzle
   * @param {AdvisedGame} game
   */
  constructor(puzzle, game) {
    this.puzzle = puzzle;
    this.game = game;
  }

  hint() {
    this.game.atTurn((turn) => (this.#hinted ? this.game.play(this.#hinted) : this.#advise(turn, true)));
  }

  /**
   * A move is about to be made.
   * @param {Turn} turn
   * @param {Step} step
   */
  leave(turn, step) {
    this.#hints.prepareFor(turn, step);
  }

  /**
   * The game has come to another position, so the advice for the last one ends.
   * @param {Turn} turn
   */
  enter(turn) {
    this.endSearch();
    this.#hints.follow(turn);
    this.#suggest(undefined);
  }

  endSearch() {
    this.#search?.abort();
    this.#showSearch(false);
  }

  /** @param {Step | undefined} step */
  #suggest(step) {
    this.#hinted = step;
    this.hintButton.textContent = step ? "Play it" : "Hint";
  }

  /** @param {boolean} isShown */
  #showSearch(isShown) {
    this.#isSearchShown = isShown;
    this.fewestButton.textContent = isShown ? "Stop" : "Fewest from here";
  }

  /**
   * @param {Turn} turn
   * @param {boolean} isHint
   */
  #advise(turn, isHint) {
    this.endSearch();
    // The new advice takes the place of the last hint's words, and may well know a better move.
    this.#suggest(undefined);
    if (turn.solved) {
      this.game.say("This is solved.");
      return;
    }
    const plan = this.#hints.planFor(turn);
    if (plan && (isHint || plan.isProved)) this.#tell(turn, plan, isHint);
    else this.game.say("Searching.");
    const isSettled = plan && (isHint ? !plan.isDetour : plan.isProved);
    if (!isSettled) void this.#seek(turn, isHint);
  }

  /** @param {Turn} turn */
  #stop(turn) {
    this.endSearch();
    const plan = this.#hints.planFor(turn);
    this.game.say(plan ? `Stopped. The best way found takes ${counted(movesLeft(turn, plan), "move")}.` : "Stopped.");
  }

  /**
   * @param {Turn} turn
   * @param {boolean} isHint
   */
  async #seek(turn, isHint) {
    this.#search = new AbortController();
    const { signal } = this.#search;
    const began = performance.now();
    try {
      const film = await search({ puzzle: this.puzzle.file, start: turn.end }, signal, ({ progress, film }) => {
        if (film) this.#hints.learnFrom(turn.end, film);
        const plan = this.#hints.planFor(turn);
        if (isHint && plan && performance.now() - began > HINT_PATIENCE) {
          this.endSearch();
          this.#tell(turn, plan, true);
          // A search has had its chance, so the next hints follow this plan without another.
          this.#hints.learn(turn.end, { ...plan, isDetour: false });
        } else if (!this.#hinted) {
          this.#showSearch(true);
          this.game.say(progress);
        }
      });
      this.endSearch();
      this.#hints.learnFrom(turn.end, film);
      const plan = this.#hints.planFor(turn);
      if (plan && (isHint || film.isProved)) this.#tell(turn, plan, isHint);
      else this.game.say(film.summary);
    } catch (error) {
      if (signal.aborted) return;
      this.endSearch();
      this.game.say(messageOf(error));
    }
  }

  /**
   * @param {Turn} turn
   * @param {Plan} plan
   * @param {boolean} isHint
   */
  #tell(turn, plan, isHint) {
    const step = firstStep(turn, plan);
    if (!step) {
      this.game.say(`The solution from here begins with ${plan.names[0]}, which may not follow your last move.`);
      return;
    }
    const more = movesLeft(turn, plan);
    const move = step.joined ? `${step.name} to complete your last move` : step.name;
    if (!isHint) {
      const after = step.joined ? `, after ${move}` : "";
      this.game.say(`From here it takes ${counted(more, "move")}, the fewest possible${after}.`);
      return;
    }
    // Another solution that is as short might begin by completing the last move, and so count one fewer.
    const isFewest = plan.isProved && (step.joined || turn.moves.every(({ joined }) => !joined));
    const praise = isFewest ? ", the fewest possible" : "";
    this.game.say(`Try ${move}. This way takes ${counted(more, "more move")}${praise}.`);
    this.game.point(step);
    this.#suggest(step);
  }
}
