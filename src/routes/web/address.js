// The address is a link to the present state: `#puzzle=…&moves=…&own=…&view=…`.

/** @import { State } from "./history.js" */

/** @type {(state: State, view: string) => string} */
export function addressOf({ text, moves, ownStart }, view) {
  const optional = { moves: moves.join(" "), own: ownStart ?? "", view: view === "play" ? "" : view };
  const given = Object.entries(optional).filter(([, value]) => value);
  return `#${new URLSearchParams([["puzzle", text], ...given])}`;
}

/** @type {(hash: string) => {state: State | undefined, view: string}} */
export function readAddress(hash) {
  const fields = new URLSearchParams(hash.slice(1));
  const text = fields.get("puzzle");
  const moves = fields.get("moves")?.match(/\S+/g) ?? [];
  const state = text === null ? undefined : { text, moves, ownStart: fields.get("own") ?? undefined };
  return { state, view: fields.get("view") ?? "play" };
}

/**
 * Browsers ignore or refuse a page that changes its address many times a second, so a gesture's changes wait so long.
 */
const ADDRESS_DELAY = 200;
let addressTimer = 0;

/**
 * A new puzzle gets an entry of its own, so that Back returns to the one before.
 * @param {string} hash
 * @param {"push" | "replace" | "soon"} how
 */
export function writeAddress(hash, how) {
  clearTimeout(addressTimer);
  if (how !== "soon" && hash !== location.hash) {
    try {
      history[how === "push" && location.hash ? "pushState" : "replaceState"](null, "", hash);
    } catch {
      // The address is too long or has changed too often. It is tried once more below, and the tab keeps the state.
    }
  }
  if (hash !== location.hash) addressTimer = setTimeout(() => history.replaceState(null, "", hash), ADDRESS_DELAY);
}
