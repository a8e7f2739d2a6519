/**
 * Text among the children stays text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @type {(className: string, ...children: (Node | string)[]) => HTMLDivElement} */
export const box = (className, ...children) => element("div", { className }, ...children);

/** @type {(label: string, onclick: () => void, className?: string) => HTMLButtonElement} */
export const button = (label, onclick, className = "") =>
  element("button", { type: "button", onclick, className }, label);

/** @type {(label: string, control: HTMLElement) => HTMLLabelElement} */
export const labelled = (label, control) => element("label", {}, `${label} `, control);

/** @type {(number: number) => string} */
export const thousands = (number) => number.toLocaleString("en");

/** @type {(number: number, noun: string) => string} */
export const counted = (number, noun) => `${thousands(number)} ${noun}${number === 1 ? "" : "s"}`;

/**
 * Whether a key is free for a part of the page to act on.
 * @type {(event: KeyboardEvent, part: HTMLElement) => boolean}
 */
export const isKeyFor = (event, part) =>
  part.offsetParent !== null &&
  !(event.altKey || event.ctrlKey || event.metaKey || event.defaultPrevented) &&
  !(event.target instanceof Element && event.target.closest("input, select, textarea"));
