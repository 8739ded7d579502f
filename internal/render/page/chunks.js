// Long lists, of which only the chunks near the screen are built. The others hold their place with a guessed height.

import { byId, make } from "./dom.js";

/** @import {Screen} from "./types.js" */

const CHUNK = 80;

/** @type {WeakMap<Element, () => void>} */
const builders = new WeakMap();

/** @type {(chunk: Element) => void} */
function buildChunk(chunk) {
  const build = builders.get(chunk);
  builders.delete(chunk);
  build?.();
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T, i: number) => Node} build
 * @param {{key?: string, height?: number, root?: string}} options a name that is unique on the screen, an item's usual height, and the id of what scrolls
 * @returns {HTMLElement & {item: (i: number) => Element | undefined}}
 */
export function chunked(items, build, { key = "", height = 22, root = "main" } = {}) {
  const list = make("div", "");
  const observer = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      observer.unobserve(target);
      buildChunk(target);
    }
  }, { root: byId(root), rootMargin: "1000px" });
  for (let from = 0; from < items.length; from += CHUNK) {
    const chunk = list.appendChild(make("div", "chunk"));
    chunk.dataset.key = `${key}#${from}`;
    chunk.style.height = `${Math.min(CHUNK, items.length - from) * height}px`;
    builders.set(chunk, () => {
      chunk.style.height = "";
      chunk.append(...items.slice(from, from + CHUNK).map((item, i) => build(item, from + i)));
    });
    if (from === 0) buildChunk(chunk);
    else observer.observe(chunk);
  }
  /** @type {(i: number) => Element | undefined} */
  function item(i) {
    // With its neighbours built, the item stays where it is scrolled to.
    const at = Math.floor(i / CHUNK);
    for (const near of [at - 1, at, at + 1]) {
      if (list.children[near]) buildChunk(list.children[near]);
    }
    return list.children[at]?.children[i % CHUNK];
  }
  return Object.assign(list, { item });
}

/** @type {(element: Element) => number} */
export const offsetOf = (element) => element.getBoundingClientRect().top - byId("main").getBoundingClientRect().top;

/**
 * A screen that keeps its place by the chunk at its top.
 * @type {(nodes: Screen["nodes"]) => Screen}
 */
export const chunkedScreen = (nodes) => ({
  nodes,
  anchor() {
    const chunks = /** @type {HTMLElement[]} */ ([...byId("main").querySelectorAll(".chunk")]);
    const last = chunks.findLast((chunk) => chunk.checkVisibility() && offsetOf(chunk) <= 0);
    return last && { path: chunks.filter((chunk) => chunk.contains(last)).map((chunk) => chunk.dataset.key ?? ""), offset: offsetOf(last) };
  },
  find(path) {
    let chunk = null;
    for (const key of path) {
      chunk = byId("main").querySelector(`[data-key="${CSS.escape(key)}"]`);
      if (chunk) buildChunk(chunk);
    }
    return chunk;
  },
});
