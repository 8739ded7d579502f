package gate

import (
	"fmt"
	"slices"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/safetext"
)

const (
	// maxSuggested is how many symbols a failure offers to accept under one rule.
	maxSuggested = 12
	// listWidth is where a list of symbols goes on to the next line.
	listWidth = 110
)

// suggest writes the [[accept]] blocks that would wave findings through, one for each rule.
func suggest(findings []*report.Finding, pkg string) string {
	return strings.Join(acceptBlocks(findings, pkg, maxSuggested, "why this is safe"), "\n")
}

func acceptBlocks(findings []*report.Finding, pkg string, most int, reason string) (blocks []string) {
	var rules []string
	symbols, seen := map[string][]string{}, map[[2]string]bool{}
	for _, finding := range findings {
		if symbols[finding.Rule] == nil {
			rules = append(rules, finding.Rule)
		}
		if key := [2]string{finding.Rule, finding.Symbol}; !seen[key] {
			seen[key], symbols[finding.Rule] = true, append(symbols[finding.Rule], finding.Symbol)
		}
	}
	for _, id := range rules {
		block := "[[accept]]\nrule = " + tomlText(id) + "\n"
		if pkg != "" {
			block += "package = " + tomlText(pkg) + "\n"
		}
		blocks = append(blocks, block+symbolLines(symbols[id], most)+"reason = "+tomlText(reason)+"\n")
	}
	return blocks
}

// symbolLines names symbols exactly, since a glob would also accept what nobody has read.
func symbolLines(symbols []string, most int) string {
	if slices.Contains(symbols, "") {
		return ""
	}
	exact := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`)
	if len(symbols) == 1 {
		return "symbol = " + tomlText(exact.Replace(symbols[0])) + "\n"
	}
	text, line := "", "symbol = ["
	for i, symbol := range symbols[:min(len(symbols), most)] {
		quoted := tomlText(exact.Replace(symbol))
		switch {
		case i == 0:
			line += quoted
		case len(line)+len(quoted) > listWidth:
			text, line = text+line+",\n", "  "+quoted
		default:
			line += ", " + quoted
		}
	}
	text += line + "]\n"
	if extra := len(symbols) - most; extra > 0 {
		text += fmt.Sprintf("# and %d more; a symbol may be a glob, such as \"legacy.*\"\n", extra)
	}
	return text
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
