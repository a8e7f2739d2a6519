// The served page: which puzzle is open, and in which view. The address holds the puzzle's file.

import { element, thousands } from "../../../report/web/dom.js";
import { Editor } from "./editor.js";
import { Game } from "./game.js";
import { ask, messageOf } from "./requests.js";
import { Solving } from "./solving.js";

/** @typedef {import("./requests.js").Fields} Request */

/** @type {<Kind extends HTMLElement>(id: string, kind: new () => Kind) => Kind} */
function find(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`The page has no ${id}.`);
  return found;
}

/** @type {(id: string) => HTMLElement} */
const part = (id) => find(id, HTMLElement);
const VIEWS = ["play", "solve", "draw", "text"];
const [catalog, metric] = ["catalog", "metric"].map((id) => find(id, HTMLSelectElement));
const [startField, scrambleField, entryField] = ["start", "scramble", "entry"].map((id) => find(id, HTMLInputElement));
const source = find("source", HTMLTextAreaElement);

/** @type {{puzzle: import("./requests.js").Opened, game: Game, solving: Solving, editor: Editor} | undefined} */
let current;
/** Whether the catalog is being gone through by keys, which must then keep the focus. */
let isBrowsing = false;
let loading = new AbortController();

/** @type {(words: string, isTrouble?: boolean) => void} */
function notify(words, isTrouble = false) {
  Object.assign(part("notice"), { textContent: words, className: isTrouble ? "trouble" : "" });
}

/** @type {(view: string) => void} */
function showView(view) {
  for (const name of VIEWS) [part(name).hidden, part(`to-${name}`).ariaPressed] = [name !== view, `${name === view}`];
  part("setup").hidden = view === "draw" || view === "text";
}

/**
 * The last call wins. A puzzle without a start gets a random one.
 * @param {Request} fields
 * @param {{isNew?: boolean, isLinked?: boolean, shuffles?: boolean}} how
 * @returns {Promise<boolean>} whether the puzzle is open
 */
async function load(fields, { isNew = false, isLinked = false, shuffles = false } = {}) {
  loading.abort();
  loading = new AbortController();
  const { signal } = loading;
  current?.game.cancel();
  current?.solving.cancel();
  const patience = setTimeout(() => notify("Working on it."), 400);
  try {
    /** @type {import("./requests.js").Opened} */
    let puzzle = await ask("/page/open", fields, signal);
    const { warnings } = puzzle;
    if (shuffles || !puzzle.hasStart) {
      puzzle = await ask("/page/open", { puzzle: puzzle.file, start: await randomStart(puzzle.file, signal) }, signal);
    }
    present(puzzle, isNew);
    notify(warnings.map((warning) => `Warning: ${warning}.`).join(" "));
    if (isNew && part("setup").hidden) showView("play");
    if (isNew && !(isBrowsing && document.activeElement === catalog))
      current?.game.stage.element.focus({ preventScroll: true });
    if (isNew && fields.puzzle !== catalog.value) catalog.value = "";
    const link = `#${new URLSearchParams({ puzzle: puzzle.file })}`;
    if (link !== location.hash)
      history[isNew && location.hash && !isLinked ? "pushState" : "replaceState"](null, "", link);
    return true;
  } catch (error) {
    if (!signal.aborted) notify(messageOf(error), true);
    return false;
  } finally {
    clearTimeout(patience);
  }
}

/** @param {import("./requests.js").Opened} puzzle @param {boolean} isNew */
function present(puzzle, isNew) {
  // A drawing under way outlasts a shuffle.
  const editor =
    !isNew && current?.editor.isChanged
      ? current.editor
      : new Editor(puzzle, (fields) => load(fields, { isNew: true }));
  current = { puzzle, game: new Game(puzzle), solving: new Solving(puzzle), editor };
  part("starts").hidePopover();
  [document.title, part("name").textContent, part("about").textContent] = [
    `${puzzle.name} · Fewest`,
    puzzle.name,
    puzzle.about,
  ];
  [source.value, startField.value] = [puzzle.file, puzzle.start];
  metric.replaceChildren(...puzzle.metrics.map((name) => new Option(name, name, false, name === puzzle.metric)));
  part("play").replaceChildren(current.game.element);
  part("solve").replaceChildren(current.solving.element);
  part("draw").replaceChildren(editor.element);
  if (isNew || puzzle.starts) part("entries").hidden = puzzle.starts < 2;
  if (puzzle.starts) [entryField.max, part("entry-count").textContent] = [`${puzzle.starts}`, thousands(puzzle.starts)];
}

