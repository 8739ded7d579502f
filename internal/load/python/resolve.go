package python

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/rule"
)

// find gives the deepest module on the way to a name, and the first part of that way which is missing.
func (s *survey) find(name string) (deepest *module, missing string) {
	if name == "" {
		return nil, "."
	}
	for prefix := range prefixes(name) {
		if s.modules[prefix] == nil || deepest != nil && !deepest.isPackage {
			return deepest, prefix
		}
		deepest = s.modules[prefix]
	}
	return deepest, ""
}

// whereabouts is what to make of a module that has no file.
type whereabouts uint8

const (
	notShipped whereabouts = iota
	// mayBeMade is for a module that the package's code, or its build, may supply.
	mayBeMade
	// elsewhere is for one that another distribution must supply.
	elsewhere
)

func (s *survey) absence(deepest *module, missing string) (whereabouts, rule.Caveats) {
	wasShipped := s.previous != nil && s.previous.modules[missing] != nil
	isShared, isMade := true, s.isSource && (s.compiles || !wasShipped && isVersionModule(missing))
	for at := deepest; at != nil; at = at.parent {
		isShared = isShared && (at.isNamespace() || at.sharesPath)
		isMade = isMade || at.makesModules && !at.sharesPath || at.binary != nil && at.source == nil
	}
	isMiscased := s.folded[strings.ToLower(missing)] != nil && (deepest != nil || !s.required.provide(missing))
	_, last := splitLast(missing)
	switch {
	case s.given[missing], deepest != nil && s.required.addTo(topOf(missing), last):
		return mayBeMade, 0
	case isShared && !isMiscased && (s.required.provide(missing) || !wasShipped && s.stubs[missing] == nil):
		return elsewhere, 0
	case isMade && !wasShipped:
		return mayBeMade, 0
	case isMade && !s.isSource, s.isSource && !wasShipped && s.Tree.Find("setup.py") != nil:
		return notShipped, rule.NotRead
	case isShared && s.previous != nil && len(s.required.without(s.previous.required)) > 0:
		return notShipped, rule.MayBeProvided
	}
	return notShipped, 0
}

// isVersionModule is true of the files in which build tools write the version.
func isVersionModule(name string) bool {
	_, last := splitLast(name)
	return strings.Trim(last, "_") == "version"
}

// answer is ordered, so that the best of several is the greatest.
type answer uint8

const (
	no answer = iota
	maybe
	yes
)

// maxSteps bounds the modules that are searched for names, through star imports, in one release.
const maxSteps = 5_000_000

// has says whether a module has an attribute once it is loaded.
func (s *survey) has(m *module, name string) answer {
	if _, isBound := m.names[name]; isBound || m.isPackage && s.modules[m.name+"."+name] != nil {
		return yes
	}
	return s.hasUnbound(m, name)
}

// hasUnbound looks for a name that a module does not bind itself.
func (s *survey) hasUnbound(m *module, name string) (best answer) {
	seen := map[*module]bool{m: true}
	for queue := []*module{m}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if s.steps += 1 + len(at.stars); s.steps > maxSteps {
			return maybe
		}
		if at.makesNames || at.binary != nil && at.source == nil {
			best = maybe
		}
		for _, star := range at.stars {
			from, missing := s.find(at.absolute(star))
			switch {
			case missing != "":
				best = maybe
			case from.listing == listedExactly && !from.makesNames:
				if from.listed[name] {
					return yes
				}
			case seen[from], from.listing == unlisted && strings.HasPrefix(name, "_") && !from.makesNames:
			default:
				if _, isBound := from.names[name]; isBound || from.listed[name] || s.modules[from.name+"."+name] != nil {
					return yes
				}
				seen[from], queue = true, append(queue, from)
			}
		}
	}
	return best
}

// isModuleAttribute is true of the names that Python gives every module.
func isModuleAttribute(name string) bool {
	return slices.Contains([]string{
		"__name__", "__doc__", "__file__", "__path__", "__package__", "__spec__", "__loader__", "__dict__", "__builtins__",
		"__cached__", "__class__", "__annotations__", "__dir__", "__getattribute__", "__setattr__",
	}, name)
}

