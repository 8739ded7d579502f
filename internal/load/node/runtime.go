package node

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pkgdiff/internal/load"
	"pkgdiff/internal/load/node/script"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/version"
)

// When Node gained each of these, in the form of script.Feature.Since.
const (
	exportsSince       = "12.17"
	detectionSince     = "20.19 22.7"
	requireModuleSince = "20.19 22.12"
	prefixInRequire    = "14.18 16"
	prefixInImport     = "12.20 14.13.1"
)

// floor is the oldest Node that "engines" allows. Its version is empty if the package names none.
type floor struct{ version, wanted string }

// longestRange keeps a search of a range's edges, which is quadratic, short.
const longestRange = 1000

func floorOf(wanted string) floor {
	if wanted == "" || len(wanted) > longestRange {
		return floor{}
	}
	allowed, valid := version.Semver{}.ParseRange(wanted)
	if zero, _ := (version.Semver{}).Parse("0.0.0"); !valid || allowed.Contains(zero, false) {
		return floor{}
	}
	edges := slices.DeleteFunc(allowed.Edges(), func(v version.Version) bool { return !allowed.Contains(v, false) })
	if len(edges) == 0 {
		return floor{}
	}
	return floor{strings.Join(slices.MinFunc(edges, version.Version.Compare).Numbers, "."), wanted}
}

// lacks gives the version that first has something, if the floor is older. It gives "" with no floor.
func (f floor) lacks(since string) string {
	major, _, _ := strings.Cut(f.version, ".")
	for first := range strings.FieldsSeq(since) {
		if f.version != "" && load.CompareVersions(f.version, first) < 0 {
			return first
		}
		if line, _, _ := strings.Cut(first, "."); line == major {
			break
		}
	}
	return ""
}

// levelWithout judges what only a recent Node can do. With no floor it is a risk, since older ones are still in use.
func (f floor) levelWithout(since string) (level report.Level, isFault bool) {
	if f.version == "" {
		return report.Risky, true
	}
	return report.Breaking, f.lacks(since) != ""
}

// need records that a line uses something which older versions of Node lack.
func (x *inspection) need(v visit, line int, what, since string) {
	oldest := x.floor
	if v.by == laterNode {
		oldest.version = exportsSince
	}
	if needs := oldest.lacks(since); needs != "" {
		message := fmt.Sprintf("uses %s, which needs Node %s, and engines allows %s", what, needs, oldest.wanted)
		x.addAt(v, line, load.Fault{Rule: rule.RuntimeTooOld, Needs: needs, Message: message})
		return
	}
	needs, _, _ := strings.Cut(since, " ")
	// What the old release's own floor had is no rise, nor is what every Node with ES modules has.
	wasAllowed := x.previous != nil && load.CompareVersions(x.previous.floor.version, needs) >= 0
	comesWithModules := x.root.formatOf(v.file) == esModule && load.CompareVersions(needs, exportsSince) <= 0
	if oldest.version == "" && !wasAllowed && !comesWithModules {
		message := fmt.Sprintf("now needs Node %s, for %s", needs, what)
		x.addAt(v, line, load.Fault{Rule: rule.RuntimeNeedRaised, Needs: needs, Message: message})
	}
}

// builtins gives the version that first has each of Node's modules, or "" for an old one. Some exist only with the prefix.
var builtins = map[string]string{
	"_http_agent": "", "_http_client": "", "_http_common": "", "_http_incoming": "", "_http_outgoing": "", "_http_server": "",
	"_stream_duplex": "", "_stream_passthrough": "", "_stream_readable": "", "_stream_transform": "", "_stream_wrap": "",
	"_stream_writable": "", "_tls_common": "", "_tls_wrap": "", "assert": "", "buffer": "", "child_process": "", "cluster": "",
	"console": "", "constants": "", "crypto": "", "dgram": "", "dns": "", "domain": "", "events": "", "fs": "", "http": "",
	"https": "", "module": "", "net": "", "os": "", "path": "", "process": "", "punycode": "", "querystring": "", "readline": "",
	"repl": "", "stream": "", "string_decoder": "", "sys": "", "timers": "", "tls": "", "tty": "", "url": "", "util": "",
	"v8": "", "vm": "", "zlib": "",
	"inspector": "8", "async_hooks": "8.1", "perf_hooks": "8.5", "http2": "8.8", "trace_events": "10", "worker_threads": "11.7",
	"wasi": "12.16 13.3", "fs/promises": "14", "diagnostics_channel": "14.17 15.1",
	"assert/strict": "15", "dns/promises": "15", "stream/promises": "15", "timers/promises": "15",
	"path/posix": "15.3", "path/win32": "15.3", "util/types": "15.3", "stream/web": "16.5", "stream/consumers": "16.7",
	"readline/promises": "17", "inspector/promises": "19",
	"node:test": "16.17 18", "node:test/reporters": "18.17 19.9", "node:sea": "20.12 21.7", "node:sqlite": "22.5",
}

// builtinNames gives the same for some exports of those modules. An ES module that imports one does not load without it.
var builtinNames = map[string]string{
	"crypto randomUUID": "14.17 15.6", "crypto webcrypto": "15", "crypto hash": "20.12 21.7",
	"events addAbortListener": "18.18 20.5", "events setMaxListeners": "15.4",
	"fs rmSync": "14.14", "fs cpSync": "16.7", "fs globSync": "22", "fs glob": "22",
	"fs/promises rm": "14.14", "fs/promises cp": "16.7", "fs/promises constants": "16.17 18.4", "fs/promises glob": "22",
	"module isBuiltin": "16.17 18.6", "module register": "18.19 20.6", "module enableCompileCache": "22.8", "module registerHooks": "22.15 23.5",
	"os availableParallelism": "18.14 19.4", "path matchesGlob": "20.17 22.5", "process loadEnvFile": "20.12 21.7",
	"util parseArgs": "16.17 18.3", "util stripVTControlCharacters": "16.11", "util styleText": "20.12 21.7",
	"util parseEnv": "20.12 21.7", "util aborted": "18.16 19.7",
}

func isBuiltin(specifier string) bool {
	_, known := builtins[specifier]
	return known || strings.HasPrefix(specifier, "node:")
}

func (x *inspection) checkBuiltin(from visit, imported script.Import, specifier string) {
	if from.by == bundler {
		return
	}
	name, hasPrefix := strings.CutPrefix(specifier, "node:")
	need := func(what, since string) {
		if since != "" {
			x.need(from, imported.Line, what, since)
		}
	}
	// An older Node falls back on a dependency of the same name.
	if hasPrefix || !x.root.declared[name] {
		need("the module "+specifier, cmp.Or(builtins[name], builtins[specifier]))
	}
	if hasPrefix && imported.Required {
		need("the node: prefix in require", prefixInRequire)
	} else if hasPrefix {
		need("the node: prefix", prefixInImport)
	}
	for _, export := range imported.Names {
		need(export+" of "+specifier, builtinNames[name+" "+export])
	}
}
