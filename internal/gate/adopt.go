package gate

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/textfile"
)

// Adopt gives a policy file's new content, with an acceptance for each failing finding of some judged reports, and how many that is.
// The policy takes them on too. What could not be read is left to a person, since accepting that hides all later changes to it.
func (p *Policy) Adopt(path string, content []byte, reports []*report.Report, now time.Time) (_ []byte, count int, err error) {
	text := textfile.Decode(content)
	var blocks []string
	for _, r := range reports {
		var failing []*report.Finding
		for i := range r.Findings {
			if f := &r.Findings[i]; f.Failing && isAdoptable(f) {
				failing = append(failing, f)
			}
		}
		count += len(failing)
		blocks = append(blocks, acceptBlocks(failing, r.Subject().Name, len(failing), "already there on "+now.Format(time.DateOnly))...)
	}
	if count == 0 {
		return content, 0, nil
	}
	added := strings.Join(blocks, "\n")
	if text != "" {
		added = strings.Repeat("\n", 2-min(2, trailingBreaks(text))) + added
	}
	before, _ := Parse(path, text)
	after, err := Parse(path, text+added)
	if err != nil {
		return nil, 0, fmt.Errorf("cannot add to the policy, which is left as it was; write its accept list as [[accept]] tables: %w", err)
	}
	p.Acceptances, p.exact = append(p.Acceptances, after.Acceptances[len(before.Acceptances):]...), nil
	return appended(content, added), count, nil
}

// appended adds lines to a file's bytes, with the line ending that it has.
func appended(content []byte, added string) []byte {
	if bytes.IndexByte(content, 0) >= 0 {
		// It is UTF-16, which TOML does not allow, and cannot take more text as it is.
		content, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	}
	ending := "\n"
	if bytes.Contains(content, []byte("\r\n")) {
		ending = "\r\n"
	} else if bytes.Contains(content, []byte("\r")) {
		ending = "\r"
	}
	return append(slices.Clip(content), strings.ReplaceAll(added, "\n", ending)...)
}

func isAdoptable(f *report.Finding) bool {
	return !rule.StopsAGate(f) || f.Rule == rule.FirstRelease.ID
}

// HasUnadoptable reports whether a judged report fails on something that Adopt leaves out.
func HasUnadoptable(r *report.Report) bool {
	return slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return f.Failing && !isAdoptable(&f) })
}

func trailingBreaks(text string) int {
	return strings.Count(text[len(strings.TrimRight(text, "\r\n")):], "\n")
}
