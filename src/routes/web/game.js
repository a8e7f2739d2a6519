// The Play view. The game is the store's list of moves; the solver says what they lead to, and which may follow.

import { box, button, counted, element, isKeyFor } from "../../report/web/dom.js";
import { NetStage } from "../../report/web/net.js";
import { PieceStage } from "../../report/web/pieces.js";
import { endOf, goalFigure } from "../../report/web/stage.js";
import { Adviser } from "./adviser.js";
import { Hand } from "./hand.js";
import { messageOf, turnAfter } from "./requests.js";
import { Turner } from "./turner.js";

/** @import { Puzzle, Step, Turn } from "./requests.js" */
/** @import { Store } from "./store.js" */

const MOST_BUTTONS = 120;
/** In moves a second. Pieces that leap all at once take longer for the eye to follow. */
const SLIDING_SPEED = 8;
const LEAPING_SPEED = 3;
const KEYS_HELP = "Keys: the arrows move, Space picks a piece, Backspace takes back, and ? hints.";
const NET_HELP =
  "Drag a sticker the way that its layer should turn, or choose a move. To enter a real puzzle's colours, go to Paint. " +
  "Keys: Space picks a sticker, the arrows move it, Backspace takes back, and ? hints.";

export class Game {
  /**
   * What is shown, and the store's list of moves that it is for.
   * @type {{turn: Turn, moves: string[]} | undefined}
   */
  #shown;
  /** Whether the last move was dragged, so that its piece is in place already. */
  #isDragged = false;
  #queue = Promise.resolve();
  #score = element("p", { className: "summary score" });
  #status = element("p", { className: "status", role: "status" });
  #buttons = box("row legal-moves");

  /**
   * @param {Store} store
   * @param {Puzzle} puzzle
   */
  constructor(store, puzzle) {
    this.store = store;
    this.puzzle = puzzle;
    const { setting } = puzzle;
    const { leaps, net } = setting;
    /** @type {(pick: () => {motion: Step} | undefined, isDragged?: boolean) => void} */
    const act = (pick, isDragged) => this.#later(() => this.#play(pick()?.motion, isDragged));
    const say = (/** @type {string} */ words) => this.#say(words);
    this.hand = net
      ? new Turner(new NetStage(setting, net), act, say)
      : new Hand(new PieceStage(setting), ["step", "push"].includes(puzzle.metric), act, say);
    this.stage = this.hand.stage;
    this.stage.speed = leaps ? LEAPING_SPEED : SLIDING_SPEED;
    Object.assign(this.stage.element, {
      tabIndex: 0,
      role: "application",
      ariaLabel: `The puzzle: Space picks a ${net ? "sticker" : "piece"}, and the arrows move it`,
    });
    this.adviser = new Adviser(puzzle, {
      atTurn: (work) => this.#later(() => this.#turn && work(this.#turn)),
      play: (step) => this.#play(step),
      point: (step) => this.hand.point(step),
      say: (words) => this.#say(words),
    });
    const actions = box(
      "row centred actions",
      button("Take back", () => this.#keep(-1)),
      button("Restart", () => this.#keep(0)),
      this.adviser.hintButton,
      this.adviser.fewestButton,
    );
    const help = net ? NET_HELP : `Click or drag a piece${leaps ? ", or choose a move" : ""}. ${KEYS_HELP}`;
    const listed = element("details", {}, element("summary", {}, "Legal moves"), this.#buttons);
    this.#buttons.classList.toggle("centred", leaps);
    this.element = box(
      "split game",
      box(
        "card stack",
        this.stage.element,
        leaps ? this.#buttons : "",
        box("stack dock", this.#score, actions, this.#status),
      ),
      box(
        "card stack",
        goalFigure(puzzle.setting),
        element("p", { className: "about" }, puzzle.about ?? ""),
        element("p", { className: "help" }, help),
        leaps ? "" : listed,
      ),
    );
  }

  /** Catches up with the store's moves. */
  show() {
    this.#later(() => {});
  }

  close() {
    this.adviser.endSearch();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (!isKeyFor(event, this.element)) return;
    if (event.key === "Backspace") this.#keep(-1);
    else if (event.key === "?") this.adviser.hint();
    else if (!this.hand.press(event)) return;
    event.preventDefault();
  }

  get #isCurrent() {
    return this.store.reading?.puzzle === this.puzzle;
  }

  /** It is undefined while the stage does not show the store's game. */
  get #turn() {
    return this.#isCurrent && this.#shown?.moves === this.store.state.moves ? this.#shown.turn : undefined;
  }

  /** @param {string} words */
  #say(words) {
    this.#status.textContent = words;
  }

  /**
   * Keeps fast input in its order: each piece of work sees the moves of those before it.
   * @param {() => void} work
   */
  #later(work) {
    const catchUp = () => this.#catchUp().catch((error) => this.#say(messageOf(error)));
    // A failure is reported as any other is, but must not end the queue, or the game would take no more input.
    this.#queue = this.#queue
      .then(catchUp)
      .then(() => (this.#isCurrent ? work() : undefined))
      .catch(reportError);
  }

  async #catchUp() {
    while (this.#isCurrent && !this.#turn) {
      const { moves } = this.store.state;
      const turn = await turnAfter(this.puzzle, moves);
      this.#animate(turn.made);
      this.#shown = { turn, moves };
      this.#enter(turn);
    }
  }

  /**
   * One move more or fewer glides, and any other change jumps.
   * @param {Step[]} made
   */
  #animate(made) {
    const { stage } = this;
    const old = stage.moves.slice(0, stage.target);
    const differs = made.findIndex((step, index) => step.name !== old[index]?.name);
    const shared = differs < 0 ? made.length : differs;
    const glides = old.length + made.length - 2 * shared === 1 && !this.#isDragged && this.#shown;
    stage.jump(glides ? old.length : shared);
    if (shared < made.length) stage.moves = made;
    if (glides) stage.glide(made.length);
    else stage.jump(made.length);
    this.#isDragged = false;
  }

