// Answers a control beside that control, so that the answer is on the screen wherever the page is scrolled to.

import { element } from "../../report/web/dom.js";
import { messageOf } from "./requests.js";

const NOTICE_GAP = 6;
/** Work that takes more milliseconds than this says that it is under way. */
const NOTICE_PATIENCE = 400;

// A popover lies above dialogs too, and moves nothing else on the page.
const notice = element("p", { id: "notice", role: "alert", popover: "manual" });
document.body.append(notice);

export function hush() {
  if (notice.matches(":popover-open")) notice.hidePopover();
  notice.textContent = "";
}

/** @type {(control: Element, words: string, isTrouble?: boolean) => void} */
export function tell(control, words, isTrouble = false) {
  hush();
  notice.className = isTrouble ? "trouble" : "";
  notice.showPopover();
  notice.textContent = words;
  const beside = control.getBoundingClientRect();
  const own = notice.getBoundingClientRect();
  const { clientWidth, clientHeight } = document.documentElement;
  const below = beside.bottom + NOTICE_GAP;
  const top = below + own.height <= clientHeight ? below : beside.top - NOTICE_GAP - own.height;
  /** @type {(wanted: number, most: number) => string} */
  const within = (wanted, most) => `${Math.max(NOTICE_GAP, Math.min(wanted, most - NOTICE_GAP))}px`;
  notice.style.top = within(top, clientHeight - own.height);
  notice.style.left = within(beside.left, clientWidth - own.width);
}

/**
 * Does a control's work, and tells beside it what the work returns, or why it failed.
 * @type {(control: Element, work: () => Promise<string | undefined>) => Promise<void>}
 */
export async function attempt(control, work) {
  const patience = setTimeout(() => tell(control, "Working on it."), NOTICE_PATIENCE);
  try {
    const words = await work();
    if (words) tell(control, words);
    else hush();
  } catch (error) {
    tell(control, messageOf(error), true);
  }
  clearTimeout(patience);
}

for (const kind of ["pointerdown", "keydown", "wheel"]) addEventListener(kind, hush, { capture: true, passive: true });
