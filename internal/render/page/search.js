// Searches the changed lines of all files, folded ones too.

import { chunked, chunkedScreen } from "./chunks.js";
import { contentOf, files, isBatch, isLine, nameOf, textOf, unpackHunks } from "./data.js";
import { counted, figure, link, make } from "./dom.js";
import { fileHref } from "./route.js";
import { codeCell, patternOf } from "./rows.js";

/** @import {Changed, Screen} from "./types.js" */
/** @typedef {{file: number, at: string, text: string}} Match */

const AT_ONCE = 64;
const EXCERPT = 120;

/** @type {{lines?: Promise<Match[]>, query?: string, matches?: Promise<Match[]>}} */
const searched = {};

/** @type {(file: Changed) => Promise<Match[]>} */
async function changedLines(file) {
  const content = contentOf(file);
  const hunks = await unpackHunks(content.derived && content.hunks.length ? content.hunks : (content.bytes ?? content.hunks));
  const lines = hunks.flatMap((hunk) => hunk.rows).filter(isLine);
  return lines.filter((line) => line[0] !== " ").map((line) => ({ file: file.id, at: nameOf(line), text: textOf(line) }));
}

/** @returns {Promise<Match[]>} */
async function allChangedLines() {
  const ordered = files.toSorted((a, b) => Number(a.fold !== "") - Number(b.fold !== ""));
  const lists = [];
  for (let from = 0; from < ordered.length; from += AT_ONCE) {
    lists.push(...(await Promise.all(ordered.slice(from, from + AT_ONCE).map(changedLines))));
  }
  return lists.flat();
}

/** @type {(query: string) => Promise<Match[]>} */
export function matchesOf(query) {
  if (searched.query !== query || !searched.matches) {
    const pattern = patternOf(query);
    searched.lines ??= allChangedLines();
    searched.query = query;
    searched.matches = searched.lines.then((lines) => lines.filter((line) => pattern.test(line.text)));
  }
  return searched.matches;
}

/** @type {(match: Match, query: string) => HTMLElement} */
function matchRow({ file, at, text }, query) {
  const found = text.search(patternOf(query));
  const [from, to] = [Math.max(found - EXCERPT, 0), found + query.length + EXCERPT];
  const excerpt = (from ? "…" : "") + text.slice(from, to).trimStart() + (to < text.length ? "…" : "");
  const code = codeCell(files[file].path, [at[0] === "L" ? "-" : "+", 0, 0, 0, excerpt], query);
  return link(fileHref(files[file], at), "row match", make("span", "number", at.slice(1)), code);
}

/** @type {(query: string) => Promise<Screen>} */
export async function searchScreen(query) {
  const matches = await matchesOf(query);
  const byFile = Map.groupBy(matches, (match) => match.file);
  /** @type {(file: Changed) => HTMLElement} */
  const head = (file) => make("div", "found", make("strong", "", (isBatch ? file.pkg.name + " · " : "") + file.label),
    make("span", "soft tag", figure(byFile.get(file.id)?.length ?? 0) + (file.fold && `; folded (${file.fold})`)));
  /** @type {(match: Match, i: number) => HTMLElement} */
  const item = (match, i) => make("div", "", matches[i - 1]?.file === match.file ? "" : head(files[match.file]), matchRow(match, query));
  const title = matches.length ? `“${query}” is on ${counted(matches.length, "changed line")} in ${counted(byFile.size, "file")}` : `No changed line has “${query}”`;
  return chunkedScreen([make("section", "", make("h2", "", title)), chunked(matches, item, { key: "matches" })]);
}
