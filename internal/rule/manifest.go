package rule

// The rules for a manifest.
var (
	RuntimeFloorRaised = &Rule{
		"runtime-floor-raised", manifest, risky,
		"The package refuses a Node or Python version that it ran on. Projects do this in minor releases.",
		"Requires-Python: >=3.8", "Requires-Python: >=3.10", "pip install, on Python 3.9",
	}
	PlatformDropped = &Rule{
		"platform-dropped", manifest, breaking,
		"The package no longer installs on a system or a processor.",
		`"os": ["linux", "darwin"]`, `"os": ["linux"]`, "npm install, on macOS",
	}
	PeerNarrowed = &Rule{
		"peer-narrowed", manifest, breaking,
		"A peer dependency refuses a version that projects may have.",
		`"view": "^17 || ^18"`, `"view": "^18"`, "npm install, beside view 17",
	}
	PeerAdded = &Rule{
		"peer-added", manifest, breaking,
		"A new required peer dependency can conflict with what projects have.",
		"", `"peerDependencies": {"view": "^18"}`, "npm install, beside view 17",
	}
	PeerUnmet = &Rule{
		"peer-unmet", manifest, breaking,
		"A lockfile now has a version of a package that another's peer range refuses.",
		`view 18, beside a plugin with the peer "view": "^18"`, "view 19, beside the same plugin", "npm install",
	}
	PeerDuplicated = &Rule{
		"peer-duplicated", manifest, risky,
		"A lockfile gains a copy of a package that others take as a peer. The copies share neither state nor types.",
		"view 18", "view 18 and view 19", "",
	}
	CommandRemoved = &Rule{
		"command-removed", manifest, breaking,
		"A bin or a console script is gone.",
		`"bin": {"sdk": "cli.js"}`, "", "npx sdk",
	}
	ExtraRemoved = &Rule{
		"extra-removed", manifest, breaking,
		"An extra is gone, and with it the packages that it installed.",
		"Provides-Extra: socks", "", "pip install sdk[socks]",
	}
	ESMOnly = &Rule{
		"esm-only", manifest, breaking,
		"An entry point can no longer be loaded with require.",
		`"type": "commonjs"`, `"type": "module"`, `require("sdk")`,
	}
	TypesRemoved = &Rule{
		"types-removed", manifest, breaking,
		"The package no longer tells type checkers that it has types.",
		"sdk/py.typed", "", "mypy app.py",
	}
	LicenseChanged = &Rule{
		"license-changed", manifest, risky,
		"The terms of use are different.",
		`"license": "MIT"`, `"license": "BUSL-1.1"`, "",
	}
	DependencyChanged = &Rule{
		"dependency-changed", manifest, info,
		"A dependency has another range, or is gone.",
		`"pad": "^1.0.0"`, `"pad": "^1.3.0"`, "",
	}
)

var manifestRules = []*Rule{
	RuntimeFloorRaised, PlatformDropped, PeerNarrowed, PeerAdded, PeerUnmet, PeerDuplicated, CommandRemoved,
	ExtraRemoved, ESMOnly, TypesRemoved, LicenseChanged, DependencyChanged,
}
