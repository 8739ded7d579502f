package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pkgdiff/internal/gate"
	"pkgdiff/internal/nearest"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/upgrade"
)

// namedFew is how many packages a note or an error names.
const namedFew = 12

func someOf(names []string) string {
	if more := len(names) - namedFew; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:namedFew], ", "), more)
	}
	return strings.Join(names, ", ")
}

// selectMoves keeps the moves whose package matches a glob, and names the others. With no glob it keeps all.
func selectMoves(moves []upgrade.Move, globs []string) (kept []upgrade.Move, leftOut []string, err error) {
	if len(globs) == 0 {
		return moves, nil, nil
	}
	matched := map[string]bool{}
	var moved []string
	for _, move := range moves {
		pin, wanted := cmp.Or(move.New, move.Old), false
		for _, glob := range globs {
			matches := func(name string) bool {
				return gate.Glob(move.Ecosystem.NormalName(glob), move.Ecosystem.NormalName(name))
			}
			if matches(pin.Name) || slices.ContainsFunc(pin.Aliases, matches) {
				matched[glob], wanted = true, true
			}
		}
		if moved = append(moved, pin.Name); wanted {
			kept = append(kept, move)
		} else {
			leftOut = append(leftOut, pin.Name)
		}
	}
	for _, glob := range globs {
		if !matched[glob] {
			return nil, nil, unmatchedGlob(glob, distinct(moved))
		}
	}
	return kept, distinct(leftOut), nil
}

func distinct(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}

func unmatchedGlob(glob string, moved []string) error {
	if len(moved) == 0 {
		return fmt.Errorf("--only %s matches nothing, since no package moves; check the lockfiles, or leave --only out", glob)
	}
	hint := "those that move are " + someOf(moved)
	if guess := nearest.Name(glob, moved); nearest.Distance(glob, guess) <= 2 {
		hint = "did you mean " + guess + "?"
	}
	return fmt.Errorf("--only %s matches no package that moves; %s", glob, hint)
}

// selectSymbols keeps the findings whose symbol matches a glob, and those that say what could not be read.
func selectSymbols(r *report.Report, globs []string) {
	if len(globs) == 0 {
		return
	}
	total, matched := len(r.Findings), map[string]bool{}
	r.Findings = slices.DeleteFunc(r.Findings, func(f report.Finding) bool {
		wanted := rule.StopsAGate(&f) || f.Rule == rule.NotInspected.ID
		for _, glob := range globs {
			if concernsSymbol(glob, f.Symbol) {
				matched[glob], wanted = true, true
			}
		}
		return !wanted
	})
	r.Summary.FindingsLeftOut = total - len(r.Findings)
	for _, glob := range globs {
		if !matched[glob] {
			r.Notes = append(r.Notes, "no finding matches --symbol "+glob+": it did not change, or has another name")
		}
	}
}

// concernsSymbol matches whole names anywhere in a path, so "send" finds "sdk/net.Client.send.options".
// It also takes a change to what holds the wanted name, as when Client is removed and "Client.send" is asked for.
func concernsSymbol(glob, symbol string) bool {
	dots := strings.NewReplacer("/", ".", ":", ".")
	glob, symbol = dots.Replace(glob), "."+dots.Replace(symbol)+"."
	for i := range len(glob) {
		isHolder := glob[i] == '.' && strings.Trim(glob[:i], "*") != "" && gate.Glob("*."+glob[:i]+".", symbol)
		if isHolder {
			return true
		}
	}
	return gate.Glob("*."+glob+".*", symbol)
}
