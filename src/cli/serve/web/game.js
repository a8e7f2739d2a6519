// Playing by hand. The server says which moves are legal, and what they lead to.

import { box, button, counted, element, isKeyFor } from "../../../report/web/dom.js";
import { endOf, goalFigure, Stage } from "../../../report/web/stage.js";
import { Hand } from "./hand.js";
import { ask, messageOf, search } from "./requests.js";

/** @typedef {import("../../../report/web/stage.js").Motion} Step */
/** @typedef {{end: string, solved: boolean, moves: Step[]}} Turn */

/** A hint settles for the best solution that is found in so many seconds. */
const HINT_SECONDS = 2;
const MOST_BUTTONS = 120;

/** Where the steps take their pieces, all told. @type {(steps: Step[]) => string} */
function effect(steps) {
  /** @type {number[][]} */
  const trips = [];
  for (const { routes } of steps) {
    const earlier = routes.map((route) => trips.find((trip) => trip[1] === route[0]));
    routes.forEach((route, index) => {
      const trip = earlier[index];
      if (trip) trip[1] = endOf(route);
      else trips.push([route[0], endOf(route)]);
    });
  }
  return trips
    .filter(([from, to]) => from !== to)
    .sort((one, other) => one[0] - other[0])
    .join(" ");
}

export class Game {
  /** One for the start, and one after each move. @type {Turn[]} */
  #turns = [];
  /** The rest of a solution from here. @type {{names: string[], isProved: boolean} | undefined} */
  #plan;
  #isHinted = false;
  #isSeeking = false;
  #queue = Promise.resolve();
  #search = new AbortController();
  #score = element("p", { className: "summary" });
  #status = element("p", { className: "status", role: "status" });
  #buttons = box("row");
  #hintButton = button("Hint", () => this.#hint(), "primary");
  #cancelButton = button("Cancel", () => this.cancel());

