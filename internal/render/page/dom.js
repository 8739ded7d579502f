// Builds elements. Text only ever becomes a text node.

/** @typedef {Node | string} Child */

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(id: string) => HTMLInputElement} */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @type {(tag: string, className: string, ...children: Child[]) => HTMLElement} */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** @type {(href: string, className: string, ...children: Child[]) => HTMLElement} */
export const link = (href, className, ...children) => Object.assign(make("a", className, ...children), { href });

/** @type {(className: string, label: string, onclick: () => void) => HTMLElement} */
export const button = (className, label, onclick) => Object.assign(make("button", className, label), { onclick });

/** @type {(n: number) => string} */
export const figure = (n) => n.toLocaleString("en");

/** @type {(n: number, noun: string) => string} */
export const counted = (n, noun) => `${figure(n)} ${noun}${n === 1 ? "" : "s"}`;

/** @type {(list: {added: number, deleted: number}[]) => HTMLElement} */
export function stats(list) {
  const added = list.reduce((sum, file) => sum + file.added, 0);
  const deleted = list.reduce((sum, file) => sum + file.deleted, 0);
  return make("span", "stats", added ? make("span", "plus", "+" + figure(added)) : "", deleted ? make("span", "minus", " -" + figure(deleted)) : "");
}

/**
 * A disclosure whose content is built when it first opens.
 * @param {HTMLElement} summary
 * @param {boolean} open
 * @param {() => Child[]} build
 * @returns {HTMLDetailsElement & {show: () => void}}
 */
export function disclosure(summary, open, build) {
  const details = /** @type {HTMLDetailsElement} */ (make("details", "", summary));
  let isBuilt = false;
  const show = () => {
    if (!isBuilt) details.append(...build());
    isBuilt = true;
    details.open = true;
  };
  if (open) show();
  details.addEventListener("toggle", () => details.open && show());
  return Object.assign(details, { show });
}
