package rule

import "slices"

// The rules for a release that does not load. No version announces these: the package needs a fix.
var (
	MissingFile = &Rule{
		"missing-file", manifest, breaking,
		"An entry point, or a file or module that it imports on load, is not shipped.",
		"", `require("./chunk.js"), with no chunk.js`, `require("sdk")`,
	}
	MissingName = &Rule{
		"missing-name", manifest, breaking,
		"A module imports a name that another of the package's modules does not have.",
		"from ._build import stamp", "from ._build import stamp, summary", "import sdk",
	}
	MissingData = &Rule{
		"missing-data", manifest, risky,
		"The code still names a data file that is no longer shipped. It is breaking where the file is surely read on load.",
		"sdk/words.json", "", "import sdk",
	}
	CommandBroken = &Rule{
		"command-broken", manifest, breaking,
		"A bin or a console script points at nothing, or its first line cannot start it.",
		"#!/usr/bin/env node", `#!/usr/bin/env node\r`, "npx sdk",
	}
	UndeclaredImport = &Rule{
		"undeclared-import", manifest, breaking,
		"A package is imported on load, and the manifest does not ask for it.",
		"", `require("pad"), with no such dependency`, `require("sdk")`,
	}
	WrongCase = &Rule{
		"wrong-case", manifest, breaking,
		"An import and its file differ in letter case, so it fails on Linux.",
		"util.js", "Util.js", `require("sdk")`,
	}
	MissingExtension = &Rule{
		"missing-extension", manifest, breaking,
		"An ES module imports a file without its extension, or a folder. Node does not search for those.",
		`import "./util.js"`, `import "./util"`, `import "sdk"`,
	}
	WrongFormat = &Rule{
		"wrong-format", manifest, breaking,
		"A file is CommonJS where Node takes it for an ES module, or the other way round.",
		"export const size = 1", `exports.size = 1, under "type": "module"`, `import "sdk"`,
	}
	RequiresESM = &Rule{
		"requires-esm", manifest, breaking,
		"The code calls require on an ES module, which not every Node that the package allows can do.",
		`"pad": "^4.0.0"`, `"pad": "^5.0.0", which is ESM-only`, `require("sdk")`,
	}
	InvalidSyntax = &Rule{
		"invalid-syntax", manifest, breaking,
		"A file that runs on load does not parse.",
		"exports.size = 1", "exports.size = (1", `require("sdk")`,
	}
	RuntimeTooOld = &Rule{
		"runtime-too-old", manifest, breaking,
		"The code uses syntax, an annotation or a standard module that a Node or Python which the package allows does not have.",
		"box && box.size", `box?.size, under "node": ">=10"`, `require("sdk"), on Node 10`,
	}
	ExportLost = &Rule{
		"export-lost", manifest, breaking,
		"The declarations keep a name that the code no longer exports.",
		"exports.grow = grow", "", `require("sdk").grow()`,
	}
	TypesHidden = &Rule{
		"types-hidden", manifest, breaking,
		"The declarations are shipped, and exports does not lead TypeScript to them.",
		`"types": "types/api.d.ts"`, `the same, and "exports": "./lib/api.js"`, `import { size } from "sdk"`,
	}
)

// The rules for loading that a package may mean, and for what could not be checked.
var (
	ManifestHidden = &Rule{
		"manifest-hidden", manifest, breaking,
		"exports no longer lets programs and tools load package.json.",
		`"./package.json": "./package.json"`, "", `require("sdk/package.json")`,
	}
	FallbackDropped = &Rule{
		"fallback-dropped", manifest, risky,
		"main or types is gone beside exports, so tools that do not read exports find nothing.",
		`"main": "out/api.js"`, "", "tsc --moduleResolution node10",
	}
	TypeScriptRaised = &Rule{
		"typescript-raised", manifest, risky,
		"The declarations use syntax that needs a newer TypeScript than before.",
		"function pick<T>(item: T): T", "function pick<const T>(item: T): T", "tsc, at 4.9",
	}
	RuntimeNeedRaised = &Rule{
		"runtime-need-raised", manifest, info,
		"The package names no oldest Node or Python, and its code needs a newer one than before.",
		"box && box.size", "box?.size", `require("sdk"), on Node 12`,
	}
	LoadUnchecked = &Rule{
		"load-unchecked", manifest, risky,
		"A file that runs on load could not be read, so its imports were not followed.",
		"", "", "",
	}
)

var defectRules = []*Rule{
	MissingFile, MissingName, MissingData, CommandBroken, UndeclaredImport, WrongCase, MissingExtension,
	WrongFormat, RequiresESM, InvalidSyntax, RuntimeTooOld, ExportLost, TypesHidden,
}

var loadRules = slices.Concat(defectRules, []*Rule{ManifestHidden, FallbackDropped, TypeScriptRaised, RuntimeNeedRaised, LoadUnchecked})

// IsDefect reports whether the rule is about a mistake in a release, which no version can announce.
func (r *Rule) IsDefect() bool { return slices.Contains(defectRules, r) }

// IsRise reports whether the rule only says that a release needs more than the one before.
func (r *Rule) IsRise() bool { return r == TypeScriptRaised || r == RuntimeNeedRaised }
