package gate

import (
	"fmt"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/safetext"
)

// maxSuggestions is how many [[accept]] blocks a failure offers.
const maxSuggestions = 10

// suggest writes the [[accept]] blocks that would wave findings through.
func suggest(findings []*report.Finding, r *report.Report) string {
	var blocks []string
	seen := map[string]bool{}
	for _, finding := range findings {
		block := "[[accept]]\nrule = " + tomlText(finding.Rule) + "\n"
		if r.Locked != nil {
			block += "package = " + tomlText(r.Subject().Name) + "\n"
		}
		if finding.Symbol != "" {
			block += "symbol = " + tomlText(strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`).Replace(finding.Symbol)) + "\n"
		}
		if !seen[block] {
			seen[block], blocks = true, append(blocks, block+"reason = \"why this is safe\"\n")
		}
	}
	if extra := len(blocks) - maxSuggestions; extra > 0 {
		blocks = append(blocks[:maxSuggestions], fmt.Sprintf("# and %d more; a symbol may be a glob, such as \"legacy.*\"\n", extra))
	}
	return strings.Join(blocks, "\n")
}

// tomlText also escapes what a terminal or a CI log would act on.
func tomlText(text string) string {
	var quoted strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			quoted.WriteString(`\` + string(r))
		case r < ' ' || r >= 0x7F && r < 0xA0 || r == '#' || r == '`' || safetext.Hidden(r):
			fmt.Fprintf(&quoted, `\U%08X`, r)
		default:
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}
