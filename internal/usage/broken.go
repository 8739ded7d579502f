package usage

import (
	"cmp"
	"slices"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/safetext"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
	"pkgdiff/internal/surface/notation"
	"pkgdiff/internal/usage/check"
)

// fault is a use that fitted before the upgrade, and does not after it.
type fault struct {
	at    line
	sites [2]*check.Site
	cause string
}

// The rules that can explain a fault.
var (
	lostRules   = []*rule.Rule{rule.Removed, rule.Renamed, rule.KindChanged, rule.Unlisted, rule.AccessNarrowed}
	outputRules = []*rule.Rule{rule.OutputWidened, rule.OutputOptional, rule.TypeChanged}
	inputRules  = []*rule.Rule{rule.InputRequired, rule.InputNarrowed, rule.TypeChanged, rule.Removed, rule.Renamed}
	wantedRules = map[check.Use][]*rule.Rule{
		check.Names: lostRules, check.Reads: lostRules,
		check.Calls:     {rule.KindChanged, rule.TypeChanged, rule.AccessNarrowed, rule.OverloadRemoved},
		check.Completes: {rule.InputRequired, rule.AbstractAdded, rule.OverloadRemoved, rule.ParameterMoved},
		check.Offers:    {rule.Removed, rule.Renamed, rule.ParameterMoved, rule.TypeParametersChanged, rule.OverloadRemoved},
		check.Gives:     {rule.InputNarrowed, rule.TypeChanged, rule.ParameterMoved},
		check.Writes:    {rule.AccessNarrowed},
		check.Overrides: {rule.Removed, rule.Renamed, rule.TypeChanged, rule.KindChanged},
	}
)

// markBroken puts each fault under the findings that explain it, or under a new one.
func (m *marker) markBroken() {
	var loads, imports, others, following []fault
	m.eachSite(after, func(s *check.Site) bool { return s.Grade < check.Doubtful }, func(file int, current, old *check.Site) {
		if old == nil && (current.Follows != nil || m.mayHaveTakenAnything(current)) {
			// The old side could not follow the value either, though a checker can.
			old = &check.Site{Grade: check.Fits, Node: current.Node}
		}
		if old == nil || old.Grade <= current.Grade {
			return
		}
		f := fault{line{file, current.Line}, [2]*check.Site{old, current}, current.Cause()}
		switch {
		case current.Follows != nil:
			following = append(following, f)
		case old.Use == check.Loads:
			loads = append(loads, f)
		case old.Node.Module != "":
			imports = append(imports, f)
		default:
			others = append(others, f)
		}
	})
	// The uses of a name go where its import went.
	lost, made := map[*surface.Symbol][]*entry{}, map[[2]string]*entry{}
	// unloaded holds the findings about the modules that left with their packages.
	unloaded := map[string][]*entry{}
	blamed := map[check.Fault][]*entry{}
	for _, f := range slices.Concat(loads, imports, others) {
		old := f.sites[before]
		var explaining []*entry
		if old.Wanted != nil {
			explaining = lost[old.Wanted.Symbol]
		}
		if explaining == nil {
			explaining = m.reached(m.explain(f), f.at.file)
		}
		if len(explaining) == 0 && old.Use == check.Names {
			explaining = unloaded[strings.Split(old.Node.Module, ".")[0]]
		}
		if len(explaining) == 0 {
			explaining = m.unexplained(f, made)
			if old.Use == check.Loads {
				unloaded[old.Node.Module] = explaining
			}
		}
		if old.Use == check.Names && old.Wanted != nil {
			lost[old.Wanted.Symbol] = explaining
		}
		blamed[check.Fault{In: m.notes[after][f.at.file], Key: old.Key}] = explaining
		for _, e := range explaining {
			m.blame(e, f)
		}
	}
	for _, f := range following {
		for _, e := range blamed[*f.sites[after].Follows] {
			if !m.broken[f.at] {
				// Such a cause is only the consequence, so the finding's own words come first.
				e.uses = append(e.uses, use{f.at, e.finding.Message + ", " + f.cause})
			}
		}
		m.broken[f.at] = m.broken[f.at] || len(blamed[*f.sites[after].Follows]) > 0
	}
}

// mayHaveTakenAnything reports whether a use that the old side has no site for was sound there.
// So it is with a callback's result, and in a language where most packages began without types.
func (m *marker) mayHaveTakenAnything(s *check.Site) bool {
	isResult := s.Use == check.Gives && s.Node.Kind == code.Return && from(s.Wanted) != nil
	return isResult || m.programs[before].Language.Annotations && s.Use > check.Names
}

