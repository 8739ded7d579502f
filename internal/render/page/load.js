// Unpacks the rows of a file.

import { contentOf, inflate, isLine, namesOf, unpackHunks } from "./data.js";
import { wholeRows } from "./expand.js";

/** @import {Changed, Content, Hunk, Row} from "./types.js" */
/** @typedef {{file: Changed, content: Content, view: Promise<Hunk[]>, bytes?: Promise<Hunk[]>, whole?: Promise<Row[]>}} Opened */

/**
 * Stepping through a long file unpacks it once.
 * @type {{last?: Opened}}
 */
const loaded = {};

/** @type {(hunks: Hunk[], at: string) => boolean} */
const hasLine = (hunks, at) => hunks.some((hunk) => hunk.rows.some((row) => isLine(row) && namesOf(row).includes(at)));

/** @type {(opened: Opened) => Promise<Hunk[]>} */
const bytesOf = (opened) => (opened.bytes ??= opened.content.bytes ? unpackHunks(opened.content.bytes) : opened.view);

/** @type {(opened: Opened) => Promise<Row[]>} */
const unpackWhole = async (opened) => wholeRows(await bytesOf(opened), opened.content.context ? await inflate(opened.content.context) : "");

/**
 * Gives the view, or the byte diff if the reader chose it or only it has the line. The whole rows are what can be expanded.
 * @param {Changed} file
 * @param {string} at the line that must be shown
 * @param {boolean | undefined} chosen
 * @returns {Promise<{content: Content, raw: boolean, isComplete: boolean, hunks: Hunk[], whole: Row[]}>}
 */
export async function loadRows(file, at, chosen) {
  if (loaded.last?.file !== file) {
    const content = contentOf(file);
    loaded.last = { file, content, view: unpackHunks(content.hunks) };
  }
  const opened = loaded.last;
  const { content } = opened;
  const view = await opened.view;
  const isComplete = content.context !== undefined || file.status === "A" || file.status === "D";
  const isPartOfWhole = !content.derived && !(file.fold && content.bytes);
  const lacksLine = at !== "" && !(isComplete && isPartOfWhole) && !hasLine(view, at);
  const raw = Boolean(content.bytes) && (chosen ?? lacksLine);
  const whole = isComplete && (raw || isPartOfWhole) ? await (opened.whole ??= unpackWhole(opened)) : [];
  return { content, raw, isComplete, whole, hunks: raw ? await bytesOf(opened) : view };
}
