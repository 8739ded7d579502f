package python

import (
	"slices"
	"strings"

	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// Python lets one name hold values of unrelated types in turn. So each assignment to a name with no
// annotation makes a new variable, and where branches meet, another holds what any of them left.

// maxMerged is how many values may meet in one variable.
const maxMerged = 16

// frame is the names of a module, a class, a function or a comprehension, at the point that has been reached.
type frame struct {
	parent *frame
	scope  *scope
	names  map[string]*binding
	// changes lists what each assignment replaced, so that a branch can be undone.
	changes []change
	// later holds the bodies of functions, which see the names as they are at the end.
	later []func()
	// method is set in the frame of one, and self is its first parameter.
	method *definition
	self   *surface.Symbol
	// first holds the first value of each name with no annotation. It is kept only where a checker would look.
	first map[string]*surface.Symbol
	// probed holds the members whose presence the code has tested.
	probed          map[string]bool
	returns, yields bool
}

// binding is what a name means: a variable, or an import, a function or a class.
type binding struct {
	symbol     *surface.Symbol
	definition *definition
	annotated  bool
	// empty names the built-in collection that a variable is, if nothing has been put in it yet.
	empty string
	// tolerated marks an import that may fail.
	tolerated bool
}

type change struct {
	name string
	*binding
}

func (f *frame) bind(name string, b *binding) {
	if f.names == nil {
		f.names = map[string]*binding{}
	}
	f.changes, f.names[name] = append(f.changes, change{name, f.names[name]}), b
}

// enter reads something in a new frame.
func (r *reader) enter(f *frame, read func()) {
	f.parent, r.frame = r.frame, f
	read()
	r.frame = f.parent
}

// within reads the body of a module, a class or a function.
func (r *reader) within(f *frame, body []py.Statement) *code.Node {
	return r.gather(func() {
		r.enter(f, func() {
			r.statements(body)
			f.publish()
			if f.scope.class != nil {
				f.parent.later = append(f.parent.later, f.later...)
				return
			}
			for i := 0; i < len(f.later); i++ {
				f.later[i]()
			}
		})
	})
}

// publish lets other code see the values that a module's or a class's variables ended with.
func (f *frame) publish() {
	for name, b := range f.names {
		if d := f.scope.byName[name]; d != nil && b != nil && b.symbol != nil && d.kind == variable && !d.value.Match(0, "None", "") {
			d.inferred = b.symbol.Value
		}
	}
}

// lookUp gives nil for a name that is neither bound nor defined further on.
func (r *reader) lookUp(name string) *binding {
	seesClass := true
	for f := r.frame; f != nil; f = f.parent {
		isClass := f.scope.class != nil
		if b := f.names[name]; b != nil && (!isClass || seesClass) {
			return b
		}
		switch d := f.scope.byName[name]; {
		case d == nil || isClass || f.parent != nil && f.parent.scope == f.scope:
		case d.kind == variable:
			return &binding{}
		default:
			return &binding{definition: d, tolerated: d.conditional}
		}
		seesClass = seesClass && f.parent != nil && f.parent.scope == f.scope
	}
	return nil
}

// paths gathers what the branches of one statement leave in their names.
type paths struct {
	*reader
	order []string
	left  map[string][]*binding
	// count is how many branches go on to the next statement.
	count int
}

func (r *reader) fork() *paths { return &paths{reader: r, left: map[string][]*binding{}} }

// branch reads one, which ends with some statements, and then takes back what it bound.
func (p *paths) branch(last []py.Statement, read func()) *code.Node {
	f := p.frame
	first := len(f.changes)
	block := p.gather(read)
	goesOn, seen := !leaves(last), map[string]bool{}
	for _, c := range slices.Backward(f.changes[first:]) {
		if b := f.names[c.name]; !seen[c.name] && b != nil && (goesOn || b.annotated) {
			if p.left[c.name] == nil {
				p.order = append(p.order, c.name)
			}
			p.left[c.name] = append(p.left[c.name], b)
		}
		seen[c.name], f.names[c.name] = true, c.binding
	}
	if f.changes = f.changes[:first]; goesOn {
		p.count++
	}
	return block
}

// leaves reports whether some statements never go on to the one after their loop or their branch.
func leaves(body []py.Statement) bool {
	return len(body) > 0 && (body[len(body)-1].Keyword() == "return" || body[len(body)-1].Keyword() == "raise")
}

// join binds each name to what the branches left. With mayPass, none of them need have run.
func (p *paths) join(at py.Token, mayPass bool) {
	for _, name := range p.order {
		all := p.left[name]
		if earlier := p.frame.names[name]; earlier != nil && (mayPass || len(all) < p.count) {
			all = append(all, earlier)
		}
		at.Text = name
		p.frame.bind(name, p.merged(at, all))
	}
	p.budget.Spend(len(p.order))
}

func (r *reader) merged(at py.Token, all []*binding) *binding {
	if filled := slices.DeleteFunc(slices.Clone(all), func(b *binding) bool { return b.empty != "" }); len(filled) > 0 {
		all = filled
	}
	var defined *binding
	values := []*code.Node{{}}
	for _, b := range all[:min(len(all), maxMerged)] {
		switch {
		case len(all) == 1 || b.annotated:
			return b
		case b.definition == nil:
			values = append(values, r.reference(at, b.symbol))
		case !r.meaningOf(b.definition).missing:
			// Of some imports that stand in for each other, the first that works is used.
			return b
		case defined == nil:
			defined = b
		}
	}
	if defined != nil {
		return defined
	}
	// A None among them is usually a start that the program replaces or tests for.
	either := r.node(code.Present, at, r.node(code.Branch, at, values...))
	return &binding{symbol: r.variable(at, either).Symbol}
}

// conditions reads an if with its other branches.
func (r *reader) conditions(chain []py.Statement) {
	p, outer := r.fork(), r.guards
	var last *code.Node
	for i, st := range chain {
		var next *code.Node
		if st.Keyword() == "else" {
			next = p.branch(st.Body, func() { r.statements(st.Body) })
		} else {
			test := r.expression(st.Tokens[1:])
			inElse := r.guardsUnder(st.Tokens[1:])
			next = r.node(code.Branch, st.Tokens[0], test, p.branch(st.Body, func() { r.statements(st.Body) }))
			r.guards = inElse
		}
		// A long chain is cut, so that the tree stays shallow.
		if i%surface.MaxNesting == 0 {
			r.emit(next)
		} else {
			last.Parts = append(last.Parts, next)
		}
		if last = next; st.Keyword() == "else" {
			break
		}
	}
	r.guards = outer
	p.join(chain[0].Tokens[0], chain[len(chain)-1].Keyword() != "else")
}

// guardsUnder sets those that hold under a test, and gives those for its other branches.
func (r *reader) guardsUnder(test py.Tokens) (inElse guards) {
	if r.testsVersion(test) {
		isAboutPython := py.Mentions(test, "sys") || py.Mentions(test, "PY2") || py.Mentions(test, "PY3")
		r.missingImports, r.someVersions = true, r.someVersions || !isAboutPython
	}
	if py.Mentions(test, "hasattr") || py.Mentions(test, "find_spec") {
		r.missingImports = true
	}
	inElse = r.guards
	r.checking = r.checking || test.Match(len(test)-1, "TYPE_CHECKING") && !test.Match(0, "not")
	return inElse
}

// testsVersion reports whether a test reads an installed version, itself or through a constant.
// A variable that is only called "version" is the program's own business.
func (r *reader) testsVersion(test py.Tokens) bool {
	for i, token := range test {
		if token.Kind != py.Name {
			continue
		}
		switch name := token.Text; {
		case name == "__version__" || name == "version_info" || name == "__version_info__":
			return true
		case name == "version" && test.Match(i+1, "(") && test.At(i+2).Kind == py.String:
			return true
		case name != strings.ToUpper(name):
			if d := r.module.byName[name]; d != nil && py.Mentions(d.value[:min(len(d.value), maxFirstValue)], "__version__") {
				return true
			}
		case isVersionConstant(name) && (!test.Match(i-1, ".") || name == "VERSION"):
			return true
		}
	}
	return false
}

// isVersionConstant is true of names such as LIB_VERSION, LIB_V2, IS_LIB_2 and PY2.
func isVersionConstant(name string) bool {
	stem := strings.TrimRight(name, "0123456789_")
	isNumbered := stem != name && (stem == "PY" || stem == "V" || strings.HasSuffix(stem, "_V") || strings.HasPrefix(stem, "IS_"))
	return isNumbered || strings.HasSuffix(name, "VERSION")
}

// attempt reads a try with its handlers.
func (r *reader) attempt(chain []py.Statement) {
	p, outer := r.fork(), r.guards
	body, rest := chain[0].Body, []py.Statement(nil)
	for _, st := range chain[1:] {
		if st.Keyword() == "else" {
			rest = st.Body
		} else if st.Keyword() == "except" && !onlyRaises(st.Body) {
			r.catch(st.Tokens[1:], isOnlyImports(body))
		}
	}
	inner := r.guards
	r.emit(p.branch(slices.Concat(body[max(len(body)-1, 0):], rest), func() {
		r.statements(body)
		r.guards = outer
		r.statements(rest)
	}))
	for _, st := range chain[1:] {
		if st.Keyword() == "except" {
			r.missingImports = inner.missingImports
			r.emit(p.branch(st.Body, func() { r.handler(st) }))
		}
	}
	r.guards = outer
	p.join(chain[0].Tokens[0], false)
	if last := chain[len(chain)-1]; last.Keyword() == "finally" {
		r.statements(last.Body)
	}
}

// catch notes the errors that are caught. One that catches everything is a guard only around imports alone.
func (r *reader) catch(errors py.Tokens, onlyImports bool) {
	catchesAll := len(errors) == 0 || py.Mentions(errors, "Exception") || py.Mentions(errors, "BaseException")
	r.missingImports = r.missingImports || py.Mentions(errors, "ImportError") || py.Mentions(errors, "ModuleNotFoundError") || catchesAll && onlyImports
	r.missingMembers = r.missingMembers || py.Mentions(errors, "AttributeError")
}

func onlyRaises(body []py.Statement) bool {
	return len(body) > 0 && body[len(body)-1].Keyword() == "raise" && !returns(body)
}

func isOnlyImports(body []py.Statement) bool {
	return !slices.ContainsFunc(body, func(st py.Statement) bool {
		return st.Keyword() != "import" && st.Keyword() != "from" && !st.Tokens.Match(1, "=", "True")
	})
}

func (r *reader) handler(st py.Statement) {
	errors, name := split(st.Tokens[1:], "as")
	isGroup := errors.Match(0, "*")
	if isGroup {
		errors = errors[1:]
	}
	if len(errors) > 0 {
		r.emit(r.expression(errors))
	}
	if len(name) == 1 && isGroup {
		r.assign(name, r.node(code.Opaque, name[0]))
	} else if len(name) == 1 {
		r.assign(name, r.typed(r.instancesOf(errors), name[0]))
	}
	r.statements(st.Body)
}

// instancesOf is the type that a class, or a tuple of classes, stands for.
func (r *reader) instancesOf(classes py.Tokens) *surface.Type {
	if classes.Match(0, "(") {
		classes = py.Unbracketed(classes)
	}
	return surface.UnionOf(r.context().typesOf(classes.Split(","))...)
}

// loop reads a for or a while, and its else.
func (r *reader) loop(chain []py.Statement) {
	p, st := r.fork(), chain[0]
	t, isAsync := withoutAsync(st.Tokens)
	if t.Match(0, "while") {
		test := r.expression(t[1:])
		r.emit(r.node(code.Branch, t[0], test, p.branch(nil, func() { r.statements(st.Body) })))
	} else {
		targets, collection := split(t[1:], "in")
		item := r.item(t[0], r.expression(collection), isAsync)
		r.emit(p.branch(nil, func() {
			r.assign(targets, item)
			r.statements(st.Body)
		}))
	}
	p.join(t[0], true)
	for _, other := range chain[1:] {
		p = r.fork()
		r.emit(p.branch(other.Body, func() { r.statements(other.Body) }))
		p.join(t[0], true)
	}
}

func (r *reader) item(at py.Token, collection *code.Node, isAsync bool) *code.Node {
	n := r.node(code.Item, at, collection)
	if n.Line = collection.Line; isAsync {
		n.Flags |= code.Async
	}
	return n
}
