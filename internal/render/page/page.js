/**
 * @typedef {{outcome: string, reason: string} | null} Verdict
 * @typedef {{id: number, path: string, oldPath: string, label: string, status: string, added: number, deleted: number, remarks: string, folded: boolean}} Changed
 * @typedef {{symbol: string, message: string, old: string, new: string, file: string, line: number, inOld: boolean, place: string}} Finding
 * @typedef {{rule: string, tally: string, examples: Finding[], others: string[], extra: string[], all?: Finding[]}} Entry
 * @typedef {{title: string, level: string, folded: boolean, items: Entry[], unread: Entry[]}} Group
 * @typedef {{summary: string, compare: string, remark: string, lines: string[]}} ReleaseNotes
 * @typedef {{title: string, facts: string[], notes: string[], manifest: string[][], groups: Group[], caveats: string[][], files: Changed[], standing: string, verdict: Verdict, releaseNotes: ReleaseNotes | null, direct?: boolean}} Package
 * @typedef {[string, number, number, ...string[]]} Row a mark, both line numbers, and texts of which every second is changed words
 */

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {{title: string, verdict: Verdict, notes: string[], packages: Package[]}} */
const index = JSON.parse(document.querySelector("script.index")?.textContent ?? "");
const rowData = document.querySelectorAll("script.rows");
const files = index.packages.flatMap((pkg) => pkg.files);
const filter = /** @type {HTMLInputElement} */ (byId("filter"));
const CHUNK = 300;
const state = { file: -1, split: false, unfolded: new Set(), shown: files };

/**
 * Text only ever becomes a text node.
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/** @type {(href: string, className: string, ...children: (Node | string)[]) => HTMLElement} */
const link = (href, className, ...children) => Object.assign(make("a", className, ...children), { href });

/** @type {(list: Changed[]) => HTMLElement[]} */
const stats = (list) => [
  make("span", "plus", "+" + list.reduce((sum, file) => sum + file.added, 0)),
  make("span", "minus", "-" + list.reduce((sum, file) => sum + file.deleted, 0)),
];

/**
 * Lays items out a chunk at a time, as the reader nears the end.
 * @template T
 * @param {HTMLElement} parent
 * @param {T[]} items
 * @param {(item: T) => Node} build
 * @param {number} atLeast
 */
function appendLazily(parent, items, build, atLeast = 0) {
  const count = atLeast + CHUNK;
  for (const item of items.slice(0, count)) parent.append(build(item));
  if (items.length <= count) return;
  const end = parent.appendChild(make("div", "soft", `${items.length - count} more…`));
  new IntersectionObserver((entries, observer) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    end.remove();
    appendLazily(parent, items.slice(count), build);
  }, { rootMargin: "800px" }).observe(end);
}

/**
 * A disclosure whose content is built when it first opens.
 * @param {HTMLElement} summary
 * @param {boolean} open
 * @param {(details: HTMLElement) => void} fill
 * @returns {HTMLDetailsElement}
 */
function disclosure(summary, open, fill) {
  const details = /** @type {HTMLDetailsElement} */ (make("details", "", summary));
  details.open = open;
  if (open) fill(details);
  else details.addEventListener("toggle", () => fill(details), { once: true });
  return details;
}

/** @type {(file: Changed, name: string) => HTMLElement} */
function treeFile(file, name) {
  const entry = link(`#f${file.id}`, file.folded ? "folded" : "", make("span", "status " + file.status, file.status), make("span", "name", name), ...stats([file]));
  entry.title = file.label;
  entry.toggleAttribute("aria-current", file.id === state.file);
  return entry;
}

/** @type {(label: string, list: Changed[], skip: number) => HTMLElement} */
function treeFolder(label, list, skip) {
  const open = state.shown.length <= 60 || list.some((file) => file.id === state.file);
  return disclosure(make("summary", "", make("span", "totals", ...stats(list)), label), open, (details) => fillFolder(details, list, skip));
}

/** @type {(parent: HTMLElement, list: Changed[], skip: number) => void} */
function fillFolder(parent, list, skip) {
  const entries = [...Map.groupBy(list, (file) => file.path.slice(skip).replace(/\/.*/, "/"))];
  const current = entries.findIndex(([, inner]) => inner.some((file) => file.id === state.file));
  appendLazily(parent, entries, ([name, inner]) =>
    name.endsWith("/") ? treeFolder(name, inner, skip + name.length) : make("div", "", ...inner.map((file) => treeFile(file, name))), current + 1);
}

