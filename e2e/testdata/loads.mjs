// Loads each entry point of the installed package that the first argument names, with require and with import.
// It prints the names that each one exports, and leaves out those that fail.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";

const name = process.argv[2];
const require = createRequire(import.meta.url);
const { exports } = JSON.parse(readFileSync(`node_modules/${name}/package.json`, "utf8"));
const subpaths = Object.keys(exports ?? {}).filter((key) => key.startsWith("./") && !/\*|\/$|\.json$/.test(key));
for (const [key, target] of Object.entries(exports ?? {})) {
  const folder = typeof target === "string" && `node_modules/${name}/${target.slice(0, -1)}`;
  if (key.endsWith("/*") && key !== "./*" && folder && existsSync(folder)) {
    subpaths.push(...readdirSync(folder).filter((file) => /\.[cm]?js$/.test(file)).map((file) => key.replace("*", file)));
  }
}
const loaded = {};
for (const subpath of [".", ...subpaths]) {
  for (const [how, load] of [["require", require], ["import", (specifier) => import(specifier)]]) {
    try {
      const module = await load(name + subpath.slice(1));
      loaded[`${how} ${subpath}`] = Object.keys(module ?? {}).filter((key) => module[key] !== undefined);
    } catch {}
  }
}
console.log(JSON.stringify(loaded));
process.exit(0);