  /** @param {Turn} turn */
  #enter(turn) {
    this.adviser.enter(turn);
    const made = counted(turn.made.length, "move");
    const solved = turn.made.length ? `Solved in ${made}!` : "This is solved already.";
    this.#score.textContent = turn.solved ? solved : made;
    this.#say(turn.moves.length || turn.solved ? "" : "No move is legal.");
    this.element.classList.toggle("is-solved", turn.solved);
    const isBack = this.stage.time > this.stage.target;
    this.hand.offer(turn.moves, isBack ? -1 : endOf(turn.made.at(-1)?.routes[0] ?? [-1]));
    const focused = [...this.#buttons.children].indexOf(document.activeElement ?? this.#buttons);
    /** @type {(step: Step) => HTMLButtonElement} */
    const offer = ({ name }) => button(name, () => this.#later(() => this.#play(this.#legal(name))));
    const buttons = turn.moves.slice(0, MOST_BUTTONS).map(offer);
    this.#buttons.replaceChildren(...buttons);
    buttons[Math.min(focused, buttons.length - 1)]?.focus();
  }

  /** @param {string | undefined} name */
  #legal(name) {
    return this.#turn?.moves.find((step) => step.name === name);
  }

  /**
   * @param {Step | undefined} step
   * @param {boolean} isDragged
   */
  #play(step, isDragged = false) {
    const turn = this.#turn;
    if (!step || !turn?.moves.includes(step)) return;
    this.adviser.leave(turn, step);
    const names = turn.made.map(({ name }) => name);
    this.#isDragged = isDragged;
    const moves = step.joined ? names.with(-1, step.joined) : [...names, step.name];
    this.store.commit({ ...this.store.state, moves });
  }

  /**
   * Keeps the moves before this index, which counts from the end if it is negative.
   * @param {number} end
   */
  #keep(end) {
    this.#later(() => {
      const { state } = this.store;
      if (state.moves.length) this.store.commit({ ...state, moves: state.moves.slice(0, end) });
      else this.#say("No move has been made.");
    });
  }
}
