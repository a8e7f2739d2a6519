// The Paint view: the colours of a real puzzle, put on its net. Each stroke is committed as the puzzle's start, even
// while no puzzle can have such colours, so undo, the link and a reload keep an unfinished painting.

import { box, button, element } from "../../report/web/dom.js";
import { Canvas } from "./canvas.js";
import { fileOf, paintingOf, withPainting } from "./drawing.js";
import { tell } from "./notice.js";
import { ask } from "./requests.js";

/** @import { Stickers } from "../../report/web/net.js" */
/** @import { Setting } from "../../report/web/stage.js" */
/** @import { Puzzle } from "./requests.js" */
/** @import { Store } from "./store.js" */

const PAINT_HELP = [
  "Press Clear, choose a colour, and click or drag over the stickers that have it. The net is the puzzle unfolded and " +
    "seen from outside. Hold your puzzle the same way throughout, and while you follow the solution.",
  "Keys: the arrows go from sticker to sticker, Enter paints, and Delete erases. The letter of a face or the initial " +
    "of a colour paints a sticker and goes on to the next.",
];
const FIXED_HELP = "The stickers that Clear leaves cannot be painted. Hold your puzzle so that it matches them.";
/** A swatch has room for so many characters in a line. */
const LEAST_SWATCH = 6;
const MOST_SWATCH = 16;
/** The solver has so many seconds to prove that a painting cannot be solved. */
const PROOF_SECONDS = 10;

export class Painter {
  /**
   * The net that is shown, and what tells it from another.
   * @type {{canvas: Canvas, shape: string} | undefined}
   */
  #shown;
  /** @type {(number | null)[]} */
  #colours = [];
  /**
   * The face whose colour is chosen. The eraser is null.
   * @type {number | null}
   */
  #brush = 0;
  /**
   * The question whether the puzzle can be solved, and the reason if it cannot.
   * @type {{puzzle: Puzzle, request: AbortController, reason?: string} | undefined}
   */
  #proof;
  #holder = box("");
  #swatches = Object.assign(box("swatches"), { role: "group", ariaLabel: "Colours" });
  #faceChoice = element("select", { ariaLabel: "Enlarge a face" });
  #status = element("p", { className: "status", role: "status" });
  #fixedHelp = element("p", { className: "help" }, FIXED_HELP);

