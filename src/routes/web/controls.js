// The controls round the views: files, the link, undo and redo, and the puzzle's start and metric.

import { element, thousands } from "../../report/web/dom.js";
import { changeRules, openPuzzle, setStart, shuffle, shuffleTo, takeStart } from "./changes.js";
import { fileOf, newDrawing } from "./drawing.js";
import { attempt } from "./notice.js";
import { Refusal } from "./requests.js";

/** @import { Store } from "./store.js" */

/** The browser has so many milliseconds to take a saved file. */
const DOWNLOAD_PATIENCE = 60_000;
/** A field for text has an undo of its own, whose results are committed as typing is. A dialog hides the puzzle. */
const UNDO_KEEPERS = 'input:not([type="checkbox"], [type="range"]), textarea, dialog';

/** @type {<Kind extends HTMLElement>(id: string, kind: new () => Kind) => Kind} */
export function find(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`The page has no ${id}.`);
  return found;
}

/** @type {(id: string) => HTMLElement} */
export const part = (id) => find(id, HTMLElement);

/** @type {(id: string, work: () => Promise<string | undefined>) => void} */
function onClick(id, work) {
  part(id).onclick = () => attempt(part(id), work);
}

/**
 * The browser reads UTF-8, or UTF-16 with its mark.
 * @type {(file: File) => Promise<string>}
 */
const textOf = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(`${reader.result}`);
    reader.onerror = () => reject(new Error("The file cannot be read."));
    reader.readAsText(file);
  });

/**
 * The answer stands beside `told`.
 * @type {(id: string, told: string, take: (text: string) => Promise<string | undefined>) => void}
 */
function onFile(id, told, take) {
  const input = element("input", { type: "file", hidden: true, id: `${id}-file` });
  input.onchange = async () => {
    const file = input.files?.[0];
    part("starts").hidePopover();
    if (file) await attempt(part(told), async () => take(await textOf(file)));
    input.value = "";
  };
  part(id).after(input);
  part(id).onclick = () => input.click();
}

/** @type {(store: Store) => Promise<string>} */
async function save(store) {
  const puzzle = await store.puzzle();
  // What was typed keeps its remarks and its layout.
  const file = new Blob([puzzle.isFile ? store.state.text : puzzle.file], { type: "application/toml" });
  const href = URL.createObjectURL(file);
  const download = `${puzzle.name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-")}.toml`;
  element("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_PATIENCE);
  return `Saved as ${download}.`;
}

/**
 * Some browsers allow copying only at once after a click, so that comes first.
 * @type {(store: Store) => Promise<string>}
 */
async function copyLink(store) {
  const copied = await navigator.clipboard.writeText(store.link).then(
    () => "The link is copied.",
    () => "Copy the link from the address bar.",
  );
  return store.puzzle().then(
    () => `${copied} It holds the whole puzzle.`,
    () => `${copied} ${store.problem}`,
  );
}

/**
 * A file that is refused is shown under Text, to be mended.
 * @type {(store: Store, text: string) => Promise<string | undefined>}
 */
const openFile = (store, text) =>
  openPuzzle(store, text).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
    store.commit({ text, moves: [] }, { isNew: true });
    store.show("text");
    throw new Error(`${error.message} Undo brings back the last puzzle. A file of starts is opened under “Start…”.`);
  });

/** @type {(store: Store) => void} */
function connectFiles(store) {
  part("new").onclick = () => {
    const drawing = newDrawing();
    store.commit({ text: fileOf(drawing), moves: [], drawing }, { isNew: true });
    store.show("draw");
  };
  onFile("open", "open", (text) => openFile(store, text));
  onClick("save", () => save(store));
  onClick("link", () => copyLink(store));
}

/** @type {(store: Store) => void} */
function connectHistory(store) {
  const buttons = /** @type {const} */ ([
    ["undo", -1],
    ["redo", 1],
  ]);
  for (const [id, by] of buttons) {
    part(id).onclick = () => store.go(by);
    store.subscribe(() => Object.assign(part(id), { ariaDisabled: `${!store.canGo(by)}` }));
  }
  document.addEventListener("keydown", (event) => {
    const key = event.ctrlKey || event.metaKey ? event.key.toLowerCase() : "";
    const isKept = event.target instanceof Element && event.target.closest(UNDO_KEEPERS);
    if ((key !== "z" && key !== "y") || isKept) return;
    event.preventDefault();
    store.go(key === "y" || event.shiftKey ? 1 : -1);
  });
}

/** @type {(store: Store) => void} */
function connectSetup(store) {
  const metric = find("metric", HTMLSelectElement);
  const entry = find("entry", HTMLInputElement);
  /**
   * The puzzle that the fields were last filled from.
   * @type {unknown}
   */
  let shown;
  const show = () => {
    const { ownStart, starts } = store.state;
    const puzzle = store.reading?.puzzle;
    part("restore").hidden = ownStart === undefined;
    part("entries").hidden = !starts || starts.count < 2;
    if (starts) {
      entry.max = `${starts.count}`;
      entry.value = `${starts.entry + 1}`;
      part("entry-count").textContent = thousands(starts.count);
    }
    if (puzzle !== shown) {
      metric.replaceChildren(...(puzzle?.metrics ?? []).map((name) => new Option(name)));
      find("start", HTMLInputElement).value = puzzle?.start ?? "";
    }
    metric.hidden = !puzzle;
    shown = puzzle;
    metric.value = puzzle?.metric ?? "";
  };
  store.subscribe(show);
  // Whatever comes of a change, the controls then show the state again.
  metric.onchange = () => attempt(metric, () => changeRules(store, { metric: metric.value })).then(show);
  entry.onchange = () =>
    attempt(entry, async () => {
      if (!entry.checkValidity()) throw new Error(`Write a whole number from 1 to ${thousands(Number(entry.max))}.`);
      return takeStart(store, entry.valueAsNumber - 1);
    }).then(show);
  const distance = find("distance", HTMLInputElement);
  onClick("shuffle", () => (distance.value.trim() ? shuffleTo(store, distance.value) : shuffle(store)));
  distance.onkeydown = ({ key }) => {
    if (key === "Enter") part("shuffle").click();
  };
  onClick("restore", () => setStart(store, { start: store.state.ownStart }));
  for (const name of ["start", "scramble"]) {
    part(`${name}-form`).onsubmit = (event) => {
      event.preventDefault();
      void attempt(part(name), async () => {
        await setStart(store, { [name]: find(name, HTMLInputElement).value });
        part("starts").hidePopover();
        return undefined;
      });
    };
  }
  onFile("open-words", "show-starts", (words) => changeRules(store, { words }));
  onFile("open-starts", "show-starts", (text) =>
    text.trimStart().startsWith("{") ? setStart(store, { start: text }) : takeStart(store, 0, text),
  );
}

/** @type {(store: Store) => void} */
export function connectControls(store) {
  connectFiles(store);
  connectHistory(store);
  connectSetup(store);
}
