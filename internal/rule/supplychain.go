package rule

// The rules that point a reader at what a release gained. None is a verdict of malware.
var (
	InstallScript = &Rule{
		"install-script", supplyChain, risky,
		"Code that runs on install is new or changed, or a file that it runs is.",
		"", `"postinstall": "node setup.js"`, "npm install",
	}
	NativeBuild = &Rule{
		"native-build", supplyChain, risky,
		"A binding.gyp makes npm run a build on install.",
		"", "binding.gyp", "npm install",
	}
	StartupHook = &Rule{
		"startup-hook", supplyChain, risky,
		"A .pth file or a sitecustomize module runs whenever Python starts.",
		"", "sdk.pth", "python",
	}
	SetupChanged = &Rule{
		"setup-changed", supplyChain, risky,
		"An sdist's setup.py or its own build backend runs on install, and is new or changed.",
		"setup()", "setup(cmdclass=hooks)", "pip install",
	}
	NativeBinary = &Rule{
		"native-binary", supplyChain, risky,
		"There is new compiled code, which a diff cannot show.",
		"", "lib/helper.node", "",
	}
	URLDependency = &Rule{
		"url-dependency", supplyChain, risky,
		"A dependency comes from a URL, a git repository or another name, and not from its own registry entry.",
		`"pad": "^1.3.0"`, `"pad": "git+https://example.com/pad.git"`, "",
	}
	DependencyAdded = &Rule{
		"dependency-added", supplyChain, info,
		"Another package is installed with this one.",
		"", `"pad": "^1.3.0"`, "",
	}
	HiddenCharacters = &Rule{
		"hidden-characters", supplyChain, risky,
		"Code holds characters that reorder it or cannot be seen.",
		"isAdmin", "isAdmin\\u{202e}", "",
	}
	OffscreenCode = &Rule{
		"offscreen-code", supplyChain, risky,
		"Code follows so much white space that an editor does not show it.",
		"run();", "run(); (200 spaces) send();", "",
	}
	Obfuscated = &Rule{
		"obfuscated", supplyChain, risky,
		"A file that was readable is now minified or obfuscated.",
		"function add(a, b) {", "var _0x3f2a=[...", "",
	}
	NewCapability = &Rule{
		"new-capability", supplyChain, risky,
		"The package starts processes, evaluates text or uses the network, and did not before.",
		"", `require("child_process")`, "",
	}
	RecordMismatch = &Rule{
		"record-mismatch", supplyChain, risky,
		"A wheel's RECORD does not describe its files.",
		"", "a file that RECORD omits", "",
	}
	DuplicateEntry = &Rule{
		"duplicate-entry", supplyChain, risky,
		"An archive holds one path twice, so tools may show one copy and install the other.",
		"index.js", "index.js, index.js", "",
	}
	ArchiveOddity = &Rule{
		"archive-oddity", supplyChain, risky,
		"An archive holds something that is not installed, or that two readers see differently.",
		"", "../outside.js", "",
	}
	ManifestMismatch = &Rule{
		"manifest-mismatch", supplyChain, risky,
		"The registry's manifest disagrees with the archive's, and installers use both.",
		"", "a dependency that only the registry lists", "",
	}
	ProvenanceLost = &Rule{
		"provenance-lost", supplyChain, risky,
		"The old release says where it was built, and the new one does not.",
		"attestations", "", "",
	}
	PublisherChanged = &Rule{
		"publisher-changed", supplyChain, risky,
		"The new release has another publisher. It is only info if they had published the package before the old release.",
		"published by ana", "published by bo", "",
	}
	TooNew = &Rule{
		"too-new", supplyChain, risky,
		"The release is younger than --min-age asks. That fails the gate at any level.",
		"", "published an hour ago", "--min-age 7d",
	}
	LockChanged = &Rule{
		"lock-changed", supplyChain, risky,
		"A lockfile pins the same version to another hash or source, or a package to a source that is not the registry, or the project's patch to a package changes.",
		`"integrity": "sha512-AAAA"`, `"integrity": "sha512-BBBB"`, "npm ci",
	}
)

var supplyChainRules = []*Rule{
	InstallScript, NativeBuild, StartupHook, SetupChanged, NativeBinary,
	URLDependency, DependencyAdded, HiddenCharacters, OffscreenCode, Obfuscated,
	NewCapability, RecordMismatch, DuplicateEntry, ArchiveOddity, ManifestMismatch,
	ProvenanceLost, PublisherChanged, TooNew, LockChanged,
}

// IsHook reports whether a rule is about code that runs without being imported: on install, or when the runtime starts.
func IsHook(id string) bool {
	return id == InstallScript.ID || id == NativeBuild.ID || id == StartupHook.ID || id == SetupChanged.ID
}
