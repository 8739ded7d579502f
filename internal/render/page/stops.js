// Steps from finding to finding, or during a search from match to match.

import { findings } from "./data.js";
import { byId, figure } from "./dom.js";
import { LEVELS } from "./findings.js";
import { matchesOf } from "./search.js";

/** @import {Finding, Spot} from "./types.js" */
/** @import {Route} from "./route.js" */

/** @type {WeakMap<object, Spot[]>} */
const stopsBySource = new WeakMap();

/**
 * The gravest come first, and those of one level in the order of reading.
 * @returns {Spot[]}
 */
function findingSpots() {
  /** @type {(finding: Finding) => number} */
  const rank = (finding) => LEVELS.indexOf(finding.level) + (finding.unused ? LEVELS.length : 0);
  const placed = findings.flatMap((finding) => (finding.spot ? [{ ...finding.spot, rank: rank(finding) }] : []));
  return placed.sort((a, b) => a.rank - b.rank || a.file - b.file || Number(a.at.slice(1)) - Number(b.at.slice(1)));
}

/** @type {(query: string) => Promise<Spot[]>} */
async function stopsOf(query) {
  const matches = query ? await matchesOf(query) : undefined;
  const source = matches ?? findings;
  const stops = stopsBySource.get(source) ?? [...new Map((matches ?? findingSpots()).map((spot) => [spot.file + spot.at, spot])).values()];
  stopsBySource.set(source, stops);
  return stops;
}

/** @type {(stops: Spot[], route: Route) => number} */
const stopAt = (stops, route) => stops.findIndex((stop) => stop.file === route.file?.id && stop.at === route.at);

/**
 * From anywhere but a stop, it starts in the file or the package that is open.
 * @type {(route: Route, query: string, step: number) => Promise<Spot | undefined>}
 */
export async function nextStop(route, query, step) {
  const stops = await stopsOf(query);
  const at = stopAt(stops, route);
  if (at >= 0) return stops.at((at + step) % stops.length);
  const ofPackage = new Set(route.pkg?.findings.map((finding) => finding.spot?.file));
  const near = stops.filter((stop) => stop.file === route.file?.id || ofPackage.has(stop.file));
  return (near.length ? near : stops).at(step > 0 ? 0 : -1);
}

/** @type {(route: Route, query: string) => Promise<void>} */
export async function drawStepper(route, query) {
  const stops = await stopsOf(query);
  const at = stopAt(stops, route);
  const name = query ? "Matches" : "Findings";
  byId("stepper").hidden = !stops.length;
  byId("stop").textContent = at < 0 ? name : `${name} ${figure(at + 1)}/${figure(stops.length)}`;
}
