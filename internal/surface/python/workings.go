package python

import (
	"regexp"
	"slices"
	"strings"

	"pkgdiff/internal/lex/py"
)

// A class's workings are the members that it keeps for itself and spells as public:
// it documents its members, says nothing of these, and uses them in its own methods.

// citedName finds the names that a docstring sets apart from its prose: quoted, after a dot, or heading an entry.
var citedName = regexp.MustCompile("(?m)(?:[`.]|var |attribute:: |^[ \t*-]*)(\\w+)")

// workingsOf lists them for a class.
func (c context) workingsOf(d *definition) map[string]bool {
	if d.documentation == undocumented || d.owner.module.generated || !d.body.documentsMostNames() {
		return nil
	}
	offered := map[string]bool{}
	docstring := d.docstring
	if constructor := d.body.byName["__init__"]; constructor != nil {
		docstring += "\n" + constructor.docstring
		_, parameters, _ := py.SplitHeader(constructor.header)
		for _, parameter := range parameters {
			offered[parameter[0].Text] = true
		}
	}
	for _, cited := range citedName.FindAllStringSubmatch(docstring, -1) {
		offered[cited[1]] = true
	}
	workings, ancestors := map[string]bool{}, c.lineage(d)
	// A method may be documented where a base declares it.
	mayOverride := c.hasOutsideBase(d)
	for name := range d.body.selfReads {
		member := d.body.byName[name]
		if member == nil || isPrivate(name) || offered[name] || c.readme.members[name] || member.isDocumented() {
			continue
		}
		isState := member.onInstance && member.annotation == nil
		isStep := member.kind == function && len(member.decorators) == 0 && !mayOverride
		inherited := slices.ContainsFunc(ancestors, func(one *definition) bool { return one != d && one.body.byName[name] != nil })
		workings[name] = c.budget.Spend(len(ancestors)) && (isState || isStep) && !inherited
	}
	return workings
}

// isDocumented also takes a comment that starts with "#:", on the definition's line or the one before.
func (d *definition) isDocumented() bool {
	if d.documentation != undocumented {
		return true
	}
	text, at := d.owner.module.text, int(d.place.Offset)
	if d.kind != variable || at >= len(text) {
		return false
	}
	const longestLine = 300
	ownLine, _, _ := strings.Cut(text[at:min(at+longestLine, len(text))], "\n")
	linesBefore := strings.Split(text[max(at-longestLine, 0):at], "\n")
	lineBefore := linesBefore[max(len(linesBefore)-2, 0)]
	return strings.Contains(ownLine, "#:") || strings.HasPrefix(strings.TrimSpace(lineBefore), "#:")
}
