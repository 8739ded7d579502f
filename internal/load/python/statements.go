package python

import (
	"slices"
	"strings"

	"pkgdiff/internal/lex/py"
)

// context is where a statement stands.
type context struct {
	// runs holds the versions on which it surely runs on load.
	runs            pythons
	inClass, branch bool
}

func (c context) at(token py.Token) place { return place{token.Line, c.runs} }

// only is the context of a branch.
func (c context) only(versions pythons) context { return context{c.runs & versions, c.inClass, true} }

// block reads statements that may run on load.
func (r *reader) block(statements []py.Statement, c context) {
	for i := 0; i < len(statements); i++ {
		st, t := statements[i], statements[i].Tokens
		switch st.Keyword() {
		case "if":
			chain := chainAt(statements[i:], "elif", "else")
			c.runs &^= r.conditional(chain, c)
			i += len(chain) - 1
		case "try":
			chain := chainAt(statements[i:], "except", "else", "finally")
			r.attempt(chain, c)
			i += len(chain) - 1
		case "import", "from":
			r.importing(t, c)
		case "def", "class":
			r.define(&statements[i], c)
		case "del":
			r.deleting(t, c)
		case "raise":
			r.refuses, c.runs = true, 0
		case "assert":
			if py.Mentions(t, "platform") || py.Mentions(t, "version_info") || py.Mentions(t, "os") {
				condition, _ := cutAt(t[1:], ",")
				r.refuses, c.runs = true, c.runs&r.test(condition, 0).holds
			}
		case "with":
			r.bindTargets(t, c)
			if py.Mentions(t, "open") || py.Mentions(t, "catch_warnings") {
				r.evaluate(t[1:], c)
				r.noteData(t, c)
				r.block(st.Body, c)
			} else {
				r.block(st.Body, c.only(0))
			}
		case "global", "nonlocal":
		default:
			if st.Body == nil {
				r.simple(t, c)
			} else {
				r.bindTargets(t, c)
				r.block(st.Body, c.only(0))
			}
		}
	}
}

// chainAt takes a compound statement with the clauses that continue it.
func chainAt(statements []py.Statement, clauses ...string) []py.Statement {
	n := 1
	for n < len(statements) && slices.Contains(clauses, statements[n].Keyword()) {
		n++
	}
	return statements[:n]
}

// conditional reads an if with its branches, and returns the versions on which it ends in an error.
func (r *reader) conditional(chain []py.Statement, c context) (refused pythons) {
	// reached holds the versions that surely get to a branch, and passed those that surely do not.
	reached, passed := everyPython, pythons(0)
	for _, branch := range chain {
		result := outcome{holds: everyPython}
		if branch.Keyword() != "else" {
			result = r.test(branch.Tokens[1:], 0)
			r.bindTargets(branch.Tokens, c)
			r.evaluate(branch.Tokens[1:], c.only(reached))
		}
		if passed|result.fails != everyPython {
			r.block(branch.Body, c.only(reached&result.holds))
			if endsInError(branch.Body) {
				refused |= reached & result.holds
				if isAboutPlatform(branch.Tokens) {
					refused = everyPython
				}
			}
		}
		reached, passed = reached&result.fails, passed|result.holds
	}
	return refused
}

func endsInError(body []py.Statement) bool {
	return len(body) > 0 && (body[len(body)-1].Keyword() == "raise" || body[len(body)-1].Tokens.Match(0, "sys", ".", "exit"))
}

func isAboutPlatform(test py.Tokens) bool {
	return py.Mentions(test, "platform") || test.Match(1, "os", ".", "name")
}

// attempt reads a try. Its body is guarded, unless no handler could catch a failed import.
func (r *reader) attempt(chain []py.Statement, c context) {
	isGuarded := slices.ContainsFunc(chain, func(st py.Statement) bool {
		return st.Keyword() == "except" && !slices.Contains([]string{"KeyError", "IndexError", "KeyboardInterrupt"}, py.Spell(st.Tokens[1:]))
	})
	first := len(r.imports)
	for i, clause := range chain {
		start := len(r.imports)
		r.bindTargets(clause.Tokens, c)
		if keyword := clause.Keyword(); keyword == "finally" || keyword == "try" && !isGuarded {
			r.block(clause.Body, c.only(everyPython))
		} else {
			r.block(clause.Body, c.only(0))
		}
		isFallback := i == 1 && clause.Keyword() == "except" && isGuarded && startsWithImport(chain[0]) && startsWithImport(clause)
		if isFallback && first < start && start < len(r.imports) {
			r.imports[start].fallback = &fallback{join(r.imports[first].module, r.imports[first].name), c.runs}
		}
	}
}

