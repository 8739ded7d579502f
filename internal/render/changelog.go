package render

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
)

// The parts of a changelog's section, in order.
const (
	breakingPart   = "Breaking"
	changedPart    = "Changed"
	deprecatedPart = "Deprecated"
	addedPart      = "Added"
)

// maxQuoted is the longest pair of declarations that a changelog quotes.
const maxQuoted = 160

// partOf gives "" for a finding that is no news to a package's users.
func partOf(f *report.Finding) string {
	isNews := f.Kind != report.KindSupplyChain && !f.Defect && !f.Internal && !rule.Blinds(f.Rule)
	switch {
	case !isNews:
		return ""
	case f.Level == report.Breaking:
		return breakingPart
	case f.Rule == rule.Deprecated.ID:
		return deprecatedPart
	case f.Level == report.Additive:
		return addedPart
	case f.Level == report.Risky && f.Rule != rule.TypeUndecided.ID && !rule.Doubts(f.Caveats):
		return changedPart
	}
	return ""
}

// writeChangelog writes the section that a publisher would paste, for each package.
func writeChangelog(out *bufio.Writer, batch *report.Batch) error {
	for i, r := range batch.Packages {
		if i > 0 {
			out.WriteString("\n")
		}
		heading := changelogVersion(r)
		if len(batch.Packages) > 1 {
			heading = r.Subject().Name + " " + heading
		}
		fmt.Fprintf(out, "## %s\n", prose(heading))
		writeChangelogParts(out, r)
	}
	return nil
}

// changelogVersion is the new version once that has been raised.
func changelogVersion(r *report.Report) string {
	if r.Bump != nil && (r.Bump.Declared == report.BumpNone || r.Bump.Declared == report.BumpUnknown) {
		return "Unreleased"
	}
	return cmp.Or(r.Subject().Version, "Unreleased")
}

func writeChangelogParts(out *bufio.Writer, r *report.Report) {
	parts, unlisted, blind := map[string][]*report.Finding{}, 0, false
	for i := range r.Findings {
		switch f := &r.Findings[i]; {
		case partOf(f) != "":
			parts[partOf(f)] = append(parts[partOf(f)], f)
		case f.Rule == rule.FirstRelease.ID:
			out.WriteString("\nFirst release.\n")
			return
		case rule.StopsAGate(f):
			blind = true
			fmt.Fprintf(out, "\n**Not compared:** %s\n", strings.TrimPrefix(code(f.Symbol)+": "+prose(f.Message), ": "))
		case f.Level.Rank() >= report.Risky.Rank():
			unlisted++
		}
	}
	for _, title := range []string{breakingPart, changedPart, deprecatedPart, addedPart} {
		if len(parts[title]) > 0 {
			fmt.Fprintf(out, "\n### %s\n\n%s\n", title, strings.Join(changelogItems(parts[title]), "\n"))
		}
	}
	if len(parts) == 0 && unlisted == 0 && !blind {
		out.WriteString("\nNo change to the public surface.\n")
	}
	if unlisted > 0 {
		fmt.Fprintf(out, "\n<!-- Not listed: %s, internal or uncertain. The text format shows all. -->\n", count(unlisted, "finding"))
	}
}

// changelogItems joins the names of one owner that changed alike.
func changelogItems(findings []*report.Finding) (items []string) {
	type likeness struct{ owner, rule, message, quoted string }
	var order []likeness
	names := map[likeness][]string{}
	slices.SortStableFunc(findings, func(a, b *report.Finding) int { return strings.Compare(a.Symbol, b.Symbol) })
	for _, f := range findings {
		key, name := likeness{rule: f.Rule, message: f.Message, quoted: quotedChange(f)}, f.Symbol
		if f.Kind == report.KindAPI && key.quoted == "" {
			key.owner, name = splitSymbol(f.Symbol)
		}
		if names[key] == nil {
			order = append(order, key)
		}
		if !slices.Contains(names[key], code(name)) {
			names[key] = append(names[key], code(name))
		}
	}
	for _, key := range order {
		items = append(items, "- "+changelogSentence(key.rule, key.message, strings.TrimRight(key.owner, ".:"), names[key])+key.quoted)
	}
	return items
}

// quotedChange shows a changed declaration, if that is short enough to help.
func quotedChange(f *report.Finding) string {
	isAddition := f.Level == report.Additive && f.Old == ""
	switch {
	case f.New == "" || f.Old == f.New || isAddition || len(f.Old)+len(f.New) > maxQuoted:
		return ""
	case f.Rule == rule.Renamed.ID || f.Rule == rule.Deprecated.ID:
		return ""
	case f.Old == "":
		return " (" + code(f.New) + ")"
	}
	return " (" + code(f.Old) + " → " + code(f.New) + ")"
}

func changelogSentence(id, message, owner string, names []string) string {
	list := strings.Join(names, ", ")
	place := func(word string) string {
		if owner == "" {
			return ""
		}
		return " " + word + " " + code(owner)
	}
	if kind, isRemoval := strings.CutSuffix(message, " removed"); isRemoval && id == rule.Removed.ID {
		return fmt.Sprintf("Removed the %s %s%s", prose(plural(kind, len(names))), list, place("from"))
	}
	if kind, isNew := strings.CutPrefix(message, "new "); isNew && id == rule.Added.ID && kind != "overload" {
		return fmt.Sprintf("New %s %s%s", prose(plural(kind, len(names))), list, place("in"))
	}
	if len(names) == 1 && owner != "" {
		list = code(owner + "." + strings.Trim(names[0], "` "))
	} else {
		list += place("in")
	}
	if id == rule.Deprecated.ID {
		return list
	}
	return list + ": " + prose(message)
}

func plural(noun string, n int) string {
	switch {
	case n == 1:
		return noun
	case strings.HasSuffix(noun, "s"):
		return noun + "es"
	case strings.HasSuffix(noun, "ty"):
		return strings.TrimSuffix(noun, "y") + "ies"
	}
	return noun + "s"
}
