// Asks for a solution, follows the search, and hands the answer to the player.

import { box, button, element } from "../../../report/web/dom.js";
import { Player } from "../../../report/web/player.js";
import { messageOf, search } from "./requests.js";

export class Solving {
  #search = new AbortController();
  #status = element("p", { className: "status", role: "status" });
  #cancelButton = button("Cancel", () => this.cancel());

  /** @param {import("./requests.js").Opened} puzzle */
  constructor(puzzle) {
    this.puzzle = puzzle;
    this.player = new Player({ setting: puzzle.setting, summary: "", isProved: false, moves: [], solutions: [] });
    this.#cancelButton.hidden = true;
    const actions = box(
      "row",
      button("Find the shortest", () => this.#solve({}), "primary"),
      button("Find all", () => this.#solve({ all: true })),
      button("Quick", () => this.#solve({ quick: true })),
      this.#cancelButton,
    );
    this.element = box("stack", actions, this.#status, this.player.element);
  }

  cancel() {
    this.#search.abort();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    this.player.press(event);
  }

  /** @param {import("./requests.js").Fields} options */
  async #solve(options) {
    this.cancel();
    this.#search = new AbortController();
    const [{ signal }, began, asker] = [this.#search, performance.now(), document.activeElement];
    let known = "";
    this.#status.textContent = "Searching.";
    try {
      const film = await search(
        { puzzle: this.puzzle.file, start: this.puzzle.start, ...options },
        signal,
        ({ progress, bounds, isOutOfReach }) => {
          known = bounds ? ` It takes ${bounds}.` : "";
          this.#cancelButton.hidden = false;
          const advice = isOutOfReach ? " A proof looks out of reach: “Quick” finds a good solution without one." : "";
          this.#status.textContent = `${Math.round((performance.now() - began) / 1000)} s. ${progress}${advice}`;
        },
      );
      const player = new Player(film);
      this.player.element.replaceWith(player.element);
      this.player = player;
      this.#status.textContent = "";
      player.element.querySelector(".summary")?.setAttribute("role", "alert");
      if (film.solutions.length && asker === document.activeElement) player.playButton.focus({ preventScroll: true });
    } catch (error) {
      if (signal !== this.#search.signal) return;
      this.#status.textContent = signal.aborted ? `Cancelled.${known}` : messageOf(error);
    }
    if (document.activeElement === this.#cancelButton && asker instanceof HTMLElement) asker.focus();
    this.#cancelButton.hidden = true;
  }
}
