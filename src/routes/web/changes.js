// Changes of the current puzzle that the solver works out: opening one, and giving it another start, goal or metric.

import { ask } from "./requests.js";

/** @import { State } from "./history.js" */
/** @import { Fields, Puzzle } from "./requests.js" */
/** @import { Store } from "./store.js" */

/** A shuffle is drawn at most so often, for one that is not solved. */
const MOST_SHUFFLES = 8;

/** @type {(fields: Fields, signal: AbortSignal) => Promise<Puzzle>} */
const opened = (fields, signal) => ask("/page/open", fields, signal);

/** @type {(puzzle: Puzzle | undefined) => string | undefined} */
const warningsOf = (puzzle) => puzzle?.warnings.map((warning) => `Warning: ${warning}.`).join(" ");

/** @type {(puzzle: Puzzle, signal: AbortSignal) => Promise<Puzzle>} */
async function shuffled({ file: puzzle, warnings }, signal) {
  for (let tries = 1; ; tries++) {
    /** @type {{position: string}} */
    const { position: start } = await ask("/api/scramble", { puzzle }, signal);
    /** @type {{solved: boolean}} */
    const { solved } = await ask("/api/check", { puzzle, start }, signal);
    if (!solved || tries === MOST_SHUFFLES) return { ...(await opened({ puzzle, start }, signal)), warnings };
  }
}

/**
 * Opens a name of the catalog or the text of a file. A puzzle without a start gets a random one.
 * @param {Store} store
 * @param {string} text
 * @returns {Promise<string | undefined>} its warnings
 */
export async function openPuzzle(store, text) {
  /** @param {AbortSignal} signal */
  const make = async (signal) => {
    const puzzle = await opened({ puzzle: text }, signal);
    return { puzzle: puzzle.hasStart ? puzzle : await shuffled(puzzle, signal) };
  };
  const puzzle = await store.replace(make, { isNew: true });
  if (puzzle) store.show(store.view === "solve" ? "solve" : "play");
  return warningsOf(puzzle);
}

/**
 * Puts another start in the place of the puzzle's own, which the state keeps so that it can be restored.
 * @param {Store} store
 * @param {(old: Puzzle, signal: AbortSignal) => Promise<{puzzle: Puzzle} & Partial<State>>} make
 */
async function replaceStart(store, make) {
  const puzzle = await store.replace(async (signal) => {
    const old = await store.puzzle();
    const ownStart = store.state.ownStart ?? (old.hasStart ? old.start : undefined);
    const made = await make(old, signal);
    return { ...made, ownStart: made.puzzle.start === ownStart ? undefined : ownStart };
  });
  return warningsOf(puzzle);
}

/** @type {(store: Store) => Promise<string | undefined>} */
export const shuffle = (store) =>
  replaceStart(store, async (old, signal) => ({ puzzle: await shuffled({ ...old, warnings: [] }, signal) }));

/**
 * Shuffles to a start whose shortest solution has `distance` moves, which is a number or a range.
 * @type {(store: Store, distance: string) => Promise<string | undefined>}
 */
export async function shuffleTo(store, distance) {
  /** @type {number | undefined} */
  let moves;
  await replaceStart(store, async ({ file: puzzle }, signal) => {
    /** @type {{position: string, distance: number}} */
    const level = await ask("/api/scramble", { puzzle, distance }, signal);
    moves = level.distance;
    return { puzzle: await opened({ puzzle, start: level.position }, signal) };
  });
  return moves === undefined ? undefined : `This start takes ${moves} ${moves === 1 ? "move" : "moves"}.`;
}

/**
 * `fields` has a `start` or a `scramble`.
 * @type {(store: Store, fields: Fields) => Promise<string | undefined>}
 */
export const setStart = (store, fields) =>
  replaceStart(store, async (old, signal) => ({ puzzle: await opened({ puzzle: old.file, ...fields }, signal) }));

/**
 * Takes start number `entry`, from 0, of a file of starts: the given one, or else the one that is open.
 * @type {(store: Store, entry: number, given?: string) => Promise<string | undefined>}
 */
export const takeStart = (store, entry, given) =>
  replaceStart(store, async (old, signal) => {
    // A start may bring a goal of its own, so each is read for the puzzle as it was when the file was opened.
    const { starts } = store.state;
    const { puzzle: base, batch } = given === undefined && starts ? starts : { puzzle: old.file, batch: given ?? "" };
    const puzzle = await opened({ puzzle: base, batch, entry }, signal);
    return { puzzle, starts: { puzzle: base, batch, entry, count: puzzle.starts } };
  });

/**
 * `fields` has a `metric` or `words`. The start stays.
 * @type {(store: Store, fields: Fields) => Promise<string | undefined>}
 */
export async function changeRules(store, fields) {
  const puzzle = await store.replace(async (signal) => {
    const { file } = await store.puzzle();
    const { ownStart, starts } = store.state;
    const base = starts && (await opened({ puzzle: starts.puzzle, ...fields }, signal)).file;
    const puzzle = await opened({ puzzle: file, ...fields }, signal);
    return { puzzle, ownStart, starts: starts && base ? { ...starts, puzzle: base } : undefined };
  });
  return warningsOf(puzzle);
}
