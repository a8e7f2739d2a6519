// The catalog, as a gallery: each puzzle with its picture, its description and, in a family, its size.

import { box, button, element } from "../../report/web/dom.js";
import { fromMarkup } from "../../report/web/stage.js";
import { openPuzzle } from "./changes.js";
import { attempt, tell } from "./notice.js";
import { ask, messageOf } from "./requests.js";

/** @import { Puzzle } from "./requests.js" */
/** @import { Store } from "./store.js" */

/** @typedef {{name: string, about: string}} CatalogEntry */

/**
 * A field for each number or letter of a size such as `8`, `4x4` or `H9`. An `x` between two numbers stays text.
 * @type {(size: string) => (HTMLInputElement | string)[]}
 */
function sizeParts(size) {
  const parts = [...(size.match(/\d+|\D+/g) ?? [])];
  return parts.map((value, index) => {
    if (value === "x") return value;
    const ariaLabel = parts.includes("x") ? ["Width", "", "Height"][index] : /\d/.test(value) ? "Size" : "Letter";
    const kind = /\d/.test(value) ? { type: "number", min: "1" } : { className: "short", maxLength: 1 };
    return element("input", { ...kind, value, ariaLabel, required: true });
  });
}

/** @type {(entry: CatalogEntry, open: (name: string, control: Element) => void) => HTMLElement} */
function catalogCard({ name: example, about }, open) {
  const [family, size = ""] = example.split(":");
  const parts = sizeParts(size);
  const name = () =>
    size ? `${family}:${parts.map((part) => (typeof part === "string" ? part : part.value)).join("")}` : family;
  const preview = box("preview");
  const opener = element(
    "button",
    { className: "choice", ariaLabel: `Open ${family}` },
    preview,
    element("strong", {}, family),
  );
  const sizes = parts.map((part) => (part === "x" ? "×" : part));
  // A clause that names a flag is advice for the command line.
  const description = element("p", { className: "help" }, about.replace(/;[^;]*--.*/, ""));
  const card = element("form", { className: "card stack" }, opener, description);
  if (size) card.append(box("row", "Size", ...sizes));
  let drawing = new AbortController();
  const draw = async () => {
    drawing.abort();
    drawing = new AbortController();
    const { signal } = drawing;
    try {
      /** @type {Puzzle} */
      const { setting } = await ask("/page/open", { puzzle: name() }, signal);
      preview.replaceChildren(fromMarkup(setting.picture));
    } catch (error) {
      if (!signal.aborted) preview.replaceChildren(element("span", { className: "help" }, messageOf(error)));
    }
  };
  card.oninput = () => card.checkValidity() && draw();
  card.onsubmit = (event) => {
    event.preventDefault();
    open(name(), opener);
  };
  void draw();
  return card;
}

export class Gallery {
  #cards = box("gallery");

  /**
   * @param {Store} store
   * @param {HTMLElement} control the button that shows it
   */
  constructor(store, control) {
    this.store = store;
    this.control = control;
    const head = box(
      "row spread",
      element("h2", {}, "Catalog"),
      button("Close", () => this.element.close()),
    );
    this.element = element("dialog", { id: "gallery", ariaLabel: "Catalog" }, head, this.#cards);
    control.onclick = () => attempt(control, () => this.#show());
  }

  async #show() {
    if (!this.#cards.children.length) {
      /** @type {CatalogEntry[]} */
      const entries = await ask("/api/list");
      this.#cards.replaceChildren(
        ...entries.map((entry) => catalogCard(entry, (name, control) => this.#open(name, control))),
      );
    }
    this.element.showModal();
    return undefined;
  }

  /**
   * @param {string} name
   * @param {Element} control
   */
  async #open(name, control) {
    let warnings = "";
    await attempt(control, async () => {
      warnings = (await openPuzzle(this.store, name)) ?? "";
      this.element.close();
      // The dialog hands the focus back to its button, where Space would show it again.
      this.control.blur();
      return undefined;
    });
    if (warnings) tell(this.control, warnings);
  }
}
