#!/usr/bin/env node
"use strict";
const { spawnSync } = require("node:child_process");
const { join } = require("node:path");

/** @type {string} */
const platform = `${process.platform}-${process.arch}`;
/** @type {import("node:child_process").SpawnSyncReturns<Buffer>} */
const run = spawnSync(join(__dirname, platform, process.platform === "win32" ? "pkgdiff.exe" : "pkgdiff"), process.argv.slice(2), { stdio: "inherit" });
if (run.error) console.error(`pkgdiff: cannot run the binary for ${platform} (${run.error.message}); build it from source with Go`);
process.exit(run.status ?? 2);
