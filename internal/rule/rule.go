// Package rule is the table of everything that pkgdiff can find. The help and the manual come from it.
package rule

import (
	"slices"

	"pkgdiff/internal/report"
)

// Rule is one row of the table.
type Rule struct {
	ID    string       `json:"id"`
	Kind  report.Kind  `json:"kind"`
	Level report.Level `json:"level"`
	Why   string       `json:"why"`
	// Old and New show the change, and Use the line of a user's program that it hurts.
	Old string `json:"old"`
	New string `json:"new"`
	Use string `json:"use"`
}

// All lists the rules in the order of the manual.
func All() []*Rule {
	return slices.Concat(surfaceRules, manifestRules, loadRules, supplyChainRules, gateRules)
}

// Find returns the rule with an id, or nil.
func Find(id string) *Rule {
	all := All()
	if at := slices.IndexFunc(all, func(r *Rule) bool { return r.ID == id }); at >= 0 {
		return all[at]
	}
	return nil
}

// IDs lists the ids of all rules.
func IDs() []string {
	var ids []string
	for _, r := range All() {
		ids = append(ids, r.ID)
	}
	return ids
}

// Finding starts a finding at the rule's usual level.
func (r *Rule) Finding(symbol, message string) report.Finding {
	return report.Finding{Rule: r.ID, Level: r.Level, Kind: r.Kind, Symbol: symbol, Message: message}
}

// At starts a finding that points at a line of a file.
func (r *Rule) At(file string, line int, symbol, message string) report.Finding {
	finding := r.Finding(symbol, message)
	finding.File, finding.Line = file, line
	return finding
}

const (
	api         = report.KindAPI
	manifest    = report.KindManifest
	supplyChain = report.KindSupplyChain
	breaking    = report.Breaking
	risky       = report.Risky
	additive    = report.Additive
	info        = report.Info
)
