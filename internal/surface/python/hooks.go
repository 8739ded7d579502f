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
func mayBeHook(body []statement) bool {
	return slices.ContainsFunc(body, func(st statement) bool { return st.tokens.Match(0, "raise", "AttributeError") || mayBeHook(st.body) })
}

func (x *extractor) readHook(d *definition, isFactory bool) *hook {
	m := d.owner.module
	r := &hookReader{extractor: x, module: m, tables: map[*definition][]py.Token{}}
	r.imports = &scope{module: m, parent: m.scope, byName: map[string]*definition{}}
	body := d.statements
	if _, parameters, _ := splitHeader(d.header); !isFactory && len(parameters) > 0 {
		r.parameter = parameters[len(parameters)-1][0].Text
	} else if inner := slices.IndexFunc(body, func(st statement) bool { return st.keyword() == "def" }); inner >= 0 {
		body = body[inner].body
	}
	r.read(body, false)
	// A body that neither serves nor refuses anything is a stub's.
	r.answersAny = r.answersAny || len(r.served) == 0 && !mayBeHook(body)
	return &r.hook
}

// read takes guarded for statements that run only for names that can be seen.
func (r *hookReader) read(body []statement, guarded bool) {
	for _, st := range body {
		if !r.budget.Spend(len(st.tokens)) {
			return
		}
		switch st.keyword() {
		case "from", "import":
			r.imports.imports(definition{}, st.tokens)
		case "raise", "def":
		case "if", "elif", "case":
			r.readBranch(st, guarded)
		default:
			if !guarded {
				r.noteForwards(st.tokens)
				r.looksUp = r.serveTables(st.tokens) || r.looksUp
				r.answersAny = r.answersAny || st.keyword() == "return"
			}
			r.read(st.body, guarded)
		}
	}
}

func (r *hookReader) noteForwards(t py.Tokens) {
	for i, token := range t {
		if token.Text != "getattr" || !t.Match(i+1, "(") {
			continue
		}
		if other, length := dotted(t[i+2:]); length > 0 && t.Match(i+2+length, ",", r.parameter) {
			r.forwards = append(r.forwards, other)
		}
	}
}

func (r *hookReader) readBranch(st statement, guarded bool) {
	negated := mentions(st.tokens, "not") || mentions(st.tokens, "!=")
	if !negated && !mayAnswer(st.body) {
		return
	}
	before := len(r.served)
	if r.parameter == "" || st.keyword() == "case" || mentions(st.tokens, r.parameter) {
		r.served = append(r.served, comparedTexts(st.tokens)...)
	}
	testsName := r.serveTables(st.tokens) || len(r.served) > before || mentions(st.tokens, "__all__")
	// After `if name not in table: raise`, only the table's names are left.
	r.looksUp = r.looksUp || testsName && negated && !mayAnswer(st.body)
	r.read(st.body, guarded || testsName && !negated)
}

// mayAnswer is false of a branch that ends in an error, or that only warns.
func mayAnswer(body []statement) bool {
	if len(body) == 0 || body[len(body)-1].keyword() == "raise" && !returns(body) {
		return false
	}
	return slices.ContainsFunc(body, func(st statement) bool {
		name, _, _ := call(st.tokens)
		return lastPart(name) != "warn"
	})
}

func returns(body []statement) bool {
	return slices.ContainsFunc(body, func(st statement) bool { return st.keyword() == "return" || returns(st.body) })
}

// comparedTexts leaves out the arguments of calls, as in `name.startswith("old")`.
func comparedTexts(test py.Tokens) (texts []py.Token) {
	for i := 0; i < len(test); i++ {
		before := test.At(i - 1)
		switch {
		case test[i].Kind == py.String:
			texts = append(texts, test[i])
		case test[i].Text == "(" && before.Kind == py.Name && !slices.Contains(keywords, before.Text):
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

func isPublicName(name string) bool { return isIdentifier(name) && !isPrivate(name) }

// nameIn gives the name in "module:name" or "module.name", or "" if the text is of another module.
func nameIn(module, text string) string {
	rest, found := strings.CutPrefix(text, module)
	if !found || rest == "" || rest[0] != ':' && rest[0] != '.' {
		return ""
	}
	return rest[1:]
}