func (m *marker) blame(e *entry, f fault) {
	if f.sites[after].Use == check.Gives && slices.Contains(e.finding.Caveats, rule.Unchecked.ID()) {
		// No checker reads such annotations, and they may say less than the code takes.
		e.suspect(f.at)
		return
	}
	if isOfTypes := f.sites[after].Use == check.Gives || f.sites[after].Grade == check.Partly; isOfTypes && strings.Contains(m.text(f.at), "# type: ignore") {
		// Its author has already said that the types are wrong about it.
		e.suspect(f.at)
		return
	}
	isGone := e.is(rule.Removed, rule.Renamed, rule.EntryPointRemoved, rule.TypesRemoved) && f.sites[after].Use != check.Gives
	if isGone || e.isNew && f.sites[after].Use == check.Names {
		f.cause = ""
	}
	e.uses, e.waived, m.broken[f.at] = append(e.uses, use{f.at, f.cause}), rule.EveryCaveat, true
}

// explain looks at what is used, then at where the value came from, and then at the types of both.
func (m *marker) explain(f fault) []*entry {
	old, current := f.sites[before], f.sites[after]
	if ofModule := m.ofModule(old.Node); old.Node.Module != "" {
		if gone := alike(ofModule, rule.EntryPointRemoved, rule.TypesRemoved); gone != nil && (current.Use == check.Loads || gone[0].is(rule.EntryPointRemoved)) {
			return gone
		}
	}
	rules := wantedRules[current.Use]
	var callee []*entry
	if old.Wanted != nil && current.Use >= check.Completes && current.Use <= check.Gives {
		callee = m.about(before, old.Wanted.From)
	}
	for _, found := range [][]*entry{
		alike(slices.Concat(m.about(after, current.Wanted), m.about(before, old.Wanted)), rules...),
		alike(m.about(before, old.Given), outputRules...),
		alike(callee, rule.OverloadRemoved),
		alike(m.aboutAwaiting(f), rule.KindChanged),
		alike(m.aboutType(before, old.Given), outputRules...),
	} {
		if found != nil {
			return found
		}
	}
	if current.Use == check.Gives {
		return alike(m.aboutType(before, cmp.Or(old.Wanted, old.Given)), rule.InputNarrowed, rule.TypeChanged)
	}
	return nil
}

// aboutAwaiting lists the findings about a callee whose result must now be awaited, or no longer can be.
func (m *marker) aboutAwaiting(f fault) []*entry {
	old, current := f.sites[before].Given, f.sites[after].Given
	if old == nil || current == nil || old.Signature == nil || current.Signature == nil || old.Signature.Async == current.Signature.Async {
		return nil
	}
	if f.sites[after].Use == check.Offers {
		return nil
	}
	return m.about(before, old)
}

// reached drops the packages that only show another's change again, unless the file can get at them.
func (m *marker) reached(explaining []*entry, file int) []*entry {
	return slices.DeleteFunc(explaining, func(e *entry) bool { return e.isEcho && !m.reaches(file, e.moved) })
}

// alike takes the first finding of some rules, with the same change as other packages report it.
func alike(candidates []*entry, rules ...*rule.Rule) (found []*entry) {
	for _, e := range candidates {
		isRepeat := slices.ContainsFunc(found, func(other *entry) bool { return other.moved == e.moved })
		if found == nil && e.is(rules...) || found != nil && e.rule == found[0].rule && !isRepeat {
			found = append(found, e)
		}
	}
	return found
}

// maxDeclaration is how much of a declaration a new finding shows.
const maxDeclaration = 400

// unexplained gives a finding for a fault that no package's own comparison accounts for.
func (m *marker) unexplained(f fault, made map[[2]string]*entry) []*entry {
	origins, moved := m.culprit(f)
	if moved == nil {
		return nil
	}
	symbol := cmp.Or(label(cmp.Or(origins[before], origins[after])), f.sites[before].Node.Module, moved.name())
	if strings.TrimPrefix(symbol, "_") == "default" {
		symbol = moved.name()
	}
	symbol = withNamespace(symbol, f.sites[after].Node)
	key := [2]string{moved.name(), symbol + " " + f.cause}
	if made[key] == nil {
		finding := rule.UseBroken.Finding(symbol, withoutSubject(symbol, f.cause))
		finding.Old, finding.New = safetext.ClipPair(m.declaration(origins[before]), m.declaration(origins[after]), maxDeclaration)
		for side, origin := range origins {
			if origin != nil && m.programs[side].PackageOf(origin.Symbol.File) == moved.name() {
				finding.File = strings.TrimPrefix(origin.Symbol.File, m.programs[side].Installed(moved.name(), ""))
				finding.Line, finding.InOld = int(origin.Symbol.Line), side == before
			}
		}
		if finding.Old == finding.New {
			finding.Old = ""
		}
		finding.Trace = &report.Trace{}
		made[key] = &entry{moved: moved, finding: &finding, rule: rule.UseBroken, isNew: true}
		m.entries = append(m.entries, made[key])
	}
	return []*entry{made[key]}
}

