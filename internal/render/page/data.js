// Reads the page's data.

/** @import {Changed, Content, Hunk, Index, Line, Row} from "./types.js" */

/** @type {Index} */
export const index = JSON.parse(document.querySelector("script.index")?.textContent ?? "");
export const isBatch = index.lock !== null || index.packages.length > 1;
export const findings = index.packages.flatMap((pkg) => pkg.findings);

/** @type {Changed[]} */
export const files = index.packages
  .flatMap((pkg) => pkg.files.map((file) => ({ ...file, pkg, key: isBatch ? `${pkg.key}/${file.path}` : file.path })))
  .map((file, id) => ({ ...file, id, findings: [] }));

for (const finding of findings) {
  if (finding.spot) files[finding.spot.file].findings.push(finding);
}

const contents = document.querySelectorAll("script.content");

/** @type {(file: Changed) => Content} */
export const contentOf = (file) => JSON.parse(contents[file.id].textContent ?? "");

/** @type {(packed: string) => Promise<string>} */
export function inflate(packed) {
  const binary = atob(packed);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  const stream = new ReadableStream({
    start(source) {
      source.enqueue(bytes);
      source.close();
    },
  });
  return new Response(stream.pipeThrough(new DecompressionStream("deflate-raw"))).text();
}

/** @type {(hunks: Hunk[] | string) => Promise<Hunk[]>} */
export const unpackHunks = async (hunks) => (typeof hunks === "string" ? JSON.parse(await inflate(hunks)) : hunks);

/** @type {(row: Row | object) => row is Line} */
export const isLine = (row) => Array.isArray(row);

/** @type {(line: Line) => string} */
export const textOf = (line) => line.slice(4).join("");

/**
 * Names a line as links do, on its new side unless it is deleted.
 * @type {(line: Line) => string}
 */
export const nameOf = ([, old, current, column]) => (current ? `R${current}` : `L${old}`) + (column ? `:${column}` : "");

/**
 * An unchanged line has a name on each side.
 * @type {(line: Line) => string[]}
 */
export const namesOf = (line) => (line[0] === " " && !line[3] ? [`L${line[1]}`, `R${line[2]}`] : [nameOf(line)]);
