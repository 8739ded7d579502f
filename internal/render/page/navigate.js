// Draws the screen that the address names, and keeps the reader's place in the history.

import { chunked, chunkedScreen, offsetOf } from "./chunks.js";
import { files, index } from "./data.js";
import { byId, field, make } from "./dom.js";
import { fileScreen } from "./file.js";
import { lockSection } from "./lock.js";
import { packageSection, verdictAndNotes } from "./overview.js";
import { currentRoute, fileHref, spotHref } from "./route.js";
import { searchScreen } from "./search.js";
import { drawStepper, nextStop } from "./stops.js";
import { isViewed, setViewed } from "./storage.js";
import { markTree, neighbourOf } from "./tree.js";

/** @import {Changed, Place, Screen} from "./types.js" */
/** @import {Route} from "./route.js" */

/**
 * The screen is unset while the next one is made. Of several that are, only the last is shown.
 * @type {{screen?: Screen, place: Place, turn: number}}
 */
const showing = { place: {}, turn: 0 };

/** @type {(step: number) => Changed | undefined} */
function neighbour(step) {
  const { file, pkg } = currentRoute();
  const firstOfPackage = files.findIndex((one) => one.pkg === pkg);
  return neighbourOf(file?.id ?? firstOfPackage - 0.5, step);
}

/** @type {(route: Route, place: Place) => Screen | Promise<Screen>} */
function screenOf({ file, at, pkg, query, missing }, place) {
  if (file) return fileScreen(file, at ?? "", place, { change: changePlace, toggleViewed, neighbour });
  if (query) return searchScreen(query);
  if (missing) return chunkedScreen([make("section", "", make("h2", "", `${missing} is not on this page`), "It did not change, or a filter left it out.")]);
  if (pkg) return chunkedScreen([packageSection(pkg, place)]);
  if (index.lock) return chunkedScreen([lockSection(index.lock, place)]);
  const head = index.verdict || index.notes.length ? make("section", "", ...verdictAndNotes(index.verdict, index.notes)) : "";
  return chunkedScreen([head, chunked(index.packages, (one) => packageSection(one, place), { key: "packages", height: 400 })]);
}

/** @returns {Promise<void>} */
export async function draw() {
  const route = currentRoute();
  const main = byId("main");
  /** @type {Place} */
  const place = { ...history.state };
  const turn = ++showing.turn;
  place.query = route.query ?? place.query ?? "";
  if (document.activeElement !== field("search")) field("search").value = place.query;
  Object.assign(showing, { place, screen: undefined });
  main.ariaBusy = "true";
  const screen = await screenOf(route, place);
  if (turn !== showing.turn) return;
  main.replaceChildren(...screen.nodes);
  main.ariaBusy = null;
  main.scrollTop = place.top ?? 0;
  const anchored = place.anchor && screen.find(place.anchor.path);
  if (place.anchor && anchored) main.scrollTop += offsetOf(anchored) - place.anchor.offset;
  if (place.top === undefined) screen.arrive?.();
  showing.screen = screen;
  if (!document.activeElement?.matches("[type=search]")) main.focus({ preventScroll: true });
  markTree(route.file);
  await drawStepper(route, place.query);
}

/** @returns {void} */
export function savePlace() {
  if (!showing.screen) return;
  const top = byId("main").scrollTop;
  Object.assign(showing.place, { top, anchor: top ? showing.screen.anchor() : undefined, filter: field("filter").value });
  history.replaceState(showing.place, "");
}

/** @type {(change: Place) => Promise<void>} */
export function changePlace(change) {
  savePlace();
  history.replaceState({ ...showing.place, ...change }, "");
  return draw();
}

/** @type {(href: string, replace?: boolean) => Promise<void>} */
export function go(href, replace = false) {
  savePlace();
  const place = { query: field("search").value, filter: field("filter").value };
  history[replace ? "replaceState" : "pushState"](place, "", href);
  return draw();
}

/**
 * Makes the address a link to a row, which stays where it is.
 * @type {(row: Element, href: string) => void}
 */
export function linkRow(row, href) {
  byId("main").querySelector(".target")?.classList.remove("target");
  row.classList.add("target");
  history.replaceState(history.state, "", href);
  savePlace();
}

/** @returns {void} */
export function linkTopRow() {
  const { file } = currentRoute();
  const path = showing.screen?.anchor()?.path;
  const row = path && showing.screen?.find(path);
  if (file && row) linkRow(row, fileHref(file, path[0]));
}

/** @type {(step: number) => void} */
export function stepFile(step) {
  const next = neighbour(step);
  if (next) go(fileHref(next));
  else if (step < 0 && location.hash) go("#");
}

/** @type {(step: number) => Promise<void>} */
export async function stepStop(step) {
  const stop = await nextStop(currentRoute(), field("search").value, step);
  if (stop) await go(spotHref(stop));
}

/**
 * Reports whether the open file is now marked.
 * @returns {boolean}
 */
export function toggleViewed() {
  const { file } = currentRoute();
  if (!file || !showing.screen) return false;
  setViewed(file, !isViewed(file));
  field("viewed").checked = isViewed(file);
  markTree(file);
  return isViewed(file);
}
