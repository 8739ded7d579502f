// What the browser remembers between visits: the view, the theme, and the files that were viewed.

/** @import {Changed} from "./types.js" */

/** @type {Map<string, string>} */
const settings = new Map();

/** @type {(name: string) => string} */
export function setting(name) {
  try {
    if (!settings.has(name)) settings.set(name, localStorage.getItem("pkgdiff " + name) ?? "");
  } catch {
    settings.set(name, "");
  }
  return settings.get(name) ?? "";
}

/** @type {(name: string, value: string) => void} */
export function remember(name, value) {
  settings.set(name, value);
  try {
    if (value) localStorage.setItem("pkgdiff " + name, value);
    else localStorage.removeItem("pkgdiff " + name);
  } catch {
    // A sandboxed page has no storage, so the value lasts until it is closed.
  }
}

/** @type {(file: Changed) => string} */
const viewedKey = (file) => `viewed ${file.pkg.digest} ${file.path}`;

/** @type {(file: Changed) => boolean} */
export const isViewed = (file) => setting(viewedKey(file)) !== "";

/** @type {(file: Changed, viewed: boolean) => void} */
export const setViewed = (file, viewed) => remember(viewedKey(file), viewed ? "yes" : "");
