// The screen of one changed file.

import { chunked, offsetOf } from "./chunks.js";
import { files, isBatch, nameOf, namesOf } from "./data.js";
import { button, byId, link, make, stats } from "./dom.js";
import { rangesAround, visibleRows } from "./expand.js";
import { findingCards } from "./findings.js";
import { loadRows } from "./load.js";
import { fileHref, packageHref } from "./route.js";
import { gapRow, lineRow, pairUp, remarkRow } from "./rows.js";
import { isViewed, setting } from "./storage.js";

/** @import {Changed, Content, Place, Screen} from "./types.js" */
/** @import {Pair} from "./rows.js" */
/**
 * @typedef {object} FileActions
 * @property {(change: Place) => Promise<void>} change draws the screen again where it is
 * @property {() => void} toggleViewed
 * @property {(step: number) => Changed | undefined} neighbour
 */

/** @type {(pair: Pair) => string[]} */
const pairNames = (pair) => [...new Set(pair.sides.flatMap((line) => (line ? namesOf(line) : [])))];

/** @type {(row: Element) => boolean} */
function isOnScreen(row) {
  const covered = byId("main").querySelector(".file")?.clientHeight ?? 0;
  return offsetOf(row) + row.clientHeight > covered && offsetOf(row) < byId("main").clientHeight;
}

/** @type {(row: Element | undefined) => Place["anchor"]} */
const anchorAt = (row) => (row instanceof HTMLElement ? { path: [row.dataset.at ?? ""], offset: offsetOf(row) } : undefined);

/** @type {(file: Changed, actions: FileActions, ...tools: (Node | string)[]) => HTMLElement} */
function fileHead(file, actions, ...tools) {
  const box = Object.assign(make("input", ""), { type: "checkbox", id: "viewed", checked: isViewed(file), onchange: actions.toggleViewed });
  const name = make("span", "title", isBatch ? link(packageHref(file.pkg), "owner", file.pkg.title) : "", make("strong", "", file.label), " ", stats([file]));
  return make("div", "file", make("span", "status " + file.status, file.status), name, ...tools, make("label", "", box, " Viewed"));
}

/** @type {(actions: FileActions) => HTMLElement} */
function fileFoot(actions) {
  const [previous, next] = [actions.neighbour(-1), actions.neighbour(1)];
  return make("footer", "",
    previous ? link(fileHref(previous), "", "← " + previous.path) : link("#", "", "← Overview"),
    next ? link(fileHref(next), "next", next.path + " →") : make("span", "soft", "This is the last file to read."));
}

/** @type {(file: Changed, content: Content, unfold: () => void) => HTMLElement} */
function foldNotice(file, content, unfold) {
  const others = content.shownIn.map((id) => files[id]);
  return make("section", "", make("p", "", `This file is folded (${file.fold}).`),
    chunked(others, (other) => make("p", "soft", "Shown in ", link(fileHref(other), "", other.path))),
    content.bytes ? button("unfold", "Show it anyway", unfold) : "");
}

/** @type {(file: Changed, at: string, place: Place, actions: FileActions) => Promise<Screen>} */
export async function fileScreen(file, at, place, actions) {
  const { content, raw, isComplete, whole, hunks } = await loadRows(file, at, place.raw);
  const target = raw ? at.replace(/:.*/, "") : at;
  const findingsAt = Map.groupBy(file.findings, (finding) => finding.spot?.at ?? "");
  const wanted = new Set([...findingsAt.keys(), target].filter(Boolean));
  const revealed = place.revealed ?? [];
  const split = setting("view") === "split" && file.status !== "A" && file.status !== "D";
  const items = pairUp(visibleRows(hunks, whole, [...revealed, ...rangesAround(whole, wanted)]), split);

  /** @type {Map<string, number>} */
  const itemOf = new Map();
  items.forEach((item, i) => {
    for (const name of "sides" in item ? pairNames(item) : []) {
      if (!itemOf.has(name)) itemOf.set(name, i);
    }
  });

  /** @type {(from: number, to: number) => Promise<void>} */
  async function reveal(from, to) {
    const { className } = document.activeElement ?? document.body;
    const gapStart = className === "up" ? document.activeElement?.parentElement?.dataset.from : to;
    await actions.change({ revealed: [...revealed, [from, to]] });
    // The keyboard stays on what is left of the gap.
    const gap = byId("main").querySelector(`.gap[data-from="${gapStart}"]`);
    const same = [...(gap?.querySelectorAll("button") ?? [])].find((one) => one.className === className || one.className === "whole");
    same?.focus({ preventScroll: true });
  }

  const body = chunked(items, (item, i) => {
    if ("heading" in item) return gapRow(item, whole.length, reveal);
    if (!("sides" in item)) return remarkRow(file, item);
    const row = lineRow(file, item, place.query ?? "");
    row.dataset.at = nameOf(item.sides.findLast((line) => line !== null) ?? [" ", 0, 0, 0]);
    row.classList.toggle("target", itemOf.get(target) === i);
    const here = pairNames(item).flatMap((name) => (itemOf.get(name) === i ? (findingsAt.get(name) ?? []) : []));
    if (here.length) row.append(findingCards(here, false));
    return row;
  }, { height: 20 });
  body.className = split ? "diff split" : "diff";
  const widest = [...itemOf.keys()].reduce((most, name) => Math.max(most, name.length), 3);
  body.style.setProperty("--digits", `${widest + 0.5}ch`);
  // A selection keeps to the side where it starts.
  body.onpointerdown = (event) => (body.dataset.side = event.clientX < body.getBoundingClientRect().left + body.clientWidth / 2 ? "old" : "new");

  /** @type {(name: string) => Element | undefined} */
  const rowNamed = (name) => body.item(itemOf.get(name) ?? -1);
  const anchor = () => anchorAt([...body.querySelectorAll(".row")].find(isOnScreen));
  const showWhole = () => actions.change({
    revealed: [[0, whole.length]],
    anchor: anchorAt([...body.querySelectorAll(".target")].find(isOnScreen)) ?? anchor(),
  });

  const notes = raw ? ["the plain diff, with no edit left out"] : file.fold ? [] : [...content.notes];
  if (!notes.length && file.remarks) notes.push(file.remarks);
  if (items.length && !isComplete && !content.derived) notes.push("the page does not hold this file's other lines");
  if (target && !itemOf.has(target)) notes.push(`line ${target.slice(1)} is not on this page`);
  const unplaced = file.findings.filter((finding) => !itemOf.has(finding.spot?.at ?? ""));
  const toggleRaw = () => actions.change({ raw: !raw, revealed: [] });
  const hasGaps = items.some((item) => "heading" in item && item.to > item.from);
  const nodes = [
    fileHead(file, actions,
      hasGaps ? button("expand", "Whole file", showWhole) : "",
      content.bytes && (raw || !file.fold) ? button("unfold", raw ? "Fold again" : "Plain diff", toggleRaw) : ""),
    notes.length ? make("div", "notes soft", ...notes.map((note) => make("div", "", note))) : "",
    unplaced.length ? findingCards(unplaced, true) : "",
    items.length ? body : file.fold && !raw ? foldNotice(file, content, toggleRaw) : make("section", "soft", "There are no lines to show."),
    fileFoot(actions),
  ];

  return { nodes, arrive: () => rowNamed(target)?.scrollIntoView({ block: "center" }), find: ([name]) => rowNamed(name), anchor };
}
