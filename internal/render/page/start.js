// Connects the page's controls and keys.

import { index } from "./data.js";
import { byId, field } from "./dom.js";
import { changePlace, draw, go, linkRow, linkTopRow, savePlace, stepFile, stepStop, toggleViewed } from "./navigate.js";
import { currentRoute, searchHref } from "./route.js";
import { remember, setting } from "./storage.js";
import { drawTree, markTree } from "./tree.js";

/** @type {(action: () => void, delay: number) => () => void} */
function whenIdle(action, delay) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  };
}

/** @returns {boolean} */
const isNarrow = () => matchMedia("(max-width: 760px)").matches;

/** @type {(open: boolean) => void} */
function showTree(open) {
  byId("side").hidden = !open;
  byId("files").ariaExpanded = String(open);
  if (open) markTree(currentRoute().file);
}

/** @returns {void} */
function applySettings() {
  document.documentElement.className = setting("theme");
  byId("view").ariaPressed = String(setting("view") === "split");
}

/** @returns {void} */
function toggleView() {
  remember("view", setting("view") === "split" ? "" : "split");
  applySettings();
  changePlace({});
}

/** @returns {void} */
function toggleTheme() {
  const isDark = setting("theme") ? setting("theme") === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  remember("theme", isDark ? "light" : "dark");
  applySettings();
}

/**
 * The results take one entry of the history, however much is typed.
 * @returns {void}
 */
function runSearch() {
  const query = field("search").value;
  const shown = currentRoute().query;
  if (query && query !== shown) go(searchHref(query), shown !== undefined);
  else if (!query && shown) go("#", true);
  else if (!query) changePlace({ query });
}

/** @returns {void} */
function leaveSearch() {
  if (!field("search").value) return;
  field("search").value = "";
  runSearch();
}

/** @type {(selector: string) => void} */
const press = (selector) => /** @type {HTMLElement | null} */ (document.querySelector(selector))?.click();

/** @type {(id: string) => void} */
function enter(id) {
  field(id).focus();
  field(id).select();
}

/** @type {Record<string, () => unknown>} */
const KEYS = {
  j: () => stepFile(1),
  k: () => stepFile(-1),
  n: () => stepStop(1),
  p: () => stepStop(-1),
  v: () => toggleViewed() && stepFile(1),
  o: () => go("#"),
  l: () => linkTopRow(),
  e: () => press("button.expand"),
  u: () => press("button.unfold"),
  s: () => toggleView(),
  d: () => toggleTheme(),
  t: () => press("#files"),
  "?": () => press("#help"),
  "/": () => enter("search"),
  f() {
    showTree(true);
    enter("filter");
  },
};

/** @type {(event: KeyboardEvent) => void} */
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const isTyping = event.target === field("search") || event.target === field("filter");
  if (event.key === "Escape" && !byId("keys").matches(":popover-open")) {
    byId("main").focus();
    if (isNarrow()) showTree(false);
    if (event.target !== field("filter")) leaveSearch();
  } else if (isTyping && event.key === "Enter") {
    if (event.target === field("search")) runSearch();
    else if (isNarrow()) showTree(false);
    byId("main").focus();
  } else if (!isTyping && Object.hasOwn(KEYS, event.key)) {
    event.preventDefault();
    KEYS[event.key]();
  }
}

/** @type {(event: MouseEvent) => void} */
function onClick(event) {
  const anchor = event.target instanceof Element ? event.target.closest("a[href^='#']") : null;
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const href = anchor.getAttribute("href") ?? "#";
  if (isNarrow()) showTree(false);
  if (anchor.matches(".number") && anchor.parentElement) linkRow(anchor.parentElement, href);
  else go(href);
}

/**
 * html.go calls this, after the last module.
 * @returns {void}
 */
export function start() {
  history.scrollRestoration = "manual";
  byId("title").textContent = index.title;
  byId("files").onclick = () => showTree(Boolean(byId("side").hidden));
  byId("view").onclick = toggleView;
  byId("theme").onclick = toggleTheme;
  byId("next").onclick = () => stepStop(1);
  byId("previous").onclick = () => stepStop(-1);
  const saveSoon = whenIdle(savePlace, 100);
  byId("main").onscroll = saveSoon;
  byId("main").addEventListener("toggle", saveSoon, true);
  field("search").oninput = whenIdle(() => document.activeElement === field("search") && runSearch(), 300);
  field("filter").value = history.state?.filter ?? "";
  field("filter").oninput = () => {
    drawTree();
    saveSoon();
  };
  addEventListener("popstate", draw);
  addEventListener("beforeunload", savePlace);
  addEventListener("keydown", onKey);
  addEventListener("click", onClick);
  applySettings();
  drawTree();
  showTree(!isNarrow());
  draw();
}
