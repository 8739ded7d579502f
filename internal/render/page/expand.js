// Works out which rows of a file are shown: its hunks, what was expanded, and the gaps that are left.

import { isLine, namesOf } from "./data.js";

/** @import {Hunk, Line, Remark, Row} from "./types.js" */
/**
 * Rows that are left out, as a range of the whole file's. The range is empty where they cannot be shown.
 * @typedef {{from: number, to: number, changed: number, heading: string, remark?: Remark}} Gap
 */

const AROUND = 3;

/**
 * Every row of a file: its byte diff, with the unchanged lines between the hunks.
 * @type {(hunks: Hunk[], context: string) => Row[]}
 */
export function wholeRows(hunks, context) {
  const lines = context.split("\n").slice(0, -1);
  /** @type {Row[]} */
  const rows = [];
  let [old, current, taken] = [1, 1, 0];
  /** @type {(end: number) => void} */
  const takeUntil = (end) => {
    while (current < end && taken < lines.length) rows.push([" ", old++, current++, 0, lines[taken++]]);
  };
  for (const hunk of hunks) {
    takeUntil(hunk.from[1]);
    for (const row of hunk.rows) rows.push(row);
    [old, current] = hunk.to;
  }
  takeUntil(Infinity);
  return rows;
}

/**
 * The ranges that show some named lines, with a little context.
 * @type {(whole: Row[], names: Set<string>) => number[][]}
 */
export function rangesAround(whole, names) {
  if (!names.size) return [];
  return whole.flatMap((row, i) => (isLine(row) && namesOf(row).some((name) => names.has(name)) ? [[Math.max(i - AROUND, 0), i + AROUND + 1]] : []));
}

/**
 * @param {Hunk[]} hunks
 * @param {Row[]} whole is empty if nothing can be expanded
 * @param {number[][]} revealed
 * @returns {(Row | Gap)[]}
 */
export function visibleRows(hunks, whole, revealed) {
  const isRevealed = new Uint8Array(whole.length);
  for (const [from, to] of revealed) isRevealed.fill(1, Math.max(from, 0), to);
  /** @type {(Row | Gap)[]} */
  const shown = [];

  /** @type {(from: number, test: (line: Line) => boolean) => number} */
  function seek(from, test) {
    for (let at = from; at < whole.length; at++) {
      const row = whole[at];
      if (isLine(row) && test(row)) return at;
    }
    return whole.length;
  }

  /** @type {(from: number, numbers: number[]) => number} */
  const seekNumbers = (from, [old, current]) => seek(from, (line) => line[1] >= old || line[2] >= current);

  /** @type {(from: number, to: number, heading: string, remark?: Remark) => void} */
  function leaveOut(from, to, heading, remark) {
    for (let at = from; at < to; ) {
      if (isRevealed[at]) {
        shown.push(whole[at++]);
        continue;
      }
      const start = at;
      let changed = 0;
      for (; at < to && !isRevealed[at]; at++) {
        const row = whole[at];
        if (isLine(row) && row[0] !== " ") changed++;
      }
      // A button would take as much room.
      if (at - start <= AROUND && !changed) shown.push(...whole.slice(start, at));
      else shown.push({ from: start, to: at, changed, heading: at === to ? heading : "", remark: at - start === to - from ? remark : undefined });
    }
  }

  let end = 0;
  for (const hunk of hunks) {
    const start = seekNumbers(end, hunk.from);
    if (whole.length) leaveOut(end, start, hunk.heading);
    else if (hunk.from[1] > 1 || hunk.heading) shown.push({ from: 0, to: 0, changed: 0, heading: hunk.heading });
    let runEnd = start;
    for (const row of hunk.rows) {
      if (isLine(row) || !row.run) {
        shown.push(row);
        continue;
      }
      const { mark, start: first, lines } = row.run;
      const side = mark === "-" ? 1 : 2;
      const from = seek(runEnd, (line) => line[side] >= first);
      runEnd = seek(from, (line) => line[0] !== mark || line[side] >= first + lines);
      if (from < runEnd) leaveOut(from, runEnd, "", row);
      else shown.push(row);
    }
    end = seekNumbers(start, hunk.to);
  }
  leaveOut(end, whole.length, "");
  return shown;
}
