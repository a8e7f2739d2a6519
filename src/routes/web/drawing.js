// A puzzle as the Draw view holds it, and the puzzle file that it writes. Every field has a control in that view.

/** @import { Stickers } from "../../report/web/net.js" */

/**
 * A cell holds what a puzzle file would have there.
 * @typedef {string[][]} Rows
 */
/**
 * A block, and the row and column, counted from 0, of a gate that it may enter.
 * @typedef {[string, [number, number]]} Gate
 */
/**
 * @typedef {object} Drawing
 * @property {string} kind
 * @property {string} name
 * @property {string} metric empty for the usual one of its kind
 * @property {string} aim which of `AIMS` counts as solved
 * @property {Rows} start
 * @property {Rows[]} goals
 * @property {string} exit the block that must get out, or `?` for the one in the exit row
 * @property {string} words
 * @property {string} fixed
 * @property {boolean} lengthwise
 * @property {Gate[]} gates
 * @property {[string, string[]][]} directions the blocks that have directions of their own, each with their letters
 * @property {{start: string, goals: string, moves: string, unused: string}} letters a permutation puzzle, as typed
 * @property {[string, string][]} settings the file's other keys, each with its value in TOML
 */

/** @type {Record<string, string | undefined>} */
export const SIGNS = { ".": "empty", "#": "wall", "?": "anything" };

/** Among the directions, this stands for each block that has none of its own. */
export const OTHER_BLOCKS = "?";

/** @type {Record<string, string>} */
export const AIMS = {
  goal: "The goal below",
  exit: "One block at the right edge",
  order: "The numbers in order",
  english: "Any English word",
  words: "Any word of a list",
};

/** @type {Record<string, {name: string, metrics: string[], aims: string[]}>} */
export const KINDS = {
  blocks: { name: "Blocks of any shape", metrics: ["path", "step", "slide"], aims: ["goal", "exit"] },
  tiles: {
    name: "Tiles of one cell",
    metrics: ["step", "push", "slide", "path"],
    aims: ["goal", "order", "english", "words"],
  },
  permutation: {
    name: "Letters and moves",
    metrics: ["listed", "inverses", "powers"],
    aims: ["goal", "english", "words"],
  },
};

/** @type {(width: number, height: number, sign: (row: number, column: number) => string) => Rows} */
export const filled = (width, height, sign) =>
  Array.from({ length: height }, (_, row) => Array.from({ length: width }, (_, column) => sign(row, column)));

/** @type {(rows: Rows) => string[]} */
export const labelsIn = (rows) => [...new Set(rows.flat())].filter((sign) => !SIGNS[sign]);

/**
 * A goal that asks for nothing.
 * @type {(start: Rows) => Rows}
 */
export const openGoal = (start) => start.map((cells) => cells.map((sign) => (sign === "#" ? sign : "?")));

/** @type {(width?: number, height?: number) => Drawing} */
export function newDrawing(width = 4, height = 4) {
  const start = filled(width, height, () => ".");
  const letters = { start: "DCAB", goals: "ABCD", moves: "turn = 2 3 4 1\nswap = (1 2)", unused: "" };
  const texts = { name: "", metric: "", exit: "", words: "", fixed: "" };
  return {
    kind: "blocks",
    aim: "goal",
    start,
    goals: [openGoal(start)],
    lengthwise: false,
    gates: [],
    directions: [],
    letters,
    settings: [],
    ...texts,
  };
}

/**
 * An empty board of the same size and kind, with nothing left of the old puzzle.
 * @type {(drawing: Drawing) => Drawing}
 */
export const cleared = ({ kind, start }) => ({ ...newDrawing(start[0].length, start.length), kind });

/**
 * What is left of a drawing under another kind.
 * @type {(drawing: Drawing, kind: string) => Drawing}
 */