// withNamespace gives the whole dotted name of a type that is gone, since its last part may be as plain as Element.
func withNamespace(symbol string, n *code.Node) string {
	if n.Kind != code.TypeName || !n.Type.Is(surface.External) {
		return symbol
	}
	if name := n.Type.Name; strings.HasSuffix(name, "."+symbol) && !strings.Contains(name, "/") {
		return name
	}
	return symbol
}

// maxOrigins is how far back a value's origins are searched.
const maxOrigins = 12

// culprit finds the nearest declaration of a moved package behind a fault, on both sides. One that changed comes first.
func (m *marker) culprit(f fault) (origins [2]*check.Origin, moved *Moved) {
	old, current := f.sites[before], f.sites[after]
	pairs := [][2]*check.Origin{{old.Wanted, current.Wanted}, {old.Given, current.Given}}
	if m.blamesValue(old, current) {
		slices.Reverse(pairs)
	}
	for i := 0; i < len(pairs) && i < maxOrigins; i++ {
		pair := pairs[i]
		if owner := m.ownerOf(pair); owner != nil && m.declaration(pair[before]) != m.declaration(pair[after]) {
			return pair, owner
		} else if moved == nil && owner != nil {
			origins, moved = pair, owner
		}
		if next := [2]*check.Origin{from(pair[before]), from(pair[after])}; next[before] != nil || next[after] != nil {
			pairs = append(pairs, next)
		}
	}
	for _, pair := range pairs {
		for _, decl := range named(pair[before]) {
			if owner := m.moved[m.programs[before].PackageOf(decl.File)]; moved == nil && owner != nil {
				origins, moved = [2]*check.Origin{{Symbol: decl}}, owner
			}
		}
	}
	if moved == nil && old.Node.Via != nil {
		moved = m.moved[m.programs[before].PackageOf(old.Node.Via.File)]
	}
	if moved != nil {
		return origins, moved
	}
	if class := m.namedInCause(f.cause); class != nil {
		return [2]*check.Origin{after: {Symbol: class}}, m.moved[m.programs[after].PackageOf(class.File)]
	}
	return origins, m.nearestMoved(f.at.file, old.Node.Module)
}

func from(origin *check.Origin) *check.Origin {
	if origin == nil {
		return nil
	}
	return origin.From
}

// ownerOf prefers the new side, where a package may have taken over the declarations that another held for it.
func (m *marker) ownerOf(pair [2]*check.Origin) (owner *Moved) {
	for side, origin := range pair {
		if origin != nil {
			owner = cmp.Or(m.moved[m.programs[side].PackageOf(origin.Symbol.File)], owner)
		}
	}
	if owner != nil && pair[after] == nil {
		return cmp.Or(m.moved[m.programs[before].Dialect.Described(owner.name())], owner)
	}
	return owner
}

func label(origin *check.Origin) string {
	switch {
	case origin == nil || origin.Symbol.Name == "" || origin.Symbol.Kind == surface.Namespace && strings.Contains(origin.Symbol.Name, "/"):
		return ""
	case isPosition(origin.Symbol.Name):
		return ""
	case origin.Holder != nil:
		return origin.Holder.Name + "." + origin.Symbol.Name
	case origin.From != nil && label(origin.From) != "" && origin.Symbol.Kind == surface.Parameter:
		return label(origin.From) + "." + origin.Symbol.Name
	}
	return origin.Symbol.Name
}

// isPosition is true of an item of a tuple, whose name tells a reader nothing.
func isPosition(name string) bool { return strings.Trim(name, "0123456789") == "" }

func (m *marker) declaration(origin *check.Origin) string {
	language := m.programs[before].Language
	switch {
	case origin == nil || origin.Symbol.File == "" || origin.Symbol.Kind == surface.Namespace:
		return ""
	case origin.Signature != nil:
		return notation.Signature(language, origin.Symbol.Name, origin.Signature)
	}
	return notation.Declaration(language, origin.Symbol)
}
