package gate

import (
	"fmt"
	"slices"
	"strings"
	"time"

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
			if f := &r.Findings[i]; f.Failing && (!rule.StopsAGate(f) || f.Rule == rule.FirstRelease.ID) {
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
	if strings.Contains(text, "\r\n") {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}
	before, _ := Parse(path, text)
	after, err := Parse(path, text+added)
	if err != nil {
		return nil, 0, fmt.Errorf("cannot add to the policy, which is left as it was; write its accept list as [[accept]] tables: %w", err)
	}
	p.Acceptances, p.exact = append(p.Acceptances, after.Acceptances[len(before.Acceptances):]...), nil
	if !strings.HasSuffix(string(content), text) {
		// It was not UTF-8, which is all that TOML allows.
		content = []byte(text)
	}
	return append(slices.Clip(content), added...), count, nil
}

func trailingBreaks(text string) int {
	return strings.Count(text[len(strings.TrimRight(text, "\r\n")):], "\n")
}
