// The Play view. The game is the store's list of moves; the server says what they lead to, and which may follow.

import { box, button, counted, element, isKeyFor } from "../../../report/web/dom.js";
import { endOf, goalFigure, Stage } from "../../../report/web/stage.js";
import { Hand } from "./hand.js";
import { Hints } from "./hints.js";
import { ask, messageOf, search } from "./requests.js";

/**
 * A legal move. If the game's last move and this one together do what one move does, `joined` is that move's name, and
 * if they do nothing, it `undoes`.
 * @typedef {import("../../../report/web/stage.js").Motion & {joined?: string, undoes?: boolean}} Step
 */
/**
 * @typedef {object} Turn
 * @property {import("../../../report/web/stage.js").Motion[]} made
 * @property {string | null} before the position before the last of them
 * @property {string} end
 * @property {boolean} solved
 * @property {Step[]} moves
 */

/** A hint searches for so many seconds, or until it has any solution if that takes longer. */
const HINT_SECONDS = 2;
const MOST_BUTTONS = 120;

/** @type {(puzzle: import("./requests.js").Puzzle, moves: string[]) => Promise<Turn>} */
export const turnAfter = (puzzle, moves) =>
  ask("/page/play", { puzzle: puzzle.file, start: puzzle.start, solution: moves.join(" ") });