  /** @param {import("./requests.js").Opened} puzzle */
  constructor(puzzle) {
    this.puzzle = puzzle;
    this.stage = new Stage(puzzle.setting);
    this.stage.speed = puzzle.setting.leaps ? 3 : 8;
    Object.assign(this.stage.element, {
      tabIndex: 0,
      role: "application",
      ariaLabel: "The puzzle: Space picks a piece, and the arrows move it",
    });
    this.hand = new Hand(
      this.stage,
      (pick) => this.#later(() => this.#play(pick()?.motion)),
      (words) => this.#say(words),
    );
    this.#cancelButton.hidden = true;
    const actions = box(
      "row centred",
      button("Undo", () => this.#back(1)),
      button("Restart", () => this.#back(Infinity)),
      this.#hintButton,
      button("Fewest from here", () => this.#later(() => this.#advise(false))),
      this.#cancelButton,
    );
    const { leaps } = puzzle.setting;
    const help = `Click or drag a piece${leaps ? ", or choose a move" : ""}. Keys: the arrows move, Space picks a piece, Backspace undoes, and ? hints.`;
    const listed = element("details", {}, element("summary", {}, "Legal moves"), this.#buttons);
    this.#buttons.classList.toggle("centred", leaps);
    this.element = box(
      "split game",
      box("card stack", this.stage.element, leaps ? this.#buttons : "", actions, this.#status),
      box(
        "card stack",
        this.#score,
        goalFigure(puzzle.setting),
        element("p", { className: "help" }, help),
        leaps ? "" : listed,
      ),
    );
    this.#later(() => {});
  }

  cancel() {
    this.#search.abort();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const isOnControl = event.target instanceof Element && event.target.closest("button, summary");
    if (!isKeyFor(event, this.element) || (event.key === " " && isOnControl)) return;
    if (event.key === "Backspace") this.#back(1);
    else if (event.key === "?") this.#hint();
    else if (!this.hand.press(event)) return;
    event.preventDefault();
  }

  get #now() {
    return this.#turns[this.#turns.length - 1];
  }

  /** @param {string} words */
  #say(words) {
    this.#status.textContent = words;
  }

  /** Keeps fast input in its order. @param {() => void | Promise<void>} work */
  #later(work) {
    const begin = async () => {
      if (!this.#turns.length)
        this.#enter(await ask("/api/moves", { puzzle: this.puzzle.file, start: this.puzzle.start }), -1);
    };
    this.#queue = this.#queue
      .then(begin)
      .then(work)
      .catch((error) => this.#say(messageOf(error)));
  }

  /** @param {Turn} turn @param {number} held */
  #enter(turn, held) {
    this.cancel();
    this.#turns.push(turn);
    const made = counted(this.#turns.length - 1, "move");
    this.#score.textContent = turn.solved
      ? this.#turns.length > 1
        ? `Solved in ${made}!`
        : "This is solved already."
      : made;
    this.#say(turn.solved ? this.#score.textContent : turn.moves.length ? "" : "No move is legal.");
    this.element.classList.toggle("is-solved", turn.solved);
    [this.#isHinted, this.#hintButton.textContent] = [false, "Hint"];
    this.hand.offer(turn.moves, held);
    const focused = [...this.#buttons.children].indexOf(document.activeElement ?? this.#buttons);
    /** @type {(step: Step) => HTMLButtonElement} */
    const offer = ({ name }) =>
      button(name, () => this.#later(() => this.#play(this.#now.moves.find((step) => step.name === name))));
    const buttons = turn.moves.slice(0, MOST_BUTTONS).map(offer);
    this.#buttons.replaceChildren(...buttons);
    buttons[Math.min(focused, buttons.length - 1)]?.focus();
  }

  /** @param {Step | undefined} step */
  async #play(step) {
    if (!step) return;
    const { stage } = this;
    const [last, before] = [stage.moves[this.#turns.length - 2], this.#turns.at(-2)];
    const held = endOf(step.routes[0] ?? [-1]);
    // Two steps are one move, if the metric has a move that does as much.
    const both = last && !stage.setting.leaps && effect([last, step]);
    const whole = both && before?.moves.find((other) => effect([other]) === both);
    /** @type {Turn} */
    const turn = await ask("/api/moves", { puzzle: this.puzzle.file, start: this.#now.end, solution: step.name });
    if (whole) this.#turns.pop();
    stage.jump(this.#turns.length - 1);
    stage.moves.splice(stage.target, Infinity, whole || step);
    if (whole) stage.jump(stage.target + 1);
    else stage.glide(stage.target + 1);
    if (this.#plan?.names.shift() !== step.name) this.#plan = undefined;
    this.#enter(turn, held);
  }

  /** @param {number} moves */
  #back(moves) {
    this.#later(() => {
      const kept = Math.max(0, this.#turns.length - 1 - moves);
      const [turn] = this.#turns.splice(kept);
      this.#plan = undefined;
      if (moves === 1) this.stage.glide(kept);
      else this.stage.jump(kept);
      this.#enter(turn, -1);
    });
  }

  #hint() {
    this.#later(() => (this.#isHinted ? this.#play(this.#planned()) : this.#advise(true)));
  }

  /** @returns {Step | undefined} */
  #planned() {
    return this.#now.moves.find(({ name }) => name === this.#plan?.names[0]);
  }

  /** It does not hold up the moves, which cancel it. @param {boolean} isHint */
  #advise(isHint) {
    if (this.#now.solved) this.#say("This is solved.");
    else if (this.#plan && (isHint || this.#plan.isProved)) this.#tell(isHint, "");
    else if (!this.#isSeeking || this.#search.signal.aborted) void this.#seek(isHint);
  }

  /** @param {boolean} isHint */
  async #seek(isHint) {
    this.cancel();
    this.#search = new AbortController();
    const { signal } = this.#search;
    this.#isSeeking = true;
    this.#say("Searching.");
    try {
      const fields = { puzzle: this.puzzle.file, start: this.#now.end, time: isHint ? HINT_SECONDS : undefined };
      const film = await search(fields, signal, ({ progress }) => {
        this.#cancelButton.hidden = false;
        this.#say(progress);
      });
      const names = film.solutions[0]?.map((number) => film.moves[number].name);
      this.#plan = names && { names, isProved: film.isProved };
      this.#tell(isHint, film.summary);
    } catch (error) {
      if (!signal.aborted) this.#say(messageOf(error));
      else if (!this.#cancelButton.hidden) this.#say("The search is cancelled.");
    }
    if (signal === this.#search.signal) [this.#cancelButton.hidden, this.#isSeeking] = [true, false];
  }

  /** @param {boolean} isHint @param {string} summary */
  #tell(isHint, summary) {
    const [plan, step] = [this.#plan, this.#planned()];
    if (!plan || (!isHint && !plan.isProved)) {
      this.#say(summary);
    } else if (!step) {
      this.#say(`The solution from here begins with ${plan.names[0]}, which may not follow your last move.`);
    } else if (isHint) {
      this.#say(
        `Try ${step.name}. This way takes ${counted(plan.names.length, "more move")}${plan.isProved ? ", the fewest possible" : ""}.`,
      );
      this.hand.point(step);
      [this.#isHinted, this.#hintButton.textContent] = [true, "Play it"];
    } else {
      this.#say(`From here it takes ${counted(plan.names.length, "move")}, the fewest possible.`);
    }
  }
}
