// The addresses within the page: #/PATH:R12 for a line, #package=KEY and #search=TEXT.

import { files, index } from "./data.js";

/** @import {Changed, Package, Spot} from "./types.js" */
/** @typedef {{file?: Changed, at?: string, pkg?: Package, query?: string, missing?: string}} Route */

/** @type {(text: string) => string} */
const encode = (text) => encodeURIComponent(text.toWellFormed()).replaceAll("%2F", "/").replaceAll("%40", "@");

/** @type {(text: string) => string} */
function decode(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** @type {(file: Changed, at?: string) => string} */
export const fileHref = (file, at) => `#/${encode(file.key)}${at ? ":" + at : ""}`;

/** @type {(spot: Spot) => string} */
export const spotHref = (spot) => fileHref(files[spot.file], spot.at);

/** @type {(pkg: Package) => string} */
export const packageHref = (pkg) => "#package=" + encode(pkg.key);

/** @type {(query: string) => string} */
export const searchHref = (query) => "#search=" + encode(query);

/** @returns {Route} */
export function currentRoute() {
  const [, kind, value] = /^#(\/|package=|search=)(.+)/.exec(location.hash) ?? [];
  if (!kind) return {};
  if (kind === "search=") return { query: decode(value) };
  if (kind === "package=") {
    const pkg = index.packages.find((one) => one.key === decode(value));
    return pkg ? { pkg } : { missing: decode(value) };
  }
  const [, path, side, line] = /^(.+?)(?::([LR]?)(\d+(?::\d+)?))?$/.exec(value) ?? [];
  const key = decode(path);
  const file = files.find((one) => one.key === key);
  return file ? { file, at: line ? (side || "R") + line : "" } : { missing: key };
}
