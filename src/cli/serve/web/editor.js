// Edits the keys of a puzzle file. The server checks them as they change.

import { box, button, element, labelled } from "../../../report/web/dom.js";
import { Easel } from "./easel.js";
import { ask, messageOf } from "./requests.js";

const KINDS = [
  ["blocks", "Blocks of any shape"],
  ["tiles", "Tiles of one cell"],
  ["permutation", "Letters and moves"],
];
const FIRST_LETTERS = { start: "DCAB", goal: "ABCD", moves: { turn: "2 3 4 1", swap: "(1 2)" } };

/** @type {(cells: string[], width: number) => string[][]} */
const inRows = (cells, width) =>
  Array.from({ length: cells.length / width }, (_, row) => cells.slice(row * width, (row + 1) * width));

/** @type {(text: string) => Record<string, string>} */
function readMoves(text) {
  /** @type {Map<string, string>} */
  const moves = new Map();
  text.split("\n").forEach((line, index) => {
    const [, name, order] = /^\s*([^=\s]+)\s*=(.*)$/.exec(line) ?? [];
    if (line.trim() && !name) throw new Error(`Line ${index + 1} of the moves needs a name and =, as in swap = (1 2).`);
    // An object would sort such names, and the order of moves matters.
    if (/^\d+$/.test(name)) throw new Error(`A move named ${name}, all digits, can be written under Text only.`);
    if (moves.has(name)) throw new Error(`The move ${name} is there twice.`);
    if (name) moves.set(name, order.replace(/["[\]]/g, "").trim());
  });
  return Object.fromEntries(moves);
}

export class Editor {
  isChanged = false;
  #attempts = new AbortController();
  #kind = element("select", { className: "kind" }, ...KINDS.map(([kind, name]) => new Option(name, kind)));
  #name = element("input", { className: "name" });
  #lengthwise = element("input", { type: "checkbox" });
  #fixed = element("input", { size: 8 });
  #exit = element("input", { size: 3 });
  #letters = {
    start: element("input", { className: "code" }),
    goal: element("input", { className: "code" }),
    moves: element("textarea", { className: "code", rows: 6 }),
  };
  #english = element("input", { type: "checkbox" });
  #status = element("p", { className: "status", role: "status" });
  #easel = new Easel(() => this.#check());
  #check = () => {};

  /** @param {import("./requests.js").Opened} puzzle @param {(fields: import("./requests.js").Fields) => Promise<boolean>} use */
  constructor({ keys, grid, start }, use) {
    const isLetters = keys.kind === "permutation";
    const drawn = grid && Easel.suits(grid) ? grid : { width: 4, start: Array(16).fill("."), goal: null };
    /** The keys that are kept, where the form says nothing else. */
    this.keys = isLetters || drawn === grid ? keys : {};
    this.#kind.value = `${this.keys.kind ?? "blocks"}`;
    this.#name.value = `${this.keys.name ?? ""}`;
    this.#lengthwise.checked = keys.lengthwise === true;
    this.#fixed.value = [this.keys.fixed ?? []].flat().join(" ");
    this.#easel.show({
      start: inRows(drawn.start, drawn.width),
      goal: inRows(drawn.goal ?? drawn.start.map((sign) => (sign === "#" ? sign : "?")), drawn.width),
    });
    const letters = isLetters ? { start, goal: keys.goal ?? "", moves: keys.moves ?? {} } : FIRST_LETTERS;
    this.#letters.start.value = letters.start;
    this.#letters.goal.value = [letters.goal].flat().join(" : ");
    this.#letters.moves.value = Object.entries(letters.moves)
      .map(([name, order]) => `${name} = ${[order].flat().join(" ")}`)
      .join("\n");
    this.#english.checked = isLetters && keys.words === "english";

    const lengthwise = element("label", {}, this.#lengthwise, " Blocks move only along their length");
    const exit = labelled("In place of a goal, this block must reach the right edge", this.#exit);
    this.#exit.value = `${this.keys.exit ?? ""}`;
    const board = box(
      "stack",
      this.#easel.element,
      box("row", labelled("Pieces that never move", this.#fixed), lengthwise),
      exit,
    );
    const help =
      "A move is a name and the new order, as old places counted from 1: turn = 2 3 4 1. Or write cycles: swap = (1 2).";
    const form = box(
      "stack fields",
      labelled("Start", this.#letters.start),
      labelled("Goal", this.#letters.goal),
      element("label", {}, this.#english, " Any English word will do"),
      labelled("Moves, one a line", this.#letters.moves),
      element("p", { className: "help" }, help),
    );
    const suit = () => {
      const kind = this.#kind.value;
      [form.hidden, board.hidden, lengthwise.hidden] = [
        kind !== "permutation",
        kind === "permutation",
        kind !== "blocks",
      ];
      exit.hidden = lengthwise.hidden;
      [this.#easel.hasBlocks, this.#letters.goal.disabled] = [kind === "blocks", this.#english.checked];
    };
    let timer = 0;
    /** Says whether there was a puzzle to use. @type {() => Promise<boolean>} */
    this.finish = async () => {
      clearTimeout(timer);
      const puzzle = await this.#attempt();
      return puzzle !== undefined && use({ puzzle });
    };
    const done = button("Use this puzzle", this.finish, "primary");
    const aside =
      this.keys === keys
        ? ""
        : element(
            "p",
            { className: "help" },
            "A graph or a very large board is edited under Text. Here is a new board.",
          );
    this.element = box(
      "card stack editor",
      aside,
      box("row", labelled("Kind", this.#kind), labelled("Name", this.#name)),
      board,
      form,
      box("row", done, this.#status),
    );
    this.#check = () => {
      this.isChanged = true;
      suit();
      clearTimeout(timer);
      timer = setTimeout(() => this.#attempt(), 250);
    };
    this.element.oninput = this.#check;
    suit();
  }

  /** The keys, if they make a puzzle. @returns {Promise<import("./requests.js").Fields | undefined>} */
  async #attempt() {
    this.#attempts.abort();
    this.#attempts = new AbortController();
    const { signal } = this.#attempts;
    try {
      const puzzle = this.#written();
      await ask("/api/show", { puzzle }, signal);
      this.#status.textContent = "This is a puzzle.";
      return puzzle;
    } catch (error) {
      if (!signal.aborted) this.#status.textContent = `Not yet: ${messageOf(error)}`;
      return undefined;
    }
  }

  /** @returns {import("./requests.js").Fields} */
  #written() {
    const [kind, name] = [this.#kind.value, this.#name.value.trim() || undefined];
    const { words, ...kept } = kind === this.keys.kind ? this.keys : {};
    const exit = (kind === "blocks" && this.#exit.value.trim()) || undefined;
    const common = { ...kept, kind, name, about: this.isChanged ? undefined : kept.about, exit: undefined };
    if (kind === "permutation") {
      const { start, goal, moves } = this.#letters;
      const goals = this.#english.checked
        ? { goal: undefined, words: "english" }
        : goal.value.trim() || !words
          ? { goal: goal.value.split(":") }
          : { words };
      return { ...common, start: start.value, ...goals, moves: readMoves(moves.value) };
    }
    const { rows } = this.#easel;
    const [start, goal] = [rows.start, rows.goal].map((cells) => cells.map((row) => row.join(" ")).join("\n"));
    const isOpen = rows.goal.flat().every((sign) => "?#".includes(sign));
    const isNumbered = kind === "tiles" && /^[\d\s.#]*$/.test(start) && /\d/.test(start);
    if (isOpen && !exit && !words && !isNumbered) throw new Error("Put a piece into the goal.");
    const goals = isOpen ? { goal: undefined, exit, words } : { goal: [goal, ...[kept.goal ?? []].flat().slice(1)] };
    const groups = Array.isArray(kept.alike)
      ? kept.alike.map((group) => group.filter((/** @type {string} */ label) => rows.start.flat().includes(label)))
      : [];
    const alike = groups.filter((group) => group.length > 1);
    const blocks =
      kind === "blocks" ? { lengthwise: this.#lengthwise.checked, alike: alike.length ? alike : undefined } : {};
    return { ...common, start, ...goals, ...blocks, fixed: this.#fixed.value.split(/[\s,]+/).filter(Boolean) };
  }
}