export function ofKind(drawing, kind) {
  const isUnaimed = !KINDS[kind].aims.includes(drawing.aim) || !drawing.goals.some((goal) => labelsIn(goal).length);
  const usualAim = kind === "tiles" && /^[\d.#]*$/.test(drawing.start.flat().join("")) ? "order" : "goal";
  return { ...drawing, kind, metric: "", aim: isUnaimed ? usualAim : drawing.aim, settings: [] };
}

/**
 * The gates that count. One that a wall covers, or that a smaller size has cut off, is kept but not used, so that it is
 * still there after a size of 12 has been typed over 9.
 * @type {(drawing: Drawing) => Gate[]}
 */
export const gatesOf = ({ kind, start, gates }) =>
  kind === "blocks" ? gates.filter(([, [row, column]]) => (start[row]?.[column] ?? "#") !== "#") : [];

/**
 * The blocks that have gates or directions of their own.
 * @type {(drawing: Drawing) => string[]}
 */
export const ruledLabels = (drawing) =>
  [...gatesOf(drawing), ...drawing.directions].map(([label]) => label).filter((label) => label !== OTHER_BLOCKS);

/**
 * What a drawing still lacks, where the solver could only speak of its file's keys.
 * @type {(drawing: Drawing) => string | undefined}
 */
export function shortcoming(drawing) {
  const { kind, aim, start, goals, exit, words } = drawing;
  if (aim === "words" && !words.trim()) return "List some words.";
  if (kind === "permutation") return undefined;
  if (!labelsIn(start).length) return "Paint some pieces.";
  if (aim === "goal" && goals.some(isOpen)) return "Put a piece into the goal.";
  const stray = aim === "goal" && labelsIn(goals.flat()).find((label) => !labelsIn(start).includes(label));
  if (stray)
    return `The goal has ${stray}, but the start does not. Paint it into the start, or erase it from the goal.`;
  const absent = kind === "blocks" && ruledLabels(drawing).find((label) => !labelsIn(start).includes(label));
  if (absent) return `Block ${absent} has rules, but is not in the start. Paint it there, or remove its rules.`;
  if (aim === "exit" && !exit) return "Choose the block that must reach the right edge.";
  if (aim === "order" && labelsIn(start).some((label) => !/^\d+$/.test(label))) return "Every tile needs a number.";
  return undefined;
}

/** In a start that is a painting, this stands for a sticker that has no colour yet. */
const UNPAINTED = "?";

/**
 * The colour of each sticker, if the start names a face for each, as `withPainting` writes it.
 * @type {(drawing: Drawing, net: Stickers) => (number | null)[] | undefined}
 */
export function paintingOf({ letters }, { faces, homes }) {
  const words = letters.start.match(/\S+/g) ?? [];
  const colours = words.map((word) => (word === UNPAINTED ? null : faces.findIndex(({ name }) => name === word)));
  return colours.length === homes.length && !colours.includes(-1) ? colours : undefined;
}

/** @type {(drawing: Drawing, net: Stickers, colours: (number | null)[]) => Drawing} */
export function withPainting(drawing, { faces }, colours) {
  const start = colours.map((colour) => (colour === null ? UNPAINTED : faces[colour].name)).join(" ");
  return { ...drawing, letters: { ...drawing.letters, start } };
}

/** @type {(goal: Rows) => boolean} */
const isOpen = (goal) => goal.flat().every((sign) => sign === "?" || sign === "#");

/**
 * JSON's strings, and its lists of them, are TOML's too.
 * @type {(value: string | string[]) => string}
 */
const asToml = (value) => (Array.isArray(value) ? `[${value.map(asToml).join(", ")}]` : JSON.stringify(value));

/** @type {(text: string) => string[]} */
const wordsIn = (text) => text.match(/[^\s,]+/g) ?? [];

/** @type {(text: string) => string[]} */
const linesIn = (text) => text.match(/\S(.*\S)?/g) ?? [];

/**
 * One row ends in `/`, or a row of four numbers would be read as a square.
 * @type {(rows: Rows) => string}
 */
function rowsAsToml(rows) {
  const lines = rows.map((cells) => asToml(cells.join(" ")).slice(1, -1));
  return lines.length > 1 ? `"""\n${lines.join("\n")}\n"""` : `"${lines[0]}/"`;
}

/** @type {(values: string[]) => string} */
const oneOrList = (values) => (values.length === 1 ? values[0] : `[${values.join(", ")}]`);

/**
 * A value that is false or empty is left out.
 * @typedef {[string, string | false]} Entry
 */

/** @type {(entries: string[][]) => string | false} */
const tableAsToml = (entries) =>
  entries.length > 0 && `{ ${entries.map(([key, value]) => `${asToml(key)} = ${value}`).join(", ")} }`;

/** @type {(drawing: Drawing) => Entry[]} */
function blockRuleEntries(drawing) {
  const gates = gatesOf(drawing);
  /** @type {(label: string) => string[]} */
  const cellsOfGates = (label) =>
    gates.filter(([own]) => own === label).map(([, [row, column]]) => `[${row + 1}, ${column + 1}]`);
  const owners = [...new Set(gates.map(([label]) => label))];
  const directions = drawing.directions.map(([label, letters]) => [label, asToml(letters)]);
  const isOneList = directions.length === 1 && directions[0][0] === OTHER_BLOCKS;
  return [
    ["gates", tableAsToml(owners.map((label) => [label, `[${cellsOfGates(label).join(", ")}]`]))],
    ["moves", isOneList ? directions[0][1] : tableAsToml(directions)],
  ];
}

/** @type {(drawing: Drawing) => Entry[]} */
function boardEntries(drawing) {
  const { kind, aim, start, goals, exit, fixed, lengthwise } = drawing;
  return [
    ["fixed", wordsIn(fixed).length > 0 && asToml(wordsIn(fixed))],
    ["lengthwise", kind === "blocks" && lengthwise && "true"],
    ["start", rowsAsToml(start)],
    // A goal that asks for nothing is not drawn yet, and a file with an empty list of goals is no puzzle.
    ["goal", aim === "goal" && oneOrList(goals.some(isOpen) ? [] : goals.map(rowsAsToml))],
    ["exit", aim === "exit" && asToml(exit)],
    ...(kind === "blocks" ? blockRuleEntries(drawing) : []),
  ];
}

/** @type {(drawing: Drawing) => {entries: Entry[], moves: Entry[]}} */
function permutationEntries({ aim, letters }) {
  const moves = linesIn(letters.moves).map((line) => {
    const [, name, order] = /^([^=]*?)\s*(?:=\s*(.*))?$/.exec(line) ?? [];
    // A line with no order must not pass for a move that changes nothing.
    return { name, order: order?.replace(/["[\]]/g, "") || "?" };
  });
  const unused = wordsIn(letters.unused);
  const used = moves.map(({ name }) => name).filter((name) => !unused.includes(name));
  return {
    entries: [
      ["start", letters.start.trim() && asToml(letters.start.trim())],
      ["goal", aim === "goal" && oneOrList(linesIn(letters.goals).map(asToml))],
      ["use", unused.length > 0 && asToml(used)],
    ],
    moves: moves.map(({ name, order }) => [/^[\w-]+$/.test(name) ? name : asToml(name), asToml(order)]),
  };
}

/** @type {(drawing: Drawing) => string} */
export function fileOf(drawing) {
  const { kind, name, metric, aim, words, settings } = drawing;
  const { entries, moves } =
    kind === "permutation" ? permutationEntries(drawing) : { entries: boardEntries(drawing), moves: undefined };
  /** @type {(entries: Entry[]) => string} */
  const written = (entries) => entries.map(([key, value]) => (value ? `${key} = ${value}\n` : "")).join("");
  const head = written([
    ["name", name.trim() && asToml(name.trim())],
    ["kind", asToml(kind)],
    ["metric", metric && asToml(metric)],
    ...entries,
    ["words", aim === "english" ? asToml(aim) : aim === "words" && asToml(wordsIn(words))],
    ...settings,
  ]);
  return moves ? `${head}\n[moves]\n${written(moves)}` : head;
}
