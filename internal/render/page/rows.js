// Draws the rows of a diff.

import { files, isLine, nameOf, textOf } from "./data.js";
import { button, counted, disclosure, figure, link, make } from "./dom.js";
import { chunked } from "./chunks.js";
import { fileHref, spotHref } from "./route.js";
import { syntaxSpans } from "./syntax.js";

/** @import {Changed, Line, Remark, Row, Spot} from "./types.js" */
/** @import {Gap} from "./expand.js" */
/** @typedef {{sides: (Line | null)[]}} Pair one line in the unified view, and the old and the new one side by side */

const EXPAND_STEP = 20;
const FEW_SPOTS = 6;

/**
 * Finds a search's text whatever its case.
 * @type {(query: string, flags?: string) => RegExp}
 */
export const patternOf = (query, flags = "") => new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i" + flags);

/**
 * Gives a line its colours, and marks its changed words and what the search found.
 * @type {(path: string, line: Line, query: string) => HTMLElement}
 */
export function codeCell(path, line, query) {
  const [mark, , , , ...texts] = line;
  const cell = make("div", "code" + (mark === "+" ? " add" : mark === "-" ? " del" : ""));
  const text = textOf(line);
  cell.style.setProperty("--indent", `${text.search(/[^ ]|$/)}ch`);
  const hits = query ? [...text.matchAll(patternOf(query, "g"))].slice(0, 100) : [];
  const spans = [...hits.map((hit) => ({ from: hit.index, to: hit.index + hit[0].length, kind: "hit" })), ...syntaxSpans(path, text)];
  const edges = spans.flatMap((span) => [span.from, span.to]).sort((a, b) => a - b);
  let at = 0;
  texts.forEach((part, i) => {
    const parent = i % 2 ? cell.appendChild(make("mark", "")) : cell;
    const end = at + part.length;
    for (const to of [...edges.filter((edge) => edge > at && edge < end), end]) {
      const span = spans.find((one) => one.from <= at && at < one.to);
      if (to > at) parent.append(span ? make("span", span.kind, text.slice(at, to)) : text.slice(at, to));
      at = to;
    }
  });
  return cell;
}

/**
 * Side by side, each deleted line stands beside an added one of its block.
 * @type {(rows: (Row | Gap)[], split: boolean) => (Pair | Remark | Gap)[]}
 */
export function pairUp(rows, split) {
  /** @type {(Pair | Remark | Gap)[]} */
  const items = [];
  /** @type {Pair[]} */
  let waiting = [];
  let paired = 0;
  for (const row of rows) {
    if (!isLine(row)) {
      items.push(row);
      if ("heading" in row && !row.remark) paired = waiting.length;
    } else if (!split) {
      items.push({ sides: [row] });
    } else if (row[0] === "-") {
      if (paired) [waiting, paired] = [[], 0];
      waiting.push({ sides: [row, null] });
      items.push(waiting[waiting.length - 1]);
    } else if (row[0] === "+" && paired < waiting.length) {
      waiting[paired++].sides[1] = row;
    } else {
      items.push({ sides: row[0] === "+" ? [null, row] : [row, row] });
      paired = waiting.length;
    }
  }
  return items;
}

/** @type {(file: Changed, at: string) => HTMLElement} */
const numberCell = (file, at) => (at ? Object.assign(link(fileHref(file, at), "number", at.slice(1)), { tabIndex: -1 }) : make("span", "number"));

/** @type {(file: Changed, pair: Pair, query: string) => HTMLElement} */
export function lineRow(file, { sides }, query) {
  /** @type {(line: Line | null, side: number) => HTMLElement} */
  function number(line, side) {
    if (!line?.[side + 1]) return numberCell(file, "");
    // A reprinted line has one position: the new one, unless it is deleted.
    if (line[3]) return numberCell(file, side === 0 && line[2] ? "" : nameOf(line));
    return numberCell(file, "LR"[side] + line[side + 1]);
  }
  /** @type {(line: Line | null) => HTMLElement} */
  const code = (line) => (line ? codeCell(file.path, line, query) : make("div", "blank"));
  const [first, second] = sides;
  if (sides.length === 2) return make("div", "row", number(first, 0), code(first), number(second, 1), code(second));
  if (first?.[3]) return make("div", "row reprinted", numberCell(file, nameOf(first)), code(first));
  return make("div", "row", number(first, 0), number(first, 1), code(first));
}

/** @type {(file: Changed, remark: Remark) => HTMLElement} */
export function remarkRow(file, { text, spots, run }) {
  /** @type {(spot: Spot) => HTMLElement} */
  function spotLink(spot) {
    const lead = spot.file === file.id ? "line " : files[spot.file].path + ":";
    return link(spotHref(spot), "", lead + spot.at.slice(1) + (spot.at[0] === "L" ? " (old)" : ""));
  }
  if (run) return make("div", "remark", link(spotHref(run.twin), "", text));
  if (!spots) return make("div", "remark", text);
  if (spots.length <= FEW_SPOTS) return make("div", "remark also", text, ...spots.flatMap((spot, i) => [i ? ", " : "", spotLink(spot)]));
  const summary = `${text}${counted(spots.length, "place")} in ${counted(new Set(spots.map((spot) => spot.file)).size, "file")}`;
  return make("div", "remark also", disclosure(make("summary", "", summary), false, () => [chunked(spots, (spot) => make("div", "", spotLink(spot)))]));
}

/** @type {(gap: Gap, total: number, reveal: (from: number, to: number) => void) => HTMLElement} */
export function gapRow({ from, to, changed, heading, remark }, total, reveal) {
  const row = make("div", "gap");
  row.dataset.from = String(from);
  if (to - from > EXPAND_STEP && !remark) {
    if (from > 0) row.append(Object.assign(button("down", `↓ ${EXPAND_STEP}`, () => reveal(from, from + EXPAND_STEP)), { title: "Show the next lines" }));
    if (to < total) row.append(Object.assign(button("up", `↑ ${EXPAND_STEP}`, () => reveal(to - EXPAND_STEP, to)), { title: "Show the lines before" }));
  }
  if (to > from) row.append(button("whole", `Show ${counted(to - from, "line")}`, () => reveal(from, to)));
  if (remark?.run) row.append(link(spotHref(remark.run.twin), "", remark.text));
  else if (changed) row.append(make("span", "note", `${figure(changed)} changed and folded`));
  row.append(make("span", "heading", heading || (to > from ? "" : "⋯")));
  return row;
}
