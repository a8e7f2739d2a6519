// Two boards to paint: the start and the goal. A cell holds what a puzzle file would have there.

import { box, button, element, labelled } from "../../../report/web/dom.js";

const MOST_CELLS_ACROSS = 30;
const NEW = "";
/** @type {Record<string, string | undefined>} */
const SIGNS = { ".": "empty", "#": "wall", "?": "anything" };
/** Among numbers, `x` and `X` would be the blank. */
const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWYZabcdefghijklmnpqrstuvwyz"];

/** @typedef {"start" | "goal"} Side */

export class Easel {
  hasBlocks = true;
  /** @type {Record<Side, string[][]>} */
  rows = { start: [["."]], goal: [["?"]] };
  #brush = NEW;
  /** What a smaller size has cut off, which a larger one brings back. @type {Record<Side, string[][]>} */
  #cut = { start: [], goal: [] };
  /** What the stroke under way paints. @type {{side: Side, sign: string} | undefined} */
  #stroke;
  /** The cell whose number is being typed. @type {Element | undefined} */
  #typedIn;
  #brushes = box("row");
  #grids = { start: box("grid"), goal: box("grid") };
  #sizes = [0, 1].map(() => element("input", { type: "number", min: "1", max: `${MOST_CELLS_ACROSS}` }));

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    const [width, height] = this.#sizes;
    for (const size of this.#sizes)
      size.oninput = () =>
        width.checkValidity() && height.checkValidity() && this.#resize(width.valueAsNumber, height.valueAsNumber);
    /** @type {(side: Side, name: string) => HTMLElement} */
    const figure = (side, name) =>
      element("figure", { className: side }, element("figcaption", {}, name), this.#grids[side]);
    const help =
      "Drag to paint a new piece. Then choose it, and click its place in the goal. Keys: the arrows go from cell to cell, " +
      "Enter paints, and a letter, a number, . # or ? is written as typed.";
    this.element = box(
      "stack",
      box(
        "row",
        labelled("Width", width),
        labelled("Height", height),
        button("Clear", () => {
          this.#cut = { start: [], goal: [] };
          this.#change({ start: this.#filled("."), goal: this.#filled("?") });
        }),
        button("Copy start to goal", () => this.#change({ ...this.rows, goal: structuredClone(this.rows.start) })),
      ),
      this.#brushes,
      box("boards", figure("start", "Start"), figure("goal", "Goal")),
      element("p", { className: "help" }, help),
    );
  }

  /** @param {Record<Side, string[][]>} rows */
  show(rows) {
    this.rows = rows;
    [this.#sizes[0].valueAsNumber, this.#sizes[1].valueAsNumber] = [rows.start[0].length, rows.start.length];
    for (const side of /** @type {Side[]} */ (["start", "goal"])) {
      this.#grids[side].style.setProperty("--across", `${rows.start[0].length}`);
      this.#grids[side].replaceChildren(
        ...rows[side].flatMap((cells, row) => cells.map((_, column) => this.#cell(side, row, column))),
      );
    }
    this.#refresh();
  }

  /** @param {{width: number, start: string[]}} grid @returns {boolean} */
  static suits({ width, start }) {
    return Math.max(width, start.length / width) <= MOST_CELLS_ACROSS;
  }

  /** @param {Record<Side, string[][]>} rows */
  #change(rows) {
    this.#brush = NEW;
    this.show(rows);
    this.onChange();
  }

  /** @param {string} sign @returns {string[][]} */
  #filled(sign) {
    return this.rows.start.map((cells) => cells.map(() => sign));
  }

  /** @param {number} width @param {number} height */
  #resize(width, height) {
    for (const side of /** @type {Side[]} */ (["start", "goal"])) {
      this.rows[side].forEach((cells, row) => {
        this.#cut[side][row] = Object.assign(this.#cut[side][row] ?? [], cells);
      });
    }
    /** @type {(side: Side, sign: string) => string[][]} */
    const sized = (side, sign) =>
      Array.from({ length: height }, (_, row) =>
        Array.from({ length: width }, (_, column) => this.#cut[side][row]?.[column] ?? sign),
      );
    if (width && height) this.#change({ start: sized("start", "."), goal: sized("goal", "?") });
  }

  /** @param {Side} side @returns {string[]} */
  #labels(side) {
    return [...new Set(this.rows[side].flat())].filter((sign) => !SIGNS[sign]);
  }

  /** @param {Side} side @param {number} row @param {number} column @returns {HTMLButtonElement} */
  #cell(side, row, column) {
    const cell = element("button", { type: "button", tabIndex: row + column ? -1 : 0 });
    cell.onfocus = () => {
      for (const other of this.#grids[side].querySelectorAll('[tabindex="0"]')) other.setAttribute("tabindex", "-1");
      [cell.tabIndex, this.#typedIn] = [0, undefined];
    };
    cell.onpointerdown = (event) => {
      // A touch would stay with its first cell.
      cell.releasePointerCapture(event.pointerId);
      this.#stroke = { side, sign: this.#dip(side) };
      addEventListener("pointerup", () => this.#lift(), { once: true });
      this.#paint(side, row, column, this.#stroke.sign, true);
    };
    cell.onpointerenter = (event) => {
      if (!event.buttons || this.#stroke?.side !== side) return;
      const isFresh = this.#brush === NEW && !this.hasBlocks;
      this.#paint(side, row, column, isFresh ? this.#dip(side) : this.#stroke.sign, true);
    };
    cell.onkeydown = (event) => {
      if (!(event.ctrlKey || event.metaKey) && this.#type(event.key, side, row, column)) event.preventDefault();
    };
    return cell;
  }

  #lift() {
    this.#stroke = undefined;
  }

  /** @param {string} key @param {Side} side @param {number} row @param {number} column @returns {boolean} whether it has a meaning */
  #type(key, side, row, column) {
    const [rows, cells] = [this.rows[side], this.#grids[side].querySelectorAll("button")];
    /** @type {Record<string, number[] | undefined>} */
    const arrows = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
    const [down, right] = arrows[key] ?? [0, 0];
    const cell = rows[row + down]?.[column + right] ? cells[(row + down) * rows[0].length + column + right] : undefined;
    if (arrows[key]) cell?.focus();
    else if (key === "Enter" || key === " ") this.#paint(side, row, column, this.#dip(side), true);
    else if (key === "Backspace" || key === "Delete")
      this.#paint(side, row, column, side === "goal" ? "?" : ".", false);
    else if ([...key].length > 1 || "/:@+".includes(key)) return false;
    else {
      const goesOn = this.#typedIn === cell && /^\d{1,3}$/.test(rows[row][column] + key);
      this.#paint(side, row, column, goesOn ? rows[row][column] + key : key, false);
      this.#typedIn = cell;
    }
    return true;
  }

  /** What the brush paints. A new piece in the goal is the next that the goal lacks. @param {Side} side @returns {string} */
  #dip(side) {
    if (this.#brush !== NEW) return this.#brush;
    const [used, all] = [this.#labels(side), this.#labels("start")];
    const numbers = Array.from({ length: all.length + 1 }, (_, index) => `${index + 1}`);
    const stock = side === "goal" ? all : [...(this.hasBlocks ? LETTERS : []), ...numbers];
    return stock.find((label) => !used.includes(label)) ?? "?";
  }

  /** @param {Side} side @param {number} row @param {number} column @param {string} sign @param {boolean} isBrushed */
  #paint(side, row, column, sign, isBrushed) {
    const { start, goal } = this.rows;
    const shape = start.flatMap((cells, down) => cells.flatMap((own, right) => (own === sign ? [[down, right]] : [])));
    if (side === "goal" && !SIGNS[sign] && (this.hasBlocks ? shape.length > 0 : isBrushed && shape.length === 1)) {
      this.#stamp(shape, [row, column], sign);
    } else {
      // The two boards have the same walls.
      if (start[row][column] === "#" && sign !== "?") [start[row][column], goal[row][column]] = [".", "?"];
      if (sign === "#") [start[row][column], goal[row][column]] = [sign, sign];
      this.rows[side][row][column] = sign === "?" && side === "start" ? "." : sign;
    }
    this.#refresh();
    this.onChange();
  }

  /** Puts a piece into the goal whole, as near to a corner as fits. @param {number[][]} shape @param {number[]} corner @param {string} label */
  #stamp(shape, corner, label) {
    const { start, goal } = this.rows;
    const shifts = [goal.length, goal[0].length].map((size, axis) => {
      const along = shape.map((cell) => cell[axis]);
      return Math.min(corner[axis] - Math.min(...along), size - 1 - Math.max(...along));
    });
    const cells = shape.map(([row, column]) => [row + shifts[0], column + shifts[1]]);
    if (cells.some(([row, column]) => start[row][column] === "#")) return;
    const lifted = [
      label,
      ...cells.map(([row, column]) => goal[row][column]).filter((sign) => this.hasBlocks && !SIGNS[sign]),
    ];
    this.rows.goal = goal.map((signs) => signs.map((sign) => (lifted.includes(sign) ? "?" : sign)));
    for (const [row, column] of cells) this.rows.goal[row][column] = label;
  }

  #refresh() {
    const labels = this.#labels("start");
    /** @type {(node: HTMLElement, sign: string) => void} */
    const dress = (node, sign) => {
      node.className = SIGNS[sign] ?? (sign === NEW ? "" : "label");
      node.style.setProperty("--hue", `${[...sign].reduce((sum, letter) => sum * 3 + letter.charCodeAt(0), 0) * 137}`);
    };
    for (const side of /** @type {Side[]} */ (["start", "goal"])) {
      const [signs, width] = [this.rows[side].flat(), this.rows[side][0].length];
      this.#grids[side].querySelectorAll("button").forEach((cell, index) => {
        cell.textContent = signs[index] === "." ? "" : signs[index];
        cell.ariaLabel = `${side}, row ${Math.floor(index / width) + 1}, column ${(index % width) + 1}: ${SIGNS[signs[index]] ?? signs[index]}`;
        dress(cell, signs[index]);
      });
    }
    const names = [
      [NEW, "New piece"],
      [".", "Empty"],
      ["#", "Wall"],
      ["?", "Anything"],
      ...labels.slice(0, 60).map((label) => [label, label]),
    ];
    const brush = (/** @type {string[]} */ [sign, name], /** @type {number} */ index) => {
      const choice = button(name, () => {
        this.#brush = sign;
        this.#refresh();
        this.#brushes.querySelectorAll("button")[index].focus();
      });
      if (index > 3) dress(choice, sign);
      return Object.assign(choice, { ariaPressed: `${sign === this.#brush}` });
    };
    this.#brushes.replaceChildren("Paint", ...names.map(brush));
  }
}