/** @returns {void} */
function drawTree() {
  const wanted = filter.value.toLowerCase();
  const lists = index.packages.map((pkg) => pkg.files.filter((file) => `${file.path} ${file.oldPath}`.toLowerCase().includes(wanted)));
  const tree = byId("tree");
  state.shown = lists.flat();
  tree.replaceChildren();
  if (lists.length === 1) fillFolder(tree, lists[0], 0);
  else tree.append(...lists.flatMap((list, i) => (list.length ? [treeFolder(index.packages[i].title, list, 0)] : [])));
  if (!state.shown.length) tree.append(make("p", "soft", "No file matches."));
  byId("overview").toggleAttribute("aria-current", state.file < 0);
  tree.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
}

/** @type {(verdict: Verdict, notes: string[]) => HTMLElement[]} */
const verdictAndNotes = (verdict, notes) => [
  ...(verdict ? [make("p", "verdict", make("span", verdict.outcome, verdict.outcome), ": " + verdict.reason)] : []),
  ...notes.map((note) => make("p", "note", note)),
];

/** @type {(pkg: Package, finding: Finding, ...tags: HTMLElement[]) => HTMLElement} */
function findingItem(pkg, finding, ...tags) {
  const file = pkg.files.find((one) => (finding.inOld ? one.oldPath : one.path) === finding.file);
  const place = file ? link(`#f${file.id}:${finding.inOld ? "L" : "R"}${finding.line}`, "", finding.place) : make("span", "soft rule", finding.place);
  const item = make("div", "example", make("code", "", finding.symbol), " " + finding.message, ...tags, place);
  if (finding.old) item.append(make("div", "minus", "- " + finding.old));
  if (finding.new) item.append(make("div", "plus", "+ " + finding.new));
  return item;
}

/** @type {(pkg: Package, entry: Entry) => HTMLElement} */
function entryItem(pkg, { rule, tally, examples: [first, ...more], others, extra, all }) {
  const item = make("div", "finding", findingItem(pkg, first, make("span", "soft rule", `[${rule}]`)), ...more.map((one) => findingItem(pkg, one)));
  if (others.length) item.append(make("div", "others", make("span", "soft", "also "), others.join(", ")));
  item.append(...extra.map((text) => make("div", "note", text)));
  if (all) item.append(disclosure(make("summary", "soft", tally), false, (parent) => appendLazily(parent, all, (one) => findingItem(pkg, one))));
  return item;
}

/** @type {(notes: ReleaseNotes) => HTMLElement} */
const releaseNotes = ({ summary, compare, remark, lines }) =>
  disclosure(make("summary", "", "Release notes: " + summary), false, (details) => {
    if (compare) details.append(make("p", "soft", link(compare, "", compare), remark));
    appendLazily(details, lines, (line) => make("div", "example", line));
  });

/** @type {(pkg: Package) => HTMLElement} */
function packageSection(pkg) {
  const several = index.packages.length > 1;
  const section = make("section", "", make("h2", "", pkg.title, make("span", "soft", pkg.direct ? " · direct" : "")), ...verdictAndNotes(pkg.verdict, pkg.notes));
  section.append(...[...pkg.facts, ...(several && !pkg.groups.length ? [pkg.standing] : [])].map((fact) => make("p", "soft", fact)));
  if (pkg.releaseNotes) section.append(releaseNotes(pkg.releaseNotes));
  if (pkg.manifest.length) {
    section.append(disclosure(make("summary", "", `Manifest (${pkg.manifest.length})`), !several && pkg.manifest.length < 20, (details) =>
      details.append(make("table", "manifest", ...pkg.manifest.map((cells) => make("tr", "", ...cells.map((cell, i) => make("td", i ? "" : "soft", cell))))))));
  }
  for (const group of pkg.groups) {
    const details = disclosure(make("summary", "", group.title), !group.folded, (parent) => appendLazily(parent, group.items, (item) => entryItem(pkg, item)));
    details.className = group.level;
    section.append(details, ...group.unread.map((item) => entryItem(pkg, item)));
  }
  if (pkg.caveats.length) {
    section.append(disclosure(make("summary", "", "Caveats"), true, (details) =>
      details.append(...pkg.caveats.map(([id, why]) => make("p", "soft", make("code", "", id), " " + why)))));
  }
  return section;
}

