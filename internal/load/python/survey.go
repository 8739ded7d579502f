package python

import (
	"cmp"
	"slices"
	"strings"

	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/load"
	"pkgdiff/internal/rule"
)

// survey is one look at a release. The nodes of its graph are the names of modules.
type survey struct {
	load.Result
	*inspector
	*release
	// previous is nil where there is no release before.
	previous *release
	before   *survey
	// tops and commands are the modules whose failing is the whole package's.
	tops, commands []string
	coreModules    map[string]bool
	// outside holds the imports of other distributions, and runtime the faults that depend on the version of Python.
	outside []outsideImport
	runtime []load.Fault
	// given holds the attributes and modules that any file puts on others.
	given map[string]bool
	// guarded holds the modules that the package imports under a guard.
	guarded map[string]bool
	// knownAs holds the symbol of each module that has gone.
	knownAs map[string]string
	// checked holds the modules whose __all__ has been looked at.
	checked       map[*module]bool
	extendsSearch bool
	steps, placed int
	err           error
}

type outsideImport struct {
	from *module
	imported
}

func newSurvey(in *inspector, r *release) *survey {
	return &survey{
		Result: load.Result{Imports: map[string][]load.Import{}}, inspector: in, release: r,
		given: map[string]bool{}, guarded: map[string]bool{}, knownAs: map[string]string{}, checked: map[*module]bool{},
	}
}

func (s *survey) run() {
	s.link()
	s.checkEmptied()
	s.checkOutside()
	s.checkMarkers()
	s.checkRuntime()
	s.checkData()
	s.checkStubs()
	if s.steps > maxSteps {
		s.Faults = append(s.Faults, load.Fault{
			Rule: rule.LoadUnchecked, Entry: s.Manifest.Name, File: s.Manifest.Path, Unread: true,
			Message: "the search for its imported names and data files is past the limit",
		})
	}
}

// link reads every module, and follows its imports.
func (s *survey) link() {
	s.err = s.parse(s.ordered)
	if s.err != nil {
		for _, m := range s.ordered {
			m.facts = cmp.Or(m.facts, &facts{})
		}
	}
	for _, m := range s.ordered {
		for _, name := range m.given {
			s.given[name] = true
		}
		s.extendsSearch = s.extendsSearch || m.extendsSearch && (isTop(m) || m.parent.parent == nil) && s.isPublic(m)
	}
	s.addEntries()
	for _, m := range s.ordered {
		s.linkModule(m)
	}
}

// earlier links the previous release. Most comparisons never need it.
func (s *survey) earlier() *survey {
	if s.before == nil {
		s.before = newSurvey(s.inspector, s.previous)
		s.before.link()
		s.err = cmp.Or(s.err, s.before.err)
	}
	return s.before
}

func (s *survey) isSure(at place) bool { return at.runs&s.allowed == s.allowed }

// isEvaluated also takes an annotation, which the newest versions put off.
func (s *survey) isEvaluated(at place) bool {
	return at.runs&s.allowed != 0 && s.isSure(place{runs: at.runs | since(firstLazyAnnotations)})
}

func faultAt(r *rule.Rule, m *module, line int32, missing, message string) load.Fault {
	return load.Fault{Rule: r, Node: m.name, File: m.source.Path, Line: int(line), Missing: missing, Message: message}
}

func (s *survey) add(fault load.Fault, caveats rule.Caveats) {
	fault.Caveats = caveats
	s.Faults = append(s.Faults, fault)
}

func (s *survey) linkModule(m *module) {
	if file := cmp.Or(m.source, m.binary); file != nil {
		// Python first loads the packages above.
		above := m.parent
		for above != nil && above.isNamespace() {
			above = above.parent
		}
		if above != nil {
			s.Imports[m.name] = append(s.Imports[m.name], load.Import{File: file.Path, Line: 1, Node: above.name})
		}
	}
	switch {
	case m.unread != "":
		fault := faultAt(rule.LoadUnchecked, m, 1, "", m.unread)
		fault.Key, fault.Unread = m.name, true
		s.add(fault, 0)
	case m.fault != nil:
		fault := faultAt(rule.InvalidSyntax, m, m.fault.Line, "", m.name+" does not parse: "+m.fault.Message)
		if fault.Key, fault.Unread = m.name, true; s.allowed == python2 {
			fault.Rule, fault.Message = rule.LoadUnchecked, m.name+" is for Python 2, and does not parse as Python 3"
		}
		s.add(fault, 0)
	}
	for _, one := range m.imports {
		s.follow(m, one)
	}
	for _, one := range m.uses {
		s.checkUse(m, one)
	}
	for _, one := range m.unbound {
		if s.isEvaluated(one.place) && m.fault == nil && s.has(m, one.name) == no && !s.given[one.name] {
			s.add(faultAt(rule.MissingName, m, one.line, one.name, m.name+" uses "+one.name+" on load, and nothing defines or imports it by then"), 0)
		}
	}
	for _, one := range m.needs {
		s.noteNeed(m, one, "")
	}
}

