import { freeKeysAfterPointing } from "./dom.js";
import { Player } from "./player.js";

const holder = /** @type {HTMLElement} */ (document.getElementById("film"));
const player = new Player(JSON.parse(holder.dataset.film ?? ""));
holder.replaceWith(player.element);
document.addEventListener("keydown", (event) => player.press(event));
freeKeysAfterPointing();
