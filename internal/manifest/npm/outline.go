package npm

import (
	"slices"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/manifest"
	"pkgdiff/internal/report"
)

// Outline says what installing a package brings, needs and offers.
func Outline(tree *archive.Tree, m *manifest.Manifest) []report.Topic {
	var required, optional []string
	for _, peer := range m.List(peerDependencies) {
		if name, _, _ := strings.Cut(peer, " "); m.Value(peerMeta, name) == "" {
			required = append(required, peer)
		} else {
			optional = append(optional, name)
		}
	}
	return []report.Topic{
		{Label: "dependencies", Items: m.List(manifest.Dependencies), MayBeNone: true},
		{Label: "optional", Items: m.List(optionalDependencies)},
		{Label: "bundled", Items: m.Keys("bundleDependencies")},
		{Label: "peers", Items: required},
		{Label: "optional peers", Items: optional},
		{Label: "needs", Items: slices.Concat(m.List("engines"), m.List("os"), m.List("cpu"), m.List("libc"))},
		{Label: "entry points", Items: entryPoints(tree, m), MayBeNone: true},
		{Label: "commands", Items: m.Keys("bin")},
	}
}

// entryPoints gives the specifiers that exports offers, or else the files that the older fields name.
func entryPoints(tree *archive.Tree, m *manifest.Manifest) (entries []string) {
	for _, entry := range m.Entries {
		if subpath, _, _ := strings.Cut(entry.Key, " "); entry.Field == "exports" && entry.Value != "null" && subpath != "./"+FileName {
			entries = append(entries, m.Name+strings.TrimPrefix(subpath, "."))
		}
	}
	if len(m.Keys("exports")) > 0 {
		return slices.Compact(entries)
	}
	if m.Value("main", "") == "" && tree.Find("index.js") != nil {
		entries = []string{"index.js"}
	}
	return slices.Concat(entries, m.List("main"), m.List("module"), m.List("types"), m.List("typings"))
}
