//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"

	"pkgdiff/internal/fixture"
	"pkgdiff/internal/report"
)

// react-router-dom declares nothing itself: it re-exports the release of react-router that has its own version.
func TestFacadeIsReadThroughItsDependency(t *testing.T) {
	registry := fixture.NewRegistry()
	defer registry.Close()
	for _, release := range [][2]string{
		{"react-router-dom", "7.1.5"}, {"react-router-dom", "7.2.0"}, {"react-router", "7.1.5"}, {"react-router", "7.2.0"},
		{"react", "18.3.1"}, {"@types/react", "18.3.12"}, {"csstype", "3.1.3"},
	} {
		tarball := read(t, fetch(t, "npm", release[0], release[1]))
		registry.Publish(fixture.Manifest(tarball), tarball)
	}
	u := newUser(t, registry.URL)
	has := func(r report.Report, rule, symbol string) bool {
		return slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return f.Rule == rule && f.Symbol == symbol })
	}

	local := u.report(2, "check", fetch(t, "npm", "react-router-dom", "7.1.5"), fetch(t, "npm", "react-router-dom", "7.2.0"))
	if !has(local, "no-surface", "") || !has(local, "not-inspected", "react-router") || len(registry.Requests()) > 0 {
		t.Errorf("local files must cause no request, and say what was not read: %v", local.Findings)
	}

	published := u.report(0, "api", "npm", "react-router-dom", "7.1.5", "7.2.0")
	if !has(published, "added", "href") || has(published, "not-inspected", "react-router") {
		t.Errorf("want the function href, which react-router 7.2.0 added: %v", published.Findings)
	}
	for _, f := range published.Findings {
		if strings.HasPrefix(f.File, "node_modules/@types/react/") {
			t.Errorf("both sides take one release of @types/react, and it differs from itself: %v", f)
		}
	}
}
