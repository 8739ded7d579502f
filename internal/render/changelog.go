package render

import (
	"bufio"
	"cmp"
	"fmt"
	"regexp"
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

// plainVersion matches a heading that Markdown cannot take for markup or a link.
var plainVersion = regexp.MustCompile(`^(Unreleased|\d[\dA-Za-z.+-]*)$`)

// fromTo matches a message that ends in an old and a new name.
var fromTo = regexp.MustCompile(`^(.* from \S+) to (\S+)$`)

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
	case f.Rule == rule.Relaxed.ID && f.Message == rule.MoreExact:
		return ""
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
		if !plainVersion.MatchString(heading) {
			heading = code(heading)
		}
		if len(batch.Packages) > 1 {
			heading = code(r.Subject().Name) + " " + heading
		}
		fmt.Fprintf(out, "## %s\n", heading)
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
			fmt.Fprintf(out, "\n**Not compared:** %s\n", strings.TrimPrefix(code(f.Symbol)+": "+sentence(f.Message), ": "))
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

// changelogItems joins the names of one owner that changed alike, and then the owners whose same names did.
func changelogItems(findings []*report.Finding) (items []string) {
	type likeness struct{ owner, rule, message, quoted string }
	var order []likeness
	names := map[likeness][]string{}
	slices.SortStableFunc(findings, func(a, b *report.Finding) int { return strings.Compare(a.Symbol, b.Symbol) })
	for _, f := range findings {
		key, name := likeness{rule: f.Rule, message: f.Message, quoted: quotedChange(f)}, f.Symbol
		if key.quoted != "" || f.Rule == rule.Relaxed.ID {
			// The rest of the message lists what the quoted declarations show.
			key.message, _, _ = strings.Cut(key.message, ", and no longer ")
			key.message, _, _ = strings.Cut(key.message, ", now also ")
		}
		if f.Kind == report.KindAPI && key.quoted == "" {
			key.owner, name = splitSymbol(f.Symbol)
		}
		if names[key] == nil {
			order = append(order, key)
		}
		if known := names[key]; len(known) == 0 || known[len(known)-1] != name {
			names[key] = append(known, name)
		}
	}
	owners := map[likeness][]string{}
	withNames := func(key likeness) likeness {
		if key.owner != "" {
			key.owner = strings.Join(names[key], " ")
		}
		return key
	}
	for _, key := range order {
		if key.owner != "" {
			owners[withNames(key)] = append(owners[withNames(key)], strings.TrimRight(key.owner, ".:"))
		}
	}
	for _, key := range order {
		if all := owners[withNames(key)]; key.owner == "" || all[0] == strings.TrimRight(key.owner, ".:") {
			items = append(items, "- "+changelogSentence(key.rule, key.message, all, names[key])+key.quoted)
		}
	}
	return items
}

// quotedChange shows a changed declaration, if that is short enough to help.
func quotedChange(f *report.Finding) string {
	isAddition := f.Level == report.Additive && f.Old == ""
	switch {
	case f.New == "" || f.Old == f.New || isAddition || len(f.Old)+len(f.New) > maxQuoted:
		return ""
	case f.Rule == rule.Renamed.ID || f.Rule == rule.Deprecated.ID || f.Rule == rule.Relaxed.ID:
		return ""
	case f.Old == "":
		return " (" + code(f.New) + ")"
	}
	return " (" + code(f.Old) + " → " + code(f.New) + ")"
}

func codeList(names []string) string {
	spans := make([]string, len(names))
	for i, name := range names {
		spans[i] = code(name)
	}
	return strings.Join(spans, ", ")
}

func changelogSentence(id, message string, owners, names []string) string {
	list := codeList(names)
	place := func(word string) string {
		if len(owners) == 0 {
			return ""
		}
		return " " + word + " " + codeList(owners)
	}
	if kind, isRemoval := strings.CutSuffix(message, " removed"); isRemoval && id == rule.Removed.ID {
		return fmt.Sprintf("Removed the %s %s%s", prose(plural(kind, len(names))), list, place("from"))
	}
	if kind, isNew := strings.CutPrefix(message, "new "); isNew && id == rule.Added.ID && kind != "overload" && kind != "type parameter" {
		return fmt.Sprintf("New %s %s%s", prose(plural(kind, len(names))), list, place("in"))
	}
	if len(names) == 1 && len(owners) == 1 {
		list = code(owners[0] + "." + names[0])
	} else {
		list += place("in")
	}
	if id == rule.Deprecated.ID {
		return list
	}
	return list + ": " + sentence(message)
}

// sentence keeps a message's plain words plain, and puts what lies between its first and last other word in one code span.
func sentence(message string) string {
	if parts := fromTo.FindStringSubmatch(message); parts != nil {
		return sentence(parts[1]) + " to " + sentence(parts[2])
	}
	if lead, call, isCall := strings.Cut(message, " calls of ("); isCall {
		return sentence(lead) + " calls of " + code("("+call)
	}
	words := strings.Split(message, " ")
	isCode := func(word string) bool { return prose(word) != word }
	first := slices.IndexFunc(words, isCode)
	if first < 0 {
		return message
	}
	end := len(words)
	for !isCode(words[end-1]) {
		end--
	}
	return strings.Join(slices.Concat(words[:first], []string{code(strings.Join(words[first:end], " "))}, words[end:]), " ")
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