export class Game {
  /** What is shown, and the store's list of moves that it is for. @type {{turn: Turn, moves: string[]} | undefined} */
  #shown;
  #hints = new Hints();
  /** @type {Step | undefined} */
  #hinted;
  /** Whether the last move was dragged, so that its piece is in place already. */
  #isDragged = false;
  #queue = Promise.resolve();
  /** @type {AbortController | undefined} */
  #search;
  #score = element("p", { className: "summary score" });
  #status = element("p", { className: "status", role: "status" });
  #buttons = box("row");
  #hintButton = button("Hint", () => this.#hint(), "primary");
  #fewestButton = button("Fewest from here", () =>
    this.#later(() => (this.#search ? this.#stop() : this.#advise(false))),
  );

  /** @param {import("./store.js").Store} store @param {import("./requests.js").Puzzle} puzzle */
  constructor(store, puzzle) {
    this.store = store;
    this.puzzle = puzzle;
    const { leaps } = puzzle.setting;
    this.stage = new Stage(puzzle.setting);
    this.stage.speed = leaps ? 3 : 8;
    Object.assign(this.stage.element, {
      tabIndex: 0,
      role: "application",
      ariaLabel: "The puzzle: Space picks a piece, and the arrows move it",
    });
    this.hand = new Hand(
      this.stage,
      ["step", "push"].includes(puzzle.metric),
      (pick, isDragged) => this.#later(() => this.#play(pick()?.motion, isDragged)),
      (words) => this.#say(words),
    );
    const actions = box(
      "row centred actions",
      button("Take back", () => this.#keep(-1)),
      button("Restart", () => this.#keep(0)),
      this.#hintButton,
      this.#fewestButton,
    );
    const help = `Click or drag a piece${leaps ? ", or choose a move" : ""}. Keys: the arrows move, Space picks a piece, Backspace takes back, and ? hints.`;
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
    this.#search?.abort();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (!isKeyFor(event, this.element)) return;
    if (event.key === "Backspace") this.#keep(-1);
    else if (event.key === "?") this.#hint();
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

  /** Keeps fast input in its order: each piece of work sees the moves of those before it. @param {() => void} work */
  #later(work) {
    const catchUp = () => this.#catchUp().catch((error) => this.#say(messageOf(error)));
    this.#queue = this.#queue.then(catchUp).then(() => (this.#isCurrent ? work() : undefined));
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

  /** One move more or fewer glides, and any other change jumps. @param {Step[]} made */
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
    this.#endSearch();
    this.#hints.follow(turn);
    const made = counted(turn.made.length, "move");
    const solved = turn.made.length ? `Solved in ${made}!` : "This is solved already.";
    this.#score.textContent = turn.solved ? solved : made;
    this.#say(turn.moves.length || turn.solved ? "" : "No move is legal.");
    this.element.classList.toggle("is-solved", turn.solved);
    [this.#hinted, this.#hintButton.textContent] = [undefined, "Hint"];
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

  /** @param {Step | undefined} step @param {boolean} isDragged */
  #play(step, isDragged = false) {
    const turn = this.#turn;
    if (!step || !turn?.moves.includes(step)) return;
    const plan = this.#hints.planFor(turn);
    const names = turn.made.map(({ name }) => name);
    // The joined move begins where the last one did, so the plan must be known from there to be followed.
    if (step.joined && turn.before !== null && plan?.names[0] === step.name) {
      this.#hints.learn(turn.before, { ...plan, names: plan.names.with(0, step.joined), isProved: false });
    }
    this.#isDragged = isDragged;
    const moves = step.joined ? names.with(-1, step.joined) : [...names, step.name];
    this.store.commit({ ...this.store.state, moves });
  }

  /** Keeps the moves before this index, which counts from the end if it is negative. @param {number} end */
  #keep(end) {
    this.#later(() => {
      const { state } = this.store;
      if (state.moves.length) this.store.commit({ ...state, moves: state.moves.slice(0, end) });
      else this.#say("No move has been made.");
    });
  }

  #hint() {
    this.#later(() => (this.#hinted ? this.#play(this.#hinted) : this.#advise(true)));
  }

  /** What is known is said at once. A search runs beside the game, and any move ends it. @param {boolean} isHint */
  #advise(isHint) {
    const turn = this.#turn;
    if (!turn) return;
    const plan = this.#hints.planFor(turn);
    this.#endSearch();
    if (turn.solved) this.#say("This is solved.");
    else if (plan && (isHint || plan.isProved)) this.#tell(turn, isHint);
    else this.#say("Searching.");
    if (!turn.solved && !(plan && (isHint ? !plan.isDetour : plan.isProved))) void this.#seek(turn, isHint);
  }

  #endSearch() {
    this.#search?.abort();
    [this.#search, this.#fewestButton.textContent] = [undefined, "Fewest from here"];
  }

  #stop() {
    const turn = this.#turn;
    const known = turn && this.#hints.planFor(turn)?.names.length;
    this.#endSearch();
    this.#say(known ? `Stopped. The best way found takes ${counted(known, "move")}.` : "Stopped.");
  }

  /** @param {Turn} turn @param {boolean} isHint */
  async #seek(turn, isHint) {
    this.#search = new AbortController();
    const [{ signal }, began] = [this.#search, performance.now()];
    try {
      const film = await search({ puzzle: this.puzzle.file, start: turn.end }, signal, ({ progress, film }) => {
        if (film) this.#hints.learnFrom(turn.end, film);
        const plan = this.#hints.planFor(turn);
        if (isHint && plan && performance.now() - began > 1000 * HINT_SECONDS) {
          this.#endSearch();
          this.#hints.learn(turn.end, { ...plan, isDetour: false });
          this.#tell(turn, true);
        } else if (!this.#hinted || !isHint) {
          this.#fewestButton.textContent = "Stop";
          this.#say(progress);
        }
      });
      this.#endSearch();
      this.#hints.learnFrom(turn.end, film);
      if (this.#hints.planFor(turn) && (isHint || film.isProved)) this.#tell(turn, isHint);
      else this.#say(film.summary);
    } catch (error) {
      if (signal.aborted) return;
      this.#endSearch();
      this.#say(messageOf(error));
    }
  }

  /** Counts as the game does: a move that joins the last one adds nothing. @param {Turn} turn @param {boolean} isHint */
  #tell(turn, isHint) {
    const { names, isProved } = this.#hints.planFor(turn) ?? { names: [], isProved: false };
    const step = this.#legal(names[0]);
    if (!step) {
      this.#say(`The solution from here begins with ${names[0]}, which may not follow your last move.`);
      return;
    }
    const more = names.length - (step.joined ? 1 : 0);
    const joining = step.joined ? " to complete your last move" : "";
    if (isHint) {
      // Another solution that is as short might begin by completing the last move, and so count one fewer.
      const isFewest = isProved && (step.joined || turn.moves.every(({ joined }) => !joined));
      this.#say(
        `Try ${step.name}${joining}. This way takes ${counted(more, "more move")}${isFewest ? ", the fewest possible" : ""}.`,
      );
      this.hand.point(step);
      [this.#hinted, this.#hintButton.textContent] = [step, "Play it"];
    } else {
      const after = step.joined ? `, after ${step.name}${joining}` : "";
      this.#say(`From here it takes ${counted(more, "move")}, the fewest possible${after}.`);
    }
  }
}
