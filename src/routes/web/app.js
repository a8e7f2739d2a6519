// The page. It shows the store's one puzzle in the view that is chosen.

import { box, button, element, freeKeysAfterPointing } from "../../report/web/dom.js";
import { shuffle } from "./changes.js";
import { connectControls, find, part } from "./controls.js";
import { Editor } from "./editor.js";
import { Gallery } from "./gallery.js";
import { Game } from "./game.js";
import { attempt } from "./notice.js";
import { Painter } from "./painter.js";
import { Solving } from "./solving.js";
import { Store, VIEWS } from "./store.js";

const appStore = new Store();
const appEditor = new Editor(appStore);
const appPainter = new Painter(appStore, () => {
  appStore.show("solve");
  void puzzleViews?.solving.solveSoon();
});
const sourceField = find("source", HTMLTextAreaElement);

/**
 * The views that are built for one reading of the text.
 * @type {{game: Game, solving: Solving} | undefined}
 */
let puzzleViews;

/** @type {(words: string, ...controls: HTMLElement[]) => HTMLElement} */
const placeholder = (words, ...controls) =>
  box("card stack", element("p", { className: "summary", role: "status" }, words), box("row", ...controls));

/**
 * What stands in Play and Solve while there is no puzzle.
 * @returns {HTMLElement}
 */
function absence() {
  const { problem, drawing, reading } = appStore;
  if (!problem) return placeholder("Reading the puzzle.");
  if (reading?.isUnread)
    return placeholder(
      problem,
      button("Try again", () => appStore.show(appStore.view)),
    );
  const unpainted = drawing ? ["Go on drawing", "draw"] : ["Edit the text", "text"];
  const [name, view] = appStore.painting ? ["Go on painting", "paint"] : unpainted;
  return placeholder(
    problem,
    button(name, () => appStore.show(view), "primary"),
  );
}

function showPuzzleViews() {
  const puzzle = appStore.reading?.puzzle;
  if (puzzle !== puzzleViews?.game.puzzle || !puzzle) {
    puzzleViews?.game.close();
    puzzleViews?.solving.close();
    puzzleViews = puzzle && { game: new Game(appStore, puzzle), solving: new Solving(appStore, puzzle) };
    part("play").replaceChildren(puzzleViews?.game.element ?? absence());
    part("solve").replaceChildren(puzzleViews?.solving.element ?? absence());
  }
  if (appStore.view === "play") puzzleViews?.game.show();
  puzzleViews?.solving.show();
}

/** What stands in Draw while there is no drawing. */
function noDrawing() {
  if (appStore.drawing === undefined) return placeholder("Reading the puzzle.");
  const why = appStore.problem ?? "A graph, or a board of more than 30 cells across, is edited under Text.";
  const edit = button("Edit the text", () => appStore.show("text"), "primary");
  return placeholder(`${why} “New” begins a drawing.`, edit);
}

function showDrawing() {
  const { drawing } = appStore;
  const shown = drawing ? appEditor.element : noDrawing();
  if (shown !== part("drawing").firstChild) part("drawing").replaceChildren(shown);
  if (drawing) appEditor.show();
}

/** While the solver reads a new text, the net that is being painted stays. */
function showPainting() {
  const { reading, canvas, problem } = appStore;
  const hasNet = reading && !reading.isUnread ? canvas : appPainter.isPainting;
  const why = problem ?? (reading ? "This puzzle has no stickers to paint." : "Reading the puzzle.");
  const shown = hasNet ? appPainter.element : placeholder(why);
  if (shown !== part("paint").firstChild) part("paint").replaceChildren(shown);
  if (hasNet) appPainter.show();
}

/** Says under Draw and Text whether there is a puzzle. While the solver reads, the last word stands, dimmed. */
function showVerdict() {
  const { reading, problem } = appStore;
  const verdict = part("verdict");
  verdict.ariaBusy = `${!reading}`;
  if (!reading) return;
  const { puzzle } = reading;
  const goal = puzzle && !puzzle.setting.goalPicture ? ` ${puzzle.setting.goal}.` : "";
  const warnings = puzzle?.warnings.map((warning) => ` Warning: ${warning}.`).join("") ?? "";
  verdict.textContent =
    problem ?? `This is a puzzle${puzzle?.hasStart ? "" : ", with no start yet"}.${goal}${warnings}`;
  verdict.classList.toggle("trouble", !puzzle);
}

function showState() {
  const { view, state, reading, drawing } = appStore;
  for (const name of VIEWS) {
    part(name).hidden = name !== view;
    part(`to-${name}`).ariaPressed = `${name === view}`;
  }
  const isEditing = view === "draw" || view === "text";
  part("setup").hidden = isEditing || view === "paint";
  if (reading) part("to-paint").hidden = !appStore.canvas && view !== "paint";
  part("verdict").hidden = !isEditing;
  if (reading) {
    const name = reading.puzzle?.name ?? (drawing?.name.trim() || "Not yet a puzzle");
    document.title = `${name} · Fewest`;
    part("name").textContent = name;
  }
  if (sourceField.value !== state.text) sourceField.value = state.text;
  showPuzzleViews();
  if (view === "draw") showDrawing();
  if (view === "paint") showPainting();
  else appPainter.close();
  showVerdict();
}

/** A puzzle that has no start gets a random one when it is to be played or solved. */
async function ensureStart() {
  const puzzle = await appStore.puzzle().catch(() => undefined);
  const needsStart = puzzle && !puzzle.hasStart && (appStore.view === "play" || appStore.view === "solve");
  if (needsStart) await attempt(part("shuffle"), () => shuffle(appStore));
}

for (const view of VIEWS) {
  part(`to-${view}`).onclick = () => {
    appStore.show(view);
    void ensureStart();
  };
}

let typingVisit = {};
sourceField.onfocus = () => {
  typingVisit = {};
};
sourceField.oninput = () => appStore.commit({ text: sourceField.value, moves: [] }, { gesture: typingVisit });

document.addEventListener("keydown", (event) => {
  puzzleViews?.game.press(event);
  puzzleViews?.solving.press(event);
});
document.body.append(new Gallery(appStore, part("catalog")).element);
freeKeysAfterPointing();
connectControls(appStore);
appStore.subscribe(showState);
await appStore.begin();
addEventListener("hashchange", ensureStart);
await ensureStart();
