// The tree of files, with its filter and the count of those viewed.

import { chunked } from "./chunks.js";
import { files, isBatch } from "./data.js";
import { byId, disclosure, field, figure, link, make, stats } from "./dom.js";
import { LEVELS } from "./findings.js";
import { fileHref, packageHref } from "./route.js";
import { isViewed } from "./storage.js";

/** @import {Changed} from "./types.js" */
/** @typedef {{node: HTMLElement, reveal: (file: Changed) => void}} Branch reveal opens it down to a file */

const SMALL_TREE = 80;

/** @type {{listed: Changed[], root?: Branch, current?: Changed}} */
const tree = { listed: files };

/**
 * Marks a file or a folder that has a breaking or a risky finding.
 * @type {(list: Changed[]) => HTMLElement | string}
 */
function dot(list) {
  const levels = new Set(list.flatMap((file) => file.findings).map((finding) => (finding.unused ? "" : finding.level)));
  const level = LEVELS.slice(0, 2).find((one) => levels.has(one));
  return level ? Object.assign(make("span", "dot " + level, " ●"), { title: `Has a ${level} finding` }) : "";
}

/** @type {(file: Changed, name: string) => Branch} */
function leaf(file, name) {
  const node = link(fileHref(file), file.fold ? "folded" : "", make("span", "status " + file.status, file.status), make("span", "name", name, dot([file])), stats([file]));
  node.title = file.label;
  node.dataset.file = String(file.id);
  markLeaf(node, file);
  return { node, reveal: () => node.scrollIntoView({ block: "nearest" }) };
}

/** @type {(node: Element, file: Changed) => void} */
function markLeaf(node, file) {
  node.ariaCurrent = file === tree.current ? "page" : null;
  node.classList.toggle("viewed", isViewed(file));
}

/** @type {(groups: [string, Changed[]][], build: (name: string, list: Changed[]) => Branch) => Branch} */
function branches(groups, build) {
  /** @type {Branch[]} */
  const built = [];
  const node = chunked(groups, ([name, list], i) => (built[i] = build(name, list)).node, { root: "tree" });
  return {
    node,
    reveal(file) {
      const at = groups.findIndex(([, list]) => list.includes(file));
      node.item(at);
      built[at]?.reveal(file);
    },
  };
}

/** @type {(label: string, list: Changed[], open: boolean, build: () => Branch, lead?: Node | string) => Branch} */
function folder(label, list, open, build, lead = "") {
  /** @type {Branch | undefined} */
  let inside;
  const toRead = list.filter((file) => !file.fold);
  const node = disclosure(make("summary", "", make("span", "name", label, dot(list)), stats(toRead)), open, () => [lead, (inside = build()).node]);
  return {
    node,
    reveal(file) {
      node.show();
      inside?.reveal(file);
    },
  };
}

/**
 * Keeps the order of reading, so a folder stands twice if it has both source and builds. Folded files are not read in turn.
 * @type {(list: Changed[], skip: number) => [string, Changed[]][]}
 */
function byFirstName(list, skip) {
  /** @type {(file: Changed) => string} */
  const firstName = (file) => file.path.slice(skip).replace(/\/.*/, "/");
  if (list[0].fold) return [...Map.groupBy(list, firstName)];
  /** @type {[string, Changed[]][]} */
  const groups = [];
  for (const file of list) {
    const last = groups.at(-1);
    if (last?.[0] === firstName(file)) last[1].push(file);
    else groups.push([firstName(file), [file]]);
  }
  return groups;
}

/**
 * Folders that hold nothing but one other share its row.
 * @type {(list: Changed[], skip: number, open: boolean) => Branch}
 */
function folderContent(list, skip, open) {
  const groups = byFirstName(list, skip);
  return branches(groups, (name, inner) => {
    if (!name.endsWith("/")) return leaf(inner[0], name);
    let path = inner[0].path.slice(0, inner[0].path.lastIndexOf("/") + 1);
    while (!inner.every((file) => file.path.startsWith(path))) path = path.replace(/[^/]*\/$/, "");
    return folder(path.slice(skip), inner, open || groups.length === 1, () => folderContent(inner, path.length, open));
  });
}

/** @type {(list: Changed[]) => Branch} */
function packageContent(list) {
  const groups = [...Map.groupBy(list, (file) => (file.fold ? "folded" : ""))].sort(([a], [b]) => a.length - b.length);
  return branches(groups, (name, inner) => {
    const build = () => folderContent(inner, 0, inner.length <= SMALL_TREE);
    if (!name) return build();
    const branch = folder(`Folded (${figure(inner.length)})`, inner, field("filter").value !== "", build);
    branch.node.className = "folds";
    return branch;
  });
}

/** @returns {void} */
export function drawTree() {
  const words = field("filter").value.toLowerCase().split(/\s+/);
  /** @type {(file: Changed) => string} */
  const nameToMatch = (file) => `${isBatch ? file.pkg.title : ""} ${file.path} ${file.label}`.toLowerCase();
  tree.listed = files.filter((file) => words.every((word) => nameToMatch(file).includes(word)));
  const packages = [...Map.groupBy(tree.listed, (file) => file.pkg.key)];
  const open = packages.length === 1 || tree.listed.length <= SMALL_TREE;
  tree.root = isBatch
    ? branches(packages, (_, list) => folder(list[0].pkg.title, list, open, () => packageContent(list), link(packageHref(list[0].pkg), "soft about", "Overview")))
    : packageContent(tree.listed);
  byId("tree").replaceChildren(tree.listed.length ? tree.root.node : make("p", "soft", files.length ? "No file matches." : "No file differs."));
  markTree(tree.current);
}

/**
 * Shows where the reader is, and leaves other folders as they are.
 * @type {(current: Changed | undefined) => void}
 */
export function markTree(current) {
  tree.current = current;
  if (current) tree.root?.reveal(current);
  for (const node of byId("tree").querySelectorAll("a")) {
    if (node.dataset.file) markLeaf(node, files[Number(node.dataset.file)]);
  }
  const toRead = files.filter((file) => !file.fold);
  byId("progress").textContent = toRead.length ? `${figure(toRead.filter(isViewed).length)} of ${figure(toRead.length)} viewed` : "";
}

/**
 * The next or the previous file that passes the filter. Folded ones count only if the filter leaves no other.
 * @type {(from: number, step: number) => Changed | undefined}
 */
export function neighbourOf(from, step) {
  const unfolded = tree.listed.filter((file) => !file.fold);
  const list = unfolded.length ? unfolded : tree.listed;
  return step > 0 ? list.find((file) => file.id > from) : list.findLast((file) => file.id < from);
}
