package python

import (
	"slices"
	"strings"

	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
)

// collect binds what some statements define.
func (s *scope) collect(statements []py.Statement, checkOnly bool) {
	var decorators []decorator
	for i := 0; i < len(statements); i++ {
		st := statements[i]
		s.module.fail(py.CheckOperands(st.Tokens))
		if st.Keyword() == "@" {
			decorators = append(decorators, readDecorator(st.Tokens[1:]))
			continue
		}
		d := definition{place: s.module.place(st.Tokens[0]), checkOnly: checkOnly, decorators: decorators}
		decorators = nil
		switch st.Keyword() {
		case "def", "class":
			defined := d
			s.define(&defined, st)
		case "if", "try":
			n := 1
			for i+n < len(statements) && slices.Contains([]string{"elif", "else", "except", "finally"}, statements[i+n].Keyword()) {
				n++
			}
			s.branches(statements[i:i+n], checkOnly)
			i += n - 1
		case "import", "from":
			s.imports(d, st.Tokens)
		case "del":
			for _, target := range st.Tokens[1:].Split(",") {
				if len(target) == 1 {
					delete(s.byName, target[0].Text)
				}
			}
		default:
			if st.Body == nil && st.Tokens[0].Kind != py.String {
				// A text after an assignment documents it.
				d.documentation = docstringOf(statements[i+1:])
				s.assignment(d, st.Tokens)
			}
			s.collect(st.Body, checkOnly)
		}
	}
}

// branches reads every branch, and the likeliest last so that its definitions win.
func (s *scope) branches(chain []py.Statement, checkOnly bool) {
	test := py.Spell(chain[0].Tokens[1:])
	aboutChecking := strings.HasSuffix(test, "TYPE_CHECKING") || strings.HasSuffix(test, "MYPY")
	negated := strings.HasPrefix(test, "not ")
	if strings.Contains(test, `__name__=="__main__"`) && s.module.own == nil {
		chain = chain[1:]
	}
	order := slices.Clone(chain)
	forOldPython := strings.Contains(test, "version_info<") || strings.HasSuffix(test, "PY2")
	if prefersElse := forOldPython || negated && aboutChecking; !prefersElse {
		slices.Reverse(order)
	}
	s.branching++
	for _, branch := range order {
		s.collect(branch.Body, checkOnly || aboutChecking && !negated && branch.Keyword() == "if")
	}
	s.branching--
}

func (s *scope) define(d *definition, st py.Statement) {
	t := st.Tokens
	if d.async = t[0].Text == "async"; d.async {
		t = t[1:]
	}
	d.name, d.header = t.At(1).Text, slices.Clone(t[min(2, len(t)):])
	if t.At(1).Kind != py.Name || !validHeader(d.header, t[0].Text == "def") {
		s.module.fail(&py.SyntaxError{Line: d.place.Line, Message: "cannot read the header of this " + t[0].Text})
		return
	}
	d.documentation = docstringOf(st.Body)
	if d.documentation != undocumented {
		d.docstring = st.Body[0].Tokens[0].Value()
	}
	if t[0].Text == "class" {
		d.kind, d.body = class, &scope{module: s.module, parent: s, class: d, byName: map[string]*definition{}}
		d.body.collect(st.Body, false)
		s.bind(d)
		return
	}
	d.kind, d.yields = function, d.async && yields(st.Body)
	s.bind(d)
	if d.name == hookName || s.class == nil && mayBeHook(st.Body) {
		d.statements = py.CloneStatements(st.Body)
	}
	if s.class != nil {
		d.returnsSelf = len(st.Body) > 0 && st.Body[len(st.Body)-1].Tokens.Match(0, "return", "self", "")
		s.methodBody(d, st.Body)
	}
}

// yields reports whether a function's own body has a yield.
func yields(body []py.Statement) bool {
	return slices.ContainsFunc(body, func(st py.Statement) bool {
		return st.Keyword() != "def" && st.Keyword() != "class" && (py.Mentions(st.Tokens, "yield") || yields(st.Body))
	})
}

func validHeader(header py.Tokens, isFunction bool) bool {
	generics, parameters, rest := py.SplitHeader(header)
	if len(generics) > surface.MaxNesting {
		return false
	}
	if !isFunction {
		return len(rest) == 0
	}
	hasParameters, endsWell := len(header) > len(rest), len(rest) == 0 || rest[0].Text == "->"
	return hasParameters && endsWell && !slices.ContainsFunc(parameters, isMalformedParameter)
}

func isMalformedParameter(p py.Tokens) bool {
	if p[0].Text == "*" || p[0].Text == "**" || p[0].Text == "/" {
		p = p[1:]
	}
	if len(p) == 0 {
		return false
	}
	hasMore := len(p) > 2 && (p[1].Text == ":" || p[1].Text == "=")
	return p[0].Kind != py.Name || len(p) > 1 && !hasMore
}

func (s *scope) assignment(d definition, t py.Tokens) {
	switch {
	case t[0].Text == "__all__" && s.parent == nil:
		s.module.allStatements = append(s.module.allStatements, slices.Clone(t[1:]))
	case t[0].Text == "type" && t.At(1).Kind == py.Name && t.Find("=") > 0:
		d.kind, d.name = typeAlias, t[1].Text
		d.header, d.value = cut(slices.Clone(t[2:]), "=")
		s.bind(&d)
	case t[0].Kind == py.Name && t.Match(1, ":"):
		d.name = t[0].Text
		d.annotation, d.value = cut(slices.Clone(t[2:]), "=")
		s.bind(&d)
	case t.Find("=") > 0:
		s.targets(d, t.Split("="))
	}
	if s.parent == nil {
		s.module.noteComputedNames(t)
	}
}

func (s *scope) targets(template definition, parts []py.Tokens) {
	if len(parts) < 2 {
		return
	}
	value := slices.Clone(parts[len(parts)-1])
	for _, target := range parts[:len(parts)-1] {
		target = py.Unbracketed(target)
		for _, name := range target.Split(",") {
			if d := template; len(name) == 1 && name[0].Kind == py.Name {
				d.name = name[0].Text
				// `__getattr__, __dir__ = attach(…)` is the one use of a value that is shared out.
				if len(target) == 1 || d.name == hookName {
					d.value = value
				}
				s.bind(&d)
			}
		}
	}
}

func (s *scope) imports(template definition, t py.Tokens) {
	at := t.Find("import")
	if at < 0 {
		s.module.fail(&py.SyntaxError{Line: template.place.Line, Message: `expected "import"`})
		return
	}
	template.kind = imported
	if at > 0 {
		template.from = s.module.absolute(py.Spell(t[1:at]))
	}
	for _, item := range py.Unbracketed(t[at+1:]).Split(",") {
		d := template
		name, length := py.Dotted(item)
		d.name, d.place = item.At(length+1).Text, s.module.place(item[0])
		if d.owner, d.path = s, strings.TrimPrefix(d.from+"."+name, "."); name == "" {
			d.path = d.from
		}
		switch d.repeated = d.name == name; {
		case item[0].Text == "*":
			s.module.stars = append(s.module.stars, &d)
			continue
		case at > 0:
			d.original = name
		case d.name == "":
			name, _, _ = strings.Cut(name, ".")
			fallthrough
		default:
			d.from = name
		}
		if d.name == "" {
			d.name = name
		}
		s.bind(&d)
	}
}
