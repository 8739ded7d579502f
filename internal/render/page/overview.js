// The overview of one package, and the parts that a lockfile's review shares with it.

import { chunked } from "./chunks.js";
import { files, findings } from "./data.js";
import { figure, link, make, stats } from "./dom.js";
import { entryItem, keptDisclosure, placeLink } from "./findings.js";
import { fileHref } from "./route.js";
import { isViewed } from "./storage.js";

/** @import {Blame, BrokenLine, Changed, Package, Place, ReleaseNotes, UsersLines, Verdict, WayOut} from "./types.js" */
/** @typedef {(Node | string)[]} Nodes */

const FEW_NOTES = 6;
const LONG_MANIFEST = 12;

/** @type {(verdict: Verdict | null, notes: string[]) => Nodes} */
export const verdictAndNotes = (verdict, notes) => [
  verdict ? make("p", "verdict", make("span", verdict.outcome, verdict.outcome), ": " + verdict.reason) : "",
  ...notes.map((note) => make("p", "note", note)),
];

/**
 * A part of an overview, under a heading that closes it.
 * @type {(place: Place, key: string, title: string, level: string, open: boolean, build: () => Nodes) => HTMLElement}
 */
export function part(place, key, title, level, open, build) {
  return Object.assign(keptDisclosure(place, key, make("summary", "", title), open, build), { className: "part " + level });
}

/** @type {(blame: Blame) => HTMLElement} */
function blameItem({ finding, cause, origin, now }) {
  const tags = [make("span", "soft tag", `[${origin}] `), placeLink(findings[finding])];
  return make("div", "example", make("code", "", findings[finding].symbol), ` ${cause} `, ...tags, now ? make("div", "plus", "now " + now) : "");
}

/** @type {(line: BrokenLine) => HTMLElement} */
const brokenItem = ({ file, line, text, blames, more }) =>
  make("div", "finding breaking", make("div", "source", make("span", "where", `${file}:${line}`), " ", text), ...blames.map(blameItem), make("div", "soft", more));

/** @type {(lines: UsersLines, key: string, place: Place) => Nodes} */
export const usersLines = ({ brokenTitle, broken, doubtsTitle, doubts }, key, place) => [
  brokenTitle && part(place, key + " broken", brokenTitle, "breaking", true, () => [chunked(broken, brokenItem, { key: key + " broken", height: 70 })]),
  doubtsTitle && part(place, key + " doubts", doubtsTitle, "risky", true, () => [
    chunked(doubts, ({ places, blame }) => make("div", "finding risky", make("div", "source", make("span", "where", places)), blameItem({ ...blame, now: "" })), { key: key + " doubts", height: 50 }),
  ]),
];

/** @type {(notes: ReleaseNotes, few: number, key: string, place: Place) => Nodes} */
export function releaseNotes({ compare, remark, lines }, few, key, place) {
  /** @type {(line: ReleaseNotes["lines"][0], i: number) => HTMLElement} */
  const item = ({ label, text, breaking }, i) =>
    make("div", "", label === lines[i - 1]?.label ? "" : make("p", breaking ? "FAIL" : "soft", label), make("p", "release", text));
  const rest = lines.slice(few);
  return [
    ...lines.slice(0, few).map(item),
    rest.length ? keptDisclosure(place, key, make("summary", "soft", `and ${figure(rest.length)} more`), false, () => [chunked(rest, (line, i) => item(line, few + i), { key })]) : "",
    compare ? make("p", "soft", Object.assign(link(compare, "", compare), { rel: "noreferrer" }), remark) : "",
  ];
}

/** @type {(caveats: string[][], key: string, place: Place) => Node | string} */
export const caveatsPart = (caveats, key, place) =>
  caveats.length ? part(place, key + " caveats", "Caveats", "", true, () => caveats.map(([id, why]) => make("p", "soft", make("code", "", id), " " + why))) : "";

/** @type {(wayOut: WayOut | null, key: string, place: Place) => Node | string} */
export const wayOutPart = (wayOut, key, place) =>
  wayOut ? part(place, key + " accept", wayOut.title, "", false, () => [make("pre", "", wayOut.lines.join("\n"))]) : "";

/** @type {(row: string[]) => HTMLElement} */
const manifestRow = ([name, key, old, current]) =>
  make("div", "manifest", make("span", "", make("span", "soft", name + " "), key),
    make("span", "", old && make("span", "minus", current ? old : "removed: " + old), old && current && " → ", current && make("span", "plus", old ? current : "added: " + current)));

/** @type {(file: Changed) => HTMLElement} */
const listedFile = (file) =>
  make("div", "listed" + (isViewed(file) ? " viewed" : ""), make("span", "status " + file.status, file.status),
    make("span", "name", link(fileHref(file), "", file.label), make("span", "soft tag", file.remarks)), stats([file]));

/** @type {(pkg: Package, place: Place) => Nodes} */
function fileParts(pkg, place) {
  const groups = [...Map.groupBy(files.filter((file) => file.pkg === pkg), (file) => file.fold)];
  groups.sort(([a, first], [b, second]) => Number(a !== "") - Number(b !== "") || second.length - first.length);
  return groups.map(([fold, list]) => {
    const key = `${pkg.key} files ${fold}`;
    return part(place, key, `${fold ? "Folded: " + fold : "Files to read"} (${figure(list.length)})`, fold ? "info" : "", !fold, () => [chunked(list, listedFile, { key, height: 25 })]);
  });
}

/** @type {(pkg: Package, place: Place) => HTMLElement} */
export function packageSection(pkg, place) {
  const { key, releaseNotes: notes, manifest } = pkg;
  const first = files.find((file) => file.pkg === pkg && !file.fold);
  const groups = pkg.groups.flatMap(({ title, level, folded, items, unread }) => [
    part(place, key + title, title, level, !folded, () => [chunked(items, (entry) => entryItem(entry, place), { key: key + title, height: 70 })]),
    ...unread.map((entry) => entryItem(entry, place)),
  ]);
  return make("section", "",
    make("h2", "", pkg.title),
    ...verdictAndNotes(pkg.verdict, pkg.notes),
    pkg.standing && make("p", "standing", pkg.standing),
    ...pkg.facts.map((fact) => make("p", "soft", fact)),
    pkg.toRead && make("p", "", "To read: ", make("strong", "", pkg.toRead)),
    pkg.folds.length ? make("p", "soft", "Folded: " + pkg.folds.join(", ")) : "",
    first ? make("p", "start", link(fileHref(first), "", `Start with ${first.path} →`)) : "",
    notes ? part(place, key + " notes", "Release notes" + (notes.summary && ": " + notes.summary), "", true, () => releaseNotes(notes, FEW_NOTES, key + " all notes", place)) : "",
    manifest.length ? part(place, key + " manifest", `Manifest (${figure(manifest.length)})`, "", manifest.length <= LONG_MANIFEST, () => [chunked(manifest, manifestRow, { key: key + " manifest" })]) : "",
    ...usersLines(pkg.lines, key, place),
    ...groups,
    caveatsPart(pkg.caveats, key, place),
    wayOutPart(pkg.wayOut, key, place),
    ...fileParts(pkg, place));
}
