package python

import (
	"slices"
	"strings"

	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
)

// A hook is a __getattr__ function, which Python calls for a name that a module or an object lacks.
const hookName = "__getattr__"

// hook is what the body of one shows.
type hook struct {
	// served holds the texts that the hook answers for. A hook that many modules share has "module:name".
	served []py.Token
	// forwards holds the names of what the hook passes a name on to, as in `getattr(other, name)`.
	forwards []string
	// imports holds what the body imports.
	imports *scope
	// answersAny is true if it gives a value with no test of the name, and looksUp if a table then stands in for the test.
	answersAny, looksUp bool
}

// isOpen reports whether a hook may serve names that cannot be seen.
func (h *hook) isOpen() bool { return h.answersAny && !h.looksUp }

// hookReader reads one hook's body.
type hookReader struct {
	*extractor
	hook
	module *module
	// parameter is the one that holds the name, or "" if the hook is a function within the one being read.
	parameter string
	tables    map[*definition][]py.Token
}

// mayBeHook reports whether a function's body is worth keeping, as a hook or as what makes one.
func mayBeHook(body []py.Statement) bool {
	return slices.ContainsFunc(body, func(st py.Statement) bool { return st.Tokens.Match(0, "raise", "AttributeError") || mayBeHook(st.Body) })
}

func (x *extractor) readHook(d *definition, isFactory bool) *hook {
	m := d.owner.module
	r := &hookReader{extractor: x, module: m, tables: map[*definition][]py.Token{}}
	r.imports = &scope{module: m, parent: m.scope, byName: map[string]*definition{}}
	body := d.statements
	if _, parameters, _ := py.SplitHeader(d.header); !isFactory && len(parameters) > 0 {
		r.parameter = parameters[len(parameters)-1][0].Text
	} else if inner := slices.IndexFunc(body, func(st py.Statement) bool { return st.Keyword() == "def" }); inner >= 0 {
		body = body[inner].Body
	}
	r.read(body, false)
	// A body that neither serves nor refuses anything is a stub's.
	r.answersAny = r.answersAny || len(r.served) == 0 && !mayBeHook(body)
	return &r.hook
}

// read takes guarded for statements that run only for names that can be seen.
func (r *hookReader) read(body []py.Statement, guarded bool) {
	for _, st := range body {
		if !r.budget.Spend(len(st.Tokens)) {
			return
		}
		switch st.Keyword() {
		case "from", "import":
			r.imports.imports(definition{}, st.Tokens)
		case "raise", "def":
		case "if", "elif", "case":
			r.readBranch(st, guarded)
		default:
			if !guarded {
				r.noteForwards(st.Tokens)
				r.looksUp = r.serveTables(st.Tokens) || r.looksUp
				r.answersAny = r.answersAny || st.Keyword() == "return"
			}
			r.read(st.Body, guarded)
		}
	}
}

func (r *hookReader) noteForwards(t py.Tokens) {
	for i, token := range t {
		if token.Text != "getattr" || !t.Match(i+1, "(") {
			continue
		}
		if other, length := py.Dotted(t[i+2:]); length > 0 && t.Match(i+2+length, ",", r.parameter) {
			r.forwards = append(r.forwards, other)
		}
	}
}

func (r *hookReader) readBranch(st py.Statement, guarded bool) {
	negated := py.Mentions(st.Tokens, "not") || py.Mentions(st.Tokens, "!=")
	if !negated && !mayAnswer(st.Body) {
		return
	}
	before := len(r.served)
	if r.parameter == "" || st.Keyword() == "case" || py.Mentions(st.Tokens, r.parameter) {
		r.served = append(r.served, comparedTexts(st.Tokens)...)
	}
	testsName := r.serveTables(st.Tokens) || len(r.served) > before || py.Mentions(st.Tokens, "__all__")
	// After `if name not in table: raise`, only the table's names are left.
	r.looksUp = r.looksUp || testsName && negated && !mayAnswer(st.Body)
	r.read(st.Body, guarded || testsName && !negated)
}

// mayAnswer is false of a branch that ends in an error, or that only warns.
func mayAnswer(body []py.Statement) bool {
	if len(body) == 0 || body[len(body)-1].Keyword() == "raise" && !returns(body) {
		return false
	}
	return slices.ContainsFunc(body, func(st py.Statement) bool {
		name, _, _ := py.Call(st.Tokens)
		return lastPart(name) != "warn"
	})
}

func returns(body []py.Statement) bool {
	return slices.ContainsFunc(body, func(st py.Statement) bool { return st.Keyword() == "return" || returns(st.Body) })
}

// comparedTexts leaves out the arguments of calls, as in `name.startswith("old")`.
func comparedTexts(test py.Tokens) (texts []py.Token) {
	for i := 0; i < len(test); i++ {
		before := test.At(i - 1)
		switch {
		case test[i].Kind == py.String:
			texts = append(texts, test[i])
		case test[i].Text == "(" && before.Kind == py.Name && !py.IsKeyword(before.Text):
			i = test.Close(i)
		}
	}
	return texts
}

// serveTables serves the names in each collection that some tokens mention, and reports whether there were any.
func (r *hookReader) serveTables(t py.Tokens) (found bool) {
	for _, token := range t {
		d := r.module.byName[token.Text]
		if d == nil || d.kind != variable {
			continue
		}
		if _, read := r.tables[d]; !read {
			r.tables[d] = tableNames(d.value)
			r.served = append(r.served, r.tables[d]...)
			r.budget.Spend(len(d.value))
		}
		found = found || len(r.tables[d]) > 0
	}
	return found
}

// tableNames gives a dictionary's keys and the texts in its lists, or the texts of any other collection.
func tableNames(t py.Tokens) (names []py.Token) {
	depth := 0
	for i, token := range t {
		depth += token.Nesting()
		if token.Kind != py.String || depth == 0 {
			continue
		}
		before, after := t.At(i-1).Text, t.At(i+1).Text
		isKey := depth == 1 && before != ":"
		inList := depth > 1 && before != "(" && (before == "[" || after == "]" || after == ",")
		if isKey || inList || t[0].Text != "{" {
			names = append(names, token)
		}
	}
	return names
}

// servedMembers gives the members that a class's hook serves, and the hook itself if it may serve more.
func (c context) servedMembers(d *definition) (members []*surface.Symbol) {
	h := c.readHook(d, false)
	if h.answersAny {
		return []*surface.Symbol{c.member(d)}
	}
	seen := map[string]bool{}
	for _, token := range h.served {
		if name := token.Value(); isPublicName(name) && d.owner.byName[name] == nil && !seen[name] {
			seen[name] = true
			members = append(members, &surface.Symbol{Name: name, Kind: surface.Property, Flags: surface.Decorated, Place: d.owner.module.place(token)})
		}
	}
	return members
}

func isPublicName(name string) bool { return py.IsIdentifier(name) && !isPrivate(name) }

// nameIn gives the name in "module:name" or "module.name", or "" if the text is of another module.
func nameIn(module, text string) string {
	rest, found := strings.CutPrefix(text, module)
	if !found || rest == "" || rest[0] != ':' && rest[0] != '.' {
		return ""
	}
	return rest[1:]
}