// follow adds an import to the graph, or says why it fails.
func (s *survey) follow(m *module, one imported) {
	name, isRelative := m.absolute(one.module), strings.HasPrefix(one.module, ".")
	target, missing := s.find(name)
	if !isRelative && s.isStandard(name) {
		s.checkStandard(m, one.place, strings.TrimSuffix(join(name, one.name), "."))
		return
	}
	if one.isLazy {
		return
	}
	if !s.isSure(one.place) {
		s.guarded[name], s.guarded[join(name, one.name)] = true, true
		s.followOnSome(m, one, target, missing)
		return
	}
	if isRelative && climbsOut(m, one.module) {
		s.add(faultAt(rule.MissingFile, m, one.line, one.module, "the import of "+one.module+" leads out of the package"), 0)
		return
	}
	if target != nil && missing == "" && one.name != "" && one.name != "*" {
		child := s.modules[join(name, one.name)]
		_, isBound := target.names[one.name]
		switch {
		case child != nil && target.isPackage && (!isBound || target.names[one.name].isSibling || target == m):
			target = child
		case target.isNamespace() || target.sharesPath && !isBound:
			name, missing = join(name, one.name), join(name, one.name)
		default:
			s.checkName(m, one, target)
		}
	}
	if target != nil && target != m {
		s.Imports[m.name] = append(s.Imports[m.name], load.Import{File: m.source.Path, Line: int(one.line), Node: target.name})
	}
	if missing == "" {
		if one.name == "*" {
			s.checkListed(m, one, target)
		}
		return
	}
	s.checkAbsent(m, one, name, target, missing)
}

// followOnSome checks that a module is there for an import which runs on some allowed versions only.
// What that module needs in turn is not followed, since the graph holds for all versions.
func (s *survey) followOnSome(m *module, one imported, target *module, missing string) {
	if f := one.fallback; f != nil && s.isStandard(f.tried) {
		if part, has := s.library.lacking(f.tried, f.runs&s.allowed); !s.required.provide(topOf(part)) {
			one.runs = f.runs &^ has
		}
	}
	// The standard modules of Python 2 are not known.
	if one.runs &^= python2; missing != "" && s.hasFloor && one.runs&s.allowed != 0 {
		s.checkAbsent(m, one, m.absolute(one.module), target, missing)
	}
}

// checkAbsent judges an import of a module that has no file in the release.
func (s *survey) checkAbsent(m *module, one imported, name string, target *module, missing string) {
	isRelative := strings.HasPrefix(one.module, ".")
	verdict, caveats := s.absence(target, missing)
	switch {
	case verdict == notShipped && (!m.makesModules || s.previous.ships(missing)), verdict == elsewhere && isRelative && s.required.isEmpty():
		s.addMissing(m, one, missing, caveats)
	case verdict == elsewhere && !one.wasTried && !m.makesModules && !m.extendsSearch:
		one.module = name
		s.outside = append(s.outside, outsideImport{m, one})
	}
}

// isStandard is false of a module that the package ships in place of a standard one that some Pythons lack.
func (s *survey) isStandard(name string) bool {
	top := topOf(name)
	isReplaced := s.modules[top] != nil && s.library.modules[top]&s.allowed != s.allowed
	return s.library.isStandard(name, s.allowed) && !isReplaced && !s.ships(top)
}

func climbsOut(m *module, relative string) bool {
	depth := strings.Count(m.name, ".")
	if m.isPackage {
		depth++
	}
	return len(relative)-len(strings.TrimLeft(relative, ".")) > depth
}

func (s *survey) addMissing(m *module, one imported, missing string, caveats rule.Caveats) {
	fault := faultAt(rule.MissingFile, m, one.line, missing, m.name+" imports "+missing+", which is not shipped")
	// Users know a private module that has gone by what it gave them. One name for each module keeps it one finding.
	if s.previous.ships(missing) && missing == m.absolute(one.module) && s.knownAs[missing] == "" && py.IsIdentifier(one.name) {
		s.knownAs[missing] = join(missing, one.name)
	}
	fault.Missing = cmp.Or(s.knownAs[missing], missing)
	if other := s.folded[strings.ToLower(missing)]; other != nil && other.name != missing {
		fault.Rule, fault.Missing, fault.Message = rule.WrongCase, missing, m.name+" imports "+missing+", and the module is spelled "+other.name
	} else if s.stubs[missing] != nil {
		fault.Message = m.name + " imports " + missing + ", of which only the stub is shipped"
	}
	s.add(fault, caveats)
}

func (s *survey) reachedFrom(nodes []string) map[string]bool {
	reached := map[string]bool{}
	for queue := slices.Clone(nodes); len(queue) > 0; queue = queue[1:] {
		if !reached[queue[0]] {
			reached[queue[0]] = true
			for _, next := range s.Imports[queue[0]] {
				queue = append(queue, next.Node)
			}
		}
	}
	return reached
}