  /**
   * @param {Store} store
   * @param {() => void} solve
   */
  constructor(store, solve) {
    this.store = store;
    this.#faceChoice.onchange = () => this.#enlarge(this.#faceChoice.selectedIndex - 1);
    const next = button("Next", () =>
      this.#enlarge(((this.#faceChoice.selectedIndex + 1) % this.#faceChoice.length) - 1),
    );
    next.ariaLabel = "Next face";
    const clear = button("Clear", () => this.#fill(() => null));
    const reset = button("Solved", () => this.#fill((home) => home));
    reset.title = "Paint the solved puzzle";
    const finish = button(
      "Solve it",
      () => store.puzzle().then(solve, ({ message }) => tell(finish, message, true)),
      "primary",
    );
    const help = PAINT_HELP.map((words) => element("p", { className: "help" }, words));
    const actions = box("row centred actions", clear, reset, this.#faceChoice, next, finish);
    this.element = box(
      "split painter",
      box("card stack", this.#swatches, this.#holder, actions, this.#status),
      box("card stack", help[0], this.#fixedHelp, help[1]),
    );
  }

  /** Whether the store's start is a painting of the net that is shown, which needs no reading to be shown. */
  get isPainting() {
    const { drawing } = this.store;
    return !!(this.#shown && drawing && paintingOf(drawing, this.#shown.canvas.net));
  }

  show() {
    const { canvas: setting, drawing } = this.store;
    if (setting?.net) this.#adopt(setting, setting.net);
    if (!this.#shown || !drawing) return;
    const { canvas } = this.#shown;
    const { faces, homes } = canvas.net;
    this.#colours = paintingOf(drawing, canvas.net) ?? setting?.net?.colours ?? this.#colours;
    canvas.show(this.#colours);
    [...this.#swatches.children].forEach((swatch, index) => {
      const face = index < faces.length ? index : null;
      const [has, needs] = [this.#colours, homes].map((all) => all.filter((own) => own === face).length);
      swatch.ariaPressed = `${face === this.#brush}`;
      swatch.children[1].textContent = face === null ? `? ${has}` : `${faces[face].name} ${has}/${needs}`;
      swatch.children[1].classList.toggle("too-many", face !== null && has > needs);
    });
    this.#judge();
  }

  close() {
    this.#proof?.request.abort();
    this.#proof = undefined;
  }

  /**
   * The elements stay while the net does, and with them the focus and any stroke under way.
   * @param {Setting} setting
   * @param {Stickers} net
   */
  #adopt(setting, net) {
    const shape = JSON.stringify([setting.slots, net.faces, net.homes, net.fixed]);
    if (shape === this.#shown?.shape) return;
    const canvas = new Canvas(setting, net, {
      paint: (sticker, stroke) => this.#paint(sticker, this.#brush, stroke),
      type: (sticker, key) => this.#type(sticker, key),
      enlarge: (face) => this.#enlarge(face),
    });
    this.#shown = { canvas, shape };
    this.#brush = 0;
    this.#holder.replaceChildren(canvas.element);
    this.#fixedHelp.hidden = !net.fixed.length;
    this.#faceChoice.replaceChildren(
      new Option("All faces"),
      ...net.faces.map(({ name }) => new Option(`Face ${name}`)),
    );
    const swatches = [...net.faces, net.open].map(({ name, colour, paint, ink }, index) => {
      const face = index < net.faces.length ? index : null;
      const swatch = button("", () => {
        this.#brush = face;
        this.show();
      });
      swatch.append(element("span", {}, face === null ? "erase" : colour), element("span", {}));
      swatch.title = face === null ? "Erase" : `The colour of the face ${name}`;
      Object.assign(swatch.style, { background: paint, color: ink });
      return swatch;
    });
    this.#swatches.replaceChildren(...swatches);
    // The swatches keep their size as the counts change, or the net would move under the finger.
    const most = Math.ceil(net.homes.length / net.faces.length);
    const longest = Math.max(LEAST_SWATCH, ...net.faces.map(({ name }) => `${name} ${most}/${most}`.length));
    this.#swatches.style.setProperty("--characters", `${Math.min(longest, MOST_SWATCH)}`);
  }

  /** @param {number} face */
  #enlarge(face) {
    this.#faceChoice.selectedIndex = face + 1;
    this.#shown?.canvas.enlarge(face);
  }

  /** Says why the painting cannot be solved. While the solver reads it, the last word stands. */
  #judge() {
    const { reading, problem } = this.store;
    this.#status.ariaBusy = `${!reading}`;
    if (!reading) return;
    const { puzzle } = reading;
    if (puzzle !== this.#proof?.puzzle) {
      this.close();
      if (puzzle) void this.#prove(puzzle);
    }
    const reason = this.#proof?.reason;
    const isRenamed = puzzle?.setting.net?.colours.some((colour, sticker) => colour !== this.#colours[sticker]);
    const note = isRenamed ? " Your puzzle has its colours in another order, so the other views exchange them." : "";
    const trouble = problem ?? (reason && `This cannot be solved. ${reason}`);
    this.#status.ariaBusy = `${!!puzzle && reason === undefined}`;
    this.#status.textContent = trouble || (reason === undefined ? "Checking." : `Every sticker has its colour.${note}`);
    this.#status.classList.toggle("trouble", !!trouble && !this.#colours.includes(null));
  }

  /**
   * A search that may make no move still tries every proof of impossibility.
   * @param {Puzzle} puzzle
   */
  async #prove(puzzle) {
    const proof = { puzzle, request: new AbortController() };
    this.#proof = proof;
    const fields = { puzzle: puzzle.file, start: puzzle.start, max_length: 0, time: PROOF_SECONDS };
    // If the solver gives no answer, Solve will tell the reason.
    /** @type {{status: string, reason?: string} | undefined} */
    const answer = await ask("/api/solve", fields, proof.request.signal).catch(() => undefined);
    if (proof !== this.#proof) return;
    this.#proof.reason = (answer?.status === "impossible" && answer.reason) || "";
    this.#judge();
  }

  /** @param {(home: number) => number | null} colourOf */
  #fill(colourOf) {
    const { homes = [], fixed = [] } = this.#shown?.canvas.net ?? {};
    const colours = homes.map(colourOf);
    for (const sticker of fixed) colours[sticker] = homes[sticker];
    this.#commit(colours);
  }

  /**
   * @param {number} sticker
   * @param {number | null} colour
   * @param {object} stroke
   */
  #paint(sticker, colour, stroke) {
    if (this.#colours[sticker] === colour) return;
    if (this.#shown?.canvas.net.fixed.includes(sticker)) {
      tell(this.#shown.canvas.stickers[sticker], "This sticker never moves. Hold your puzzle so that it matches.");
    } else {
      this.#commit(this.#colours.with(sticker, colour), stroke);
    }
  }

  /**
   * @param {number} sticker
   * @param {string} key
   * @returns {boolean} whether the key has a meaning
   */
  #type(sticker, key) {
    const { faces = [] } = this.#shown?.canvas.net ?? {};
    const named = faces.filter(({ name }) => name.toLowerCase() === key.toLowerCase());
    const meant = named.length ? named : faces.filter(({ colour }) => [...colour][0] === key.toLowerCase());
    const face = meant.length === 1 ? meant[0] : named.find(({ name }) => name === key);
    if (!face && !["Backspace", "Delete", "?"].includes(key)) return false;
    this.#paint(sticker, face ? faces.indexOf(face) : null, {});
    return true;
  }

  /**
   * A start that the user paints is the puzzle's own.
   * @param {(number | null)[]} colours
   * @param {object} [gesture]
   */
  #commit(colours, gesture) {
    if (!this.#shown || !this.store.drawing) return;
    const drawing = withPainting(this.store.drawing, this.#shown.canvas.net, colours);
    this.store.commit({ text: fileOf(drawing), moves: [], drawing }, { gesture });
  }
}
