// The review of a lockfile, in the order of the text.

import { chunked } from "./chunks.js";
import { index } from "./data.js";
import { counted, link, make } from "./dom.js";
import { entryItem, keptDisclosure } from "./findings.js";
import { caveatsPart, part, releaseNotes, usersLines, verdictAndNotes, wayOutPart } from "./overview.js";
import { packageHref } from "./route.js";

/** @import {Lock, PackageEntries, Place, TableRow} from "./types.js" */

const NOTES_EACH = 4;
const ENTRIES_EACH = 8;

/** @type {(rows: TableRow[]) => HTMLElement} */
function packageTable(rows) {
  const table = make("table", "packages", make("tr", "", ...["Package", "Move", "Size", "Findings"].map((name) => make("th", "", name))));
  for (const row of rows) {
    const pkg = index.packages[row.pkg];
    table.append(make("tr", "",
      make("td", "", link(packageHref(pkg), "", pkg.name), row.direct ? make("span", "soft tag", "direct") : ""),
      make("td", "", row.move, make("span", "soft tag", row.workspaces && "in " + row.workspaces)),
      make("td", "soft", row.size),
      make("td", "tally " + row.level, pkg.standing)));
  }
  return table;
}

/** @type {(title: string, all: PackageEntries[], place: Place) => Node | string} */
function entriesPart(title, all, place) {
  /** @type {(entries: PackageEntries) => HTMLElement} */
  function ofPackage({ pkg, items }) {
    const key = `${title} ${pkg}`;
    const rest = items.slice(ENTRIES_EACH);
    const more = () => [chunked(rest, (entry) => entryItem(entry, place, true), { key, height: 70 })];
    return make("div", "", make("h3", "", link(packageHref(index.packages[pkg]), "", index.packages[pkg].title)),
      ...items.slice(0, ENTRIES_EACH).map((entry) => entryItem(entry, place, true)),
      rest.length ? keptDisclosure(place, key, make("summary", "soft", "and " + counted(rest.flatMap((entry) => entry.all).length, "more finding")), false, more) : "");
  }
  return all.length ? part(place, title, title, "", true, () => [chunked(all, ofPackage, { key: title, height: 200 })]) : "";
}

/** @type {(id: number, place: Place) => HTMLElement} */
function notesOfPackage(id, place) {
  const pkg = index.packages[id];
  const head = make("h3", "", link(packageHref(pkg), "", pkg.title), make("span", "soft tag", pkg.releaseNotes?.summary ?? ""));
  return make("div", "", head, ...(pkg.releaseNotes ? releaseNotes(pkg.releaseNotes, NOTES_EACH, `notes ${id}`, place) : []));
}

/** @type {(lock: Lock, place: Place) => HTMLElement} */
export function lockSection(lock, place) {
  const quiet = lock.table.filter((row) => row.quiet);
  const quietTitle = counted(quiet.length, "indirect package") + " added or removed, with nothing risky";
  return make("section", "",
    make("h2", "", index.title),
    ...verdictAndNotes(index.verdict, index.notes),
    lock.table.length ? part(place, "table", "Packages", "", true, () => [
      packageTable(lock.table.filter((row) => !row.quiet)),
      quiet.length ? keptDisclosure(place, "quiet", make("summary", "soft", quietTitle), false, () => [packageTable(quiet)]) : "",
    ]) : "",
    ...usersLines(lock.lines, "lock", place),
    entriesPart("Signals", lock.signals, place),
    ...verdictAndNotes(null, lock.notes),
    entriesPart(lock.changesTitle, lock.changes, place),
    caveatsPart(lock.caveats, "lock", place),
    lock.noted.length ? part(place, "notes", "Release notes", "", true, () => [chunked(lock.noted, (id) => notesOfPackage(id, place), { key: "notes", height: 100 })]) : "",
    lock.rest && make("p", "soft start", lock.rest + ". A package's name leads to them."),
    wayOutPart(lock.wayOut, "lock", place));
}