func startsWithImport(clause py.Statement) bool {
	return len(clause.Body) > 0 && (clause.Body[0].Keyword() == "import" || clause.Body[0].Keyword() == "from")
}

// eachImport yields the module, the name within it and the alias of each item of an import.
func eachImport(t py.Tokens, visit func(item py.Token, module, name, alias string)) {
	at := t.Find("import")
	if at < 0 {
		return
	}
	var from strings.Builder
	for _, token := range t[min(1, at):min(at, 2*py.MaxDepth)] {
		from.WriteString(token.Text)
	}
	for _, item := range py.Unbracketed(t[at+1:]).Split(",") {
		name, length := py.Dotted(item)
		switch name = strings.Clone(name); {
		case item[0].Text == "*" && from.Len() > 0:
			visit(item[0], from.String(), "*", "")
		case name == "":
		case from.Len() > 0:
			visit(item[0], from.String(), name, item.At(length+1).Text)
		default:
			visit(item[0], name, "", item.At(length+1).Text)
		}
	}
}

func (r *reader) importing(t py.Tokens, c context) {
	eachImport(t, func(item py.Token, module, name, alias string) {
		one := imported{place: c.at(t[0]), module: module, name: name, wasTried: r.tried[topOf(module)]}
		bound, meaning := name, join(module, name)
		switch {
		case name == "*":
			r.stars = append(r.stars, module)
		case name != "":
			one.line = item.Line
			r.lazyAnnotations = r.lazyAnnotations || meaning == "__future__.annotations"
		case alias != "":
			meaning = module
		default:
			bound, meaning = topOf(module), topOf(module)
		}
		r.imports = append(r.imports, one)
		r.tried[topOf(module)] = one.wasTried || c.runs == 0
		if alias != "" {
			bound = alias
		}
		if name == "*" {
			return
		}
		before, isRebound := r.aliases[bound]
		r.bind(bound, binding{t[0].Line, alias != name || alias == "", module == "." && bound == name}, c)
		// A name from a guarded import may be missing, or another's.
		if !c.inClass && (!c.branch || c.runs == everyPython) && (!isRebound || before == meaning) {
			r.aliases[bound] = meaning
		}
	})
}

func (r *reader) bind(name string, how binding, c context) {
	if c.inClass {
		r.members[name] = true
		return
	}
	if first, isBound := r.names[name]; isBound {
		how = binding{first.line, first.isImport && how.isImport, first.isSibling && how.isSibling}
		delete(r.flags, name)
		delete(r.values, name)
	}
	r.names[strings.Clone(name)], r.aliases[name] = how, ""
	if name == "__getattr__" {
		r.makesNames = r.makesNames || r.hook == nil
	}
}

// bindTargets binds what a header may: after as, before :=, between for and in, and anywhere in a pattern.
func (r *reader) bindTargets(t py.Tokens, c context) {
	inTargets := t[0].Text == "case"
	for i, token := range t {
		switch {
		case token.Text == "for" && i == 0, token.Text == "as" && t.At(i+1).Nesting() > 0:
			inTargets = true
		case token.Text == "in":
			inTargets = false
		case token.Kind == py.Name && (inTargets || t.At(i-1).Text == "as" || t.At(i+1).Text == ":="):
			r.bind(token.Text, binding{line: token.Line}, c)
		}
	}
}

func (r *reader) deleting(t py.Tokens, c context) {
	for _, target := range py.Unbracketed(t[1:]).Split(",") {
		if len(target) == 1 && !c.inClass && !c.branch {
			delete(r.names, target[0].Text)
			// It was there for the lines above.
			r.members[target[0].Text] = true
		}
	}
}