// lacks reports whether a name is a fault. In a module that makes names, it is one only if it used to be written there.
func (s *survey) lacks(m *module, name string) (bool, rule.Caveats) {
	found := s.has(m, name)
	if found == yes || isModuleAttribute(name) || s.given[name] || s.given[m.name+"."+name] {
		return false, 0
	}
	if found == no {
		return true, 0
	}
	return s.wasWritten(m, name) && !s.mentionsAsText(m, name), rule.NotRead
}

func (s *survey) wasWritten(m *module, name string) bool {
	if !s.previous.ships(m.name) || m.source == nil || m.fault != nil {
		return false
	}
	old := s.previous.modules[m.name]
	s.err = cmp.Or(s.err, s.parse([]*module{old}))
	_, wasBound := old.names[name]
	return wasBound || s.previous.ships(m.name+"."+name)
}

// mentionsAsText reports whether a name is still in a module's text apart from __all__, as in a table of lazy names.
func (s *survey) mentionsAsText(m *module, name string) bool {
	if s.steps += int(m.source.Size / 100); s.steps > maxSteps || m.source.Size > archive.MaxTextSize {
		return true
	}
	data, err := m.source.Bytes()
	s.err = cmp.Or(s.err, err)
	count := bytes.Count(data, []byte(`"`+name+`"`)) + bytes.Count(data, []byte(`'`+name+`'`))
	return count > 1 || count == 1 && !m.listed[name]
}

func (s *survey) checkName(m *module, one imported, target *module) {
	isLost, caveats := s.lacks(target, one.name)
	// A package that imports from itself binds the name with that very line.
	if own := target.names[one.name]; target == m && own.isImport && own.line <= one.line && bindsFirst(m, one) {
		found := s.hasUnbound(m, one.name)
		isLost = !s.given[one.name] && !isModuleAttribute(one.name) && (found == no || found == maybe && s.previous.ships(join(m.name, one.name)))
		if found == maybe {
			caveats = rule.NotRead
		}
	}
	if !isLost {
		return
	}
	child := join(target.name, one.name)
	seemsModule := target == m || s.previous.ships(child) || s.stubs[child] != nil || s.folded[strings.ToLower(child)] != nil && !hasCapital(one.name)
	if target.isPackage {
		verdict, more := s.absence(target, child)
		if verdict != notShipped && (seemsModule || !hasCapital(one.name)) {
			return
		}
		if seemsModule {
			s.addMissing(m, one, child, caveats|more)
			return
		}
	}
	fault := faultAt(rule.MissingName, m, one.line, one.name, m.name+" imports "+one.name+" from "+target.name+", which does not have it")
	fault.Key = target.name
	s.add(fault, caveats)
}

func hasCapital(name string) bool { return name != strings.ToLower(name) }

// bindsFirst reports whether no import from another module has bound the name before this one.
func bindsFirst(m *module, one imported) bool {
	own := m.names[one.name]
	return own.isSibling || own.line == one.line
}

// checkListed finds the names that __all__ promises to a star import, and the module lacks.
func (s *survey) checkListed(m *module, one imported, target *module) {
	if target.listing != listedExactly || s.checked[target] {
		return
	}
	s.checked[target] = true
	for _, name := range slices.Sorted(maps.Keys(target.listed)) {
		if isLost, caveats := s.lacks(target, name); isLost {
			fault := faultAt(rule.MissingName, m, one.line, name, m.name+" imports all of "+target.name+", which lists "+name+" and does not have it")
			fault.Key = target.name
			s.add(fault, caveats)
		}
	}
}

// checkUse follows `module.name` as far as it goes through modules.
func (s *survey) checkUse(m *module, use mention) {
	name := m.absolute(use.name)
	if use.name[0] != '.' && s.isStandard(name) {
		s.checkStandard(m, use.place, name)
		return
	}
	var at *module
	for prefix := range prefixes(name) {
		_, last := splitLast(prefix)
		if at != nil {
			if how, isBound := at.names[last]; isBound && !how.isSibling {
				return
			}
		}
		if s.modules[prefix] != nil {
			at = s.modules[prefix]
			continue
		}
		if at == nil || at.source == nil || at.sharesPath || !s.isEvaluated(use.place) {
			return
		}
		verdict, _ := s.absence(at, prefix)
		if isLost, caveats := s.lacks(at, last); isLost && (verdict == notShipped || !at.isPackage) {
			fault := faultAt(rule.MissingName, m, use.line, last, m.name+" uses "+prefix+" on load, which does not exist")
			fault.Key = at.name
			s.add(fault, caveats)
		}
		return
	}
}