/** @type {(path: string, row: Row) => HTMLElement} */
function codeCell(path, row) {
  const [mark, , , ...texts] = row;
  const cell = make("div", "code " + (mark === "+" ? "add" : mark === "-" ? "del" : ""));
  const line = texts.join("");
  const spans = syntaxSpans(path, line);
  let at = 0;
  texts.forEach((text, i) => {
    const parent = i % 2 ? cell.appendChild(make("mark", "")) : cell;
    const end = at + text.length;
    for (const span of spans.filter((one) => one.to > at && one.from < end)) {
      const [from, to] = [Math.max(span.from, at), Math.min(span.to, end)];
      parent.append(line.slice(at, from), make("span", span.kind, line.slice(from, to)));
      at = to;
    }
    parent.append(line.slice(at, end));
    at = end;
  });
  return cell;
}

/**
 * Sets each deleted line beside an added one of its block.
 * @param {Row[]} rows
 * @returns {(Row | null)[][]}
 */
function sideBySide(rows) {
  /** @type {(Row | null)[][]} */
  const pairs = [];
  let waiting = 0;
  for (const row of rows) {
    if (row[0] === "-") pairs.push([row, null]);
    else if (row[0] === "+" && waiting < pairs.length) pairs[waiting++][1] = row;
    else waiting = pairs.push(row[0] === "+" ? [null, row] : [row, row]);
  }
  return pairs;
}

/** @type {(path: string, pair: (Row | null)[]) => HTMLElement} */
function diffRow(path, pair) {
  const first = /** @type {Row} */ (pair[0] ?? pair[1]);
  /** @type {(n: number) => HTMLElement} */
  const number = (n) => make("div", "number", n ? String(n) : "");
  if (first[0] === "@" || first[0] === "\\") return make("div", "remark", first[3]);
  if (pair.length === 1) return make("div", "row", number(first[1]), number(first[2]), codeCell(path, first));
  return make("div", "row", ...pair.flatMap((row, side) => (row ? [number(Number(row[1 + side])), codeCell(path, row)] : [number(0), make("div", "gap")])));
}

/** @type {(file: Changed, side: string, line: number) => void} */
function drawFile(file, side, line) {
  const main = byId("main");
  main.append(make("div", "file", make("strong", "", file.label), ...stats([file]), make("span", "soft", file.remarks)));
  if (file.folded && !line && !state.unfolded.has(file.id)) {
    const button = make("button", "unfold", "Show it anyway");
    button.onclick = () => { state.unfolded.add(file.id); draw(); };
    main.append(make("section", "", make("p", "soft", "This change is folded."), button));
    return;
  }
  /** @type {Row[]} */
  const rows = JSON.parse(rowData[file.id].textContent ?? "");
  const pairs = state.split ? sideBySide(rows) : rows.map((row) => [row]);
  const target = line ? pairs.findIndex((pair) => pair.some((row) => row && Number(row[side === "L" ? 1 : 2]) >= line)) : -1;
  const body = main.appendChild(make("div", state.split ? "split" : "unified"));
  if (!rows.length) body.append(make("section", "soft", "There are no lines to show."));
  appendLazily(body, pairs, (pair) => diffRow(file.path, pair), target + 1);
  body.children[target]?.classList.add("target");
  body.children[target]?.scrollIntoView({ block: "center" });
}

/** @returns {void} */
function draw() {
  const [, id, side, line] = /^#f(\d+)(?::([LR])(\d+))?$/.exec(location.hash) ?? [];
  const main = byId("main");
  state.file = files[Number(id)] ? Number(id) : -1;
  main.replaceChildren();
  main.scrollTop = 0;
  if (state.file >= 0) {
    drawFile(files[state.file], side, Number(line ?? 0));
  } else {
    const head = verdictAndNotes(index.verdict, index.notes);
    if (head.length) main.append(make("section", "", ...head));
    appendLazily(main, index.packages, packageSection);
  }
  drawTree();
}

/** @type {(step: number) => void} */
function move(step) {
  const candidates = state.shown.filter((file) => Math.sign(file.id - state.file) === step);
  const next = candidates.at(step > 0 ? 0 : -1);
  if (!next && step > 0) return;
  history.pushState(null, "", next ? `#f${next.id}` : "#");
  draw();
}

byId("title").textContent = index.title;
byId("view").onclick = () => {
  state.split = !state.split;
  byId("view").setAttribute("aria-pressed", String(state.split));
  draw();
};
byId("theme").onclick = () => {
  const root = document.documentElement;
  const dark = root.className ? root.className === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.className = dark ? "light" : "dark";
};
filter.oninput = drawTree;
addEventListener("hashchange", draw);
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === filter) {
    if (event.key === "Enter" || event.key === "Escape") byId("main").focus();
  } else if (event.key === "j" || event.key === "k") {
    move(event.key === "j" ? 1 : -1);
  } else if (event.key === "/") {
    event.preventDefault();
    filter.focus();
  }
});
draw();