func (r *reader) define(st *py.Statement, c context) {
	t := st.Tokens
	if t[0].Text == "async" {
		t = t[1:]
	}
	if len(t) < 2 {
		return
	}
	r.bindTargets(t, c)
	generics, parameters, rest := py.SplitHeader(t[2:])
	for _, generic := range generics {
		r.members[generic[0].Text], r.members[generic.At(1).Text] = true, true
	}
	if t[0].Text == "class" {
		for _, base := range parameters {
			r.evaluate(base, c)
		}
		r.block(st.Body, context{c.runs, true, c.branch})
	} else {
		for _, parameter := range parameters {
			declared, value := cutAt(parameter, "=")
			_, annotation := cutAt(declared, ":")
			r.annotation(annotation, c)
			r.evaluate(value, c)
		}
		r.annotation(rest[min(1, len(rest)):], c)
		if t[1].Text == "__getattr__" && !c.inClass {
			r.makesNames, r.hook = r.makesNames || r.hook != nil, st
		}
	}
	r.bind(t[1].Text, binding{line: t[1].Line}, c)
}

// cutAt cuts at the first separator outside brackets.
func cutAt(t py.Tokens, separator string) (before, after py.Tokens) {
	if at := t.Find(separator); at >= 0 {
		return t[:at], t[at+1:]
	}
	return t, nil
}

// simple reads an assignment or an expression.
func (r *reader) simple(t py.Tokens, c context) {
	if len(t) == 1 && t[0].Kind == py.String {
		return
	}
	if t[0].Text == "type" && t.At(1).Kind == py.Name && t.Find("=") > 0 {
		r.bind(t[1].Text, binding{line: t[0].Line}, c)
		return
	}
	if t[0].Text == "__all__" && !c.inClass {
		r.readListing(t, c)
	}
	r.bindTargets(t, c)
	if slices.ContainsFunc(t, isPlainString) {
		r.noteData(t, c)
	}
	r.noteLoadingCall(t, c)
	if declared, value := cutAt(t, "="); declared.Find(":") > 0 {
		target, annotation := cutAt(declared, ":")
		r.annotation(annotation, c)
		r.evaluate(value, c)
		r.assign(target, value, c)
		return
	}
	parts := t.Split("=")
	if len(parts) == 0 {
		return
	}
	value := parts[len(parts)-1]
	r.evaluate(value, c)
	for _, target := range parts[:len(parts)-1] {
		r.assign(target, value, c)
	}
}

func (r *reader) assign(target, value py.Tokens, c context) {
	if len(target) == 1 && !c.inClass {
		_, isRebound := r.names[target[0].Text]
		result := r.test(value, 0)
		if r.bind(target[0].Text, binding{line: target[0].Line}, c); !isRebound && !c.branch {
			r.values[target[0].Text] = value
			// Others may change a plain True or False.
			if len(value) > 1 {
				r.flags[target[0].Text] = result
			}
		}
		return
	}
	for i, token := range target {
		after := target.At(i + 1).Text
		if token.Kind == py.Name && target.At(i-1).Text != "." && after != "." && after != "[" && after != "(" {
			r.bind(token.Text, binding{line: token.Line}, c)
		}
	}
}

// noteLoadingCall reads `importlib.import_module("a.b")` as an import.
func (r *reader) noteLoadingCall(t py.Tokens, c context) {
	if _, value := cutAt(t, "="); value != nil {
		t = value
	}
	callee, length := py.Dotted(t)
	isPlainCall := len(t) == length+3 && t.Match(length, "(") && isPlainString(t[length+1])
	if isPlainCall && (callee == "__import__" || r.spellOut(callee) == "importlib.import_module") {
		if name := t[length+1].Value(); isDottedName(name) {
			r.imports = append(r.imports, imported{place: c.at(t[0]), module: strings.Clone(name), wasTried: r.tried[topOf(name)]})
		}
	}
}

func isPlainString(token py.Token) bool {
	return token.Kind == py.String && token.Text[0]|0x20 != 'f' && token.Text[0]|0x20 != 't' && (token.Text[0] < 'A' || token.Text[1]|0x20 != 'f')
}

func isDottedName(name string) bool {
	parts := strings.Split(name, ".")
	return len(parts) <= py.MaxDepth && !slices.ContainsFunc(parts, func(part string) bool { return !py.IsIdentifier(part) })
}