/** What is being drawn or typed is what the user means to keep. @returns {Promise<boolean>} */
async function settle() {
  if (!part("draw").hidden && current?.editor.isChanged) return current.editor.finish();
  return (
    Boolean(part("text").hidden) ||
    source.value === current?.puzzle.file ||
    load({ puzzle: source.value }, { isNew: true })
  );
}

/** One that is not solved, if a few tries find one. @type {(puzzle: string, signal: AbortSignal) => Promise<string>} */
async function randomStart(puzzle, signal) {
  for (let tries = 1; ; tries++) {
    /** @type {{position: string}} */
    const { position } = await ask("/api/scramble", { puzzle }, signal);
    /** @type {{solved: boolean}} */
    const { solved } = await ask("/api/check", { puzzle, start: position }, signal);
    if (!solved || tries === 8) return position;
  }
}

/** @type {(fields: Request, shuffles?: boolean) => Promise<boolean>} */
const change = (fields, shuffles) => load({ puzzle: current?.puzzle.file, ...fields }, { shuffles });

/** The browser reads UTF-8, or UTF-16 with its mark. @type {(id: string, take: (text: string) => void) => void} */
function onFile(id, take) {
  const input = element("input", { type: "file", hidden: true, id: `${id}-file` });
  input.onchange = () => {
    const reader = new FileReader();
    reader.onload = () => take(`${reader.result}`);
    reader.onerror = () => notify("The file cannot be read.", true);
    if (input.files?.[0]) reader.readAsText(input.files[0]);
    input.value = "";
  };
  part(id).after(input);
  part(id).onclick = () => input.click();
}

/** @type {(id: string, submit: () => void) => void} */
function onSubmit(id, submit) {
  part(id).onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
}

/** @returns {Promise<boolean>} */
async function followLink() {
  const puzzle = new URLSearchParams(location.hash.slice(1)).get("puzzle");
  if (puzzle) source.value = puzzle;
  const isOpen = await load({ puzzle: puzzle ?? "klotski" }, { isNew: true, isLinked: true });
  if (!isOpen && !current) showView("text");
  return isOpen;
}

for (const view of VIEWS) part(`to-${view}`).onclick = () => showView(view);
catalog.onchange = () => catalog.value && load({ puzzle: catalog.value }, { isNew: true });
catalog.onkeydown = () => {
  isBrowsing = true;
};
catalog.onpointerdown = () => {
  isBrowsing = false;
};
metric.onchange = () => change({ metric: metric.value });
part("shuffle").onclick = () => change({}, true);
onSubmit("start-form", () => change({ start: startField.value }));
onSubmit("scramble-form", () => change({ scramble: scrambleField.value }));
onSubmit("text", () => load({ puzzle: source.value }, { isNew: true }));
onFile("open", async (text) => {
  if (await load({ puzzle: text }, { isNew: true })) return;
  source.value = text;
  part("notice").append(" A file of starts is opened under “Start…”.");
  showView("text");
});
onFile("open-words", (words) => change({ words }));
onFile("open-starts", (text) => {
  const puzzle = current?.puzzle.file;
  entryField.onchange = () =>
    load({ puzzle, metric: metric.value, batch: text, entry: Math.max(0, entryField.valueAsNumber - 1) || 0 });
  entryField.value = "1";
  load(text.trimStart().startsWith("{") ? { puzzle, start: text } : { puzzle, batch: text });
});
part("save").onclick = async () => {
  if (!(await settle()) || !current) return;
  const href = URL.createObjectURL(new Blob([current.puzzle.file], { type: "application/toml" }));
  element("a", {
    href,
    download: `${current.puzzle.name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-")}.toml`,
  }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
};
part("link").onclick = async () =>
  (await settle()) &&
  navigator.clipboard.writeText(location.href).then(
    () => notify("The link is copied. It holds the whole puzzle, and opens wherever fewest serve runs."),
    () => notify("Copy the link from the address bar."),
  );
addEventListener("hashchange", followLink);
document.addEventListener("keydown", (event) => {
  current?.game.press(event);
  current?.solving.press(event);
});

showView("play");
followLink();
/** @type {{name: string, about: string}[]} */
const entries = await (await fetch("/api/list")).json();
catalog.append(...entries.map(({ name, about }) => element("option", { value: name, title: about }, name)));
