package render

import (
	"slices"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
)

const (
	// fewSymbols is how many further symbols an entry names, where it need not name all.
	fewSymbols = 3
	// listWidth is where a list of symbols goes on to the next line.
	listWidth = 110
	// manySiblings is the number of names from which their owner is written once, as in a.{b, c, d}.
	manySiblings = 3
)

// splitSymbol cuts a symbol after its last dot.
func splitSymbol(symbol string) (owner, name string) {
	at := strings.LastIndexByte(symbol, '.') + 1
	return symbol[:at], symbol[at:]
}

func lastName(symbol string) string {
	_, name := splitSymbol(symbol)
	return name
}

// namesAll reports whether a reader must see every symbol of such a finding: what is gone, and what was not read.
func namesAll(f *report.Finding) bool {
	isGone := f.New == "" || f.Rule == rule.Removed.ID || f.Rule == rule.Renamed.ID
	return f.Rule == rule.NotInspected.ID || isGone && !isSampled(f)
}

// otherSymbols lists the symbols of an entry beside its examples. Unless the entry is a sample, only copies of a name are left out.
func otherSymbols(e entry) []string {
	first := e.findings[0]
	seen := map[string]bool{}
	for _, f := range e.examples {
		seen[f.Symbol] = true
	}
	var named []string
	copies, left := map[string]int{}, 0
	for _, f := range e.findings {
		if seen[f.Symbol] {
			continue
		}
		seen[f.Symbol] = true
		name := lastName(f.Symbol)
		if isSampled(first) {
			name = ""
		}
		if copies[name]++; copies[name] <= fewSymbols || namesAll(first) {
			named = append(named, f.Symbol)
		} else {
			left++
		}
	}
	lines := wrap(bySiblings(named))
	if left > 0 {
		lines[len(lines)-1] += " and " + number(left) + " more"
	}
	return lines
}

// bySiblings sorts symbols, and writes those of one owner together.
func bySiblings(symbols []string) (parts []string) {
	slices.Sort(symbols)
	var owners []string
	siblings := map[string][]string{}
	for _, symbol := range symbols {
		owner, name := splitSymbol(symbol)
		if siblings[owner] == nil {
			owners = append(owners, owner)
		}
		siblings[owner] = append(siblings[owner], name)
	}
	for _, owner := range owners {
		if names := siblings[owner]; owner != "" && len(names) >= manySiblings {
			for _, line := range wrap(names) {
				parts = append(parts, owner+"{"+line+"}")
			}
			continue
		}
		for _, name := range siblings[owner] {
			parts = append(parts, owner+name)
		}
	}
	return parts
}

// wrap joins parts with commas, in lines of about listWidth.
func wrap(parts []string) (lines []string) {
	for _, part := range parts {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(part) < listWidth {
			lines[last] += ", " + part
		} else {
			lines = append(lines, part)
		}
	}
	return lines
}

// firstFew names the first symbols of a list, and counts the rest.
func firstFew(symbols []string) string {
	if len(symbols) <= fewSymbols {
		return strings.Join(symbols, ", ")
	}
	return strings.Join(symbols[:fewSymbols], ", ") + " and " + number(len(symbols)-fewSymbols) + " more"
}
