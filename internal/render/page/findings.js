// Draws findings: as entries of an overview, and as cards at their lines.

import { chunked } from "./chunks.js";
import { findings } from "./data.js";
import { counted, disclosure, link, make } from "./dom.js";
import { spotHref } from "./route.js";

/** @import {Entry, Finding, Place} from "./types.js" */

export const LEVELS = ["breaking", "risky", "additive", "info"];
const FEW_CARDS = 4;

/**
 * A disclosure that Back and reload find as it was left.
 * @type {(place: Place, key: string, summary: HTMLElement, open: boolean, build: () => (Node | string)[]) => HTMLElement}
 */
export function keptDisclosure(place, key, summary, open, build) {
  const toggled = (place.open ??= {});
  const details = disclosure(summary, toggled[key] ?? open, build);
  summary.addEventListener("click", () => (toggled[key] = !details.open));
  return details;
}

/** @type {(finding: Finding) => HTMLElement} */
export const placeLink = ({ spot, place }) => (spot ? link(spotHref(spot), "tag", place) : make("span", "soft tag", place));

/** @type {(finding: Finding, ...tags: (Node | string)[]) => HTMLElement} */
function findingText(finding, ...tags) {
  const item = make("div", "example", make("code", "", finding.symbol), ` ${finding.message} `, ...tags);
  if (finding.old) item.append(make("div", "minus", "- " + finding.old));
  if (finding.new) item.append(make("div", "plus", "+ " + finding.new));
  return item;
}

/** @type {(finding: Finding) => HTMLElement} */
const levelBadge = (finding) => make("span", "badge", finding.level + (finding.unused ? ", not reached " : " "));

/** @type {(finding: Finding) => HTMLElement} */
const ruleTag = (finding) => make("span", "soft tag", `[${finding.rule}] `);

/** @type {(entry: Entry, place: Place, withLevel?: boolean) => HTMLElement} */
export function entryItem({ tally, examples, all, others, extra }, place, withLevel = false) {
  /** @type {(id: number) => HTMLElement} */
  const example = (id) => findingText(findings[id], placeLink(findings[id]));
  const first = findings[examples[0]];
  const head = findingText(first, ruleTag(first), placeLink(first));
  if (withLevel) head.prepend(levelBadge(first));
  const item = make("div", "finding " + first.level, head, ...examples.slice(1).map(example));
  if (others.length) item.append(make("div", "others", make("span", "soft", "also "), others.join(", ")));
  item.append(...extra.map((text) => make("div", "note", text)));
  const key = `entry ${all[0]}`;
  if (tally) item.append(keptDisclosure(place, key, make("summary", "soft", tally), false, () => [chunked(all, example, { key, height: 60 })]));
  return item;
}

/**
 * The findings of one line, or with their places those that stand at none that is shown.
 * @type {(list: Finding[], withPlaces: boolean) => HTMLElement}
 */
export function findingCards(list, withPlaces) {
  /** @type {(finding: Finding) => HTMLElement} */
  function card(finding) {
    // A line that came or went is its own declaration.
    const isEvident = !withPlaces && (finding.old ? !finding.new : finding.level === "additive");
    const brief = isEvident ? { ...finding, old: "", new: "" } : finding;
    const text = findingText(brief, ruleTag(finding), withPlaces ? placeLink(finding) : "");
    text.prepend(levelBadge(finding));
    return make("div", "finding " + finding.level, text);
  }
  const rest = list.slice(FEW_CARDS);
  const more = rest.length ? disclosure(make("summary", "soft", "and " + counted(rest.length, "more finding")), false, () => [chunked(rest, card, { height: 60 })]) : "";
  return make("div", "cards", ...list.slice(0, FEW_CARDS).map(card), more);
}
