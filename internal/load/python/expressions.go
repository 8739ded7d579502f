package python

import (
	"slices"
	"strings"

	"pkgdiff/internal/lex/py"
)

// The kinds of note. Needs have 0.
const (
	useNote = iota + 1
	unboundNote
	dataNote
	readNote
)

// firstLazyAnnotations is the version from which no annotation is evaluated on load.
const firstLazyAnnotations = 14

func (r *reader) annotation(t py.Tokens, c context) {
	if c.runs &^= since(firstLazyAnnotations); !r.lazyAnnotations {
		r.expression(t, c, true, 0)
	}
}

func (r *reader) evaluate(t py.Tokens, c context) { r.expression(t, c, false, 0) }

// expression notes what is surely evaluated. It leaves out lambdas, comprehensions and what a condition may skip.
func (r *reader) expression(t py.Tokens, c context, isType bool, depth int) {
	if c.runs == 0 || depth > py.MaxDepth {
		return
	}
	start, skipped := 0, false
	for i := 0; i < len(t); i = t.Close(i) + 1 {
		if t[i].Text == "for" || t[i].Text == "lambda" {
			return
		}
	}
	for i := 0; i <= len(t); i = max(t.Close(i), i) + 1 {
		switch text := t.At(i).Text; text {
		case "if":
			skipped = true
		case "and", "or", ",", "":
			if !skipped {
				r.operands(t[start:i], c, isType, depth)
			}
			start, skipped = i+1, text == "and" || text == "or"
		}
	}
}

func (r *reader) operands(t py.Tokens, c context, isType bool, depth int) {
	// operand is the name at the start of the latest operand, if no call has followed it.
	operand := ""
	for i := 0; i < len(t); i++ {
		switch token := t[i]; {
		case token.Nesting() > 0:
			end := max(t.Close(i), i+1)
			isCall := token.Text == "(" && i > 0 && (t[i-1].Kind == py.Name || t[i-1].Nesting() < 0)
			holdsValues := isCall || strings.HasSuffix(operand, "Literal") || strings.HasSuffix(operand, "Annotated")
			if token.Text == "[" && isGenericSince39(operand) {
				r.need(9, operand+"[…]", c.at(token))
			}
			r.expression(t[i+1:end], c, isType && !holdsValues, depth+1)
			if i = end; isCall {
				operand = ""
			}
		case token.Text == "|":
			next, length := py.Dotted(t[i+1:])
			isNextType := isBuiltinType(r.spellOut(next)) && !t.Match(i+1+length, "(")
			if isType || isBuiltinType(operand) || isNextType {
				r.need(10, "X | Y on types", c.at(token))
			}
		case token.Kind == py.Name && t.At(i-1).Text != "." && !py.IsKeyword(token.Text) || token.Text == "type" && t.At(i-1).Text != ".":
			name, length := py.Dotted(t[i:])
			if i += length - 1; t.At(i+1).Text != "=" {
				operand = r.use(name, c.at(token))
			}
		default:
			operand = ""
		}
	}
}

// use notes a dotted name that is evaluated, and returns it spelled out.
func (r *reader) use(name string, at place) string {
	top := topOf(name)
	if r.members[top] {
		return ""
	}
	// Generated code says the same few names thousands of times.
	meaning, isBound := r.aliases[top]
	if known, isKnown := r.evaluated[name]; isKnown && known.runs == at.runs && known.origin == meaning && known.isBound == isBound {
		return known.spelled
	}
	switch {
	case !isBound && !isBuiltin(top):
		r.note(&r.unbound, unboundNote, top, at)
	case meaning != "" && top != name:
		r.note(&r.uses, useNote, meaning+name[len(top):], at)
	}
	spelled := r.spellOut(name)
	r.evaluated[name] = evaluation{meaning, spelled, at.runs, isBound}
	return spelled
}

// evaluation is what a name meant when it was last used.
type evaluation struct {
	origin, spelled string
	runs            pythons
	isBound         bool
}

// spellOut replaces an imported name by its origin. It gives "" for a name that the file itself binds.
func (r *reader) spellOut(name string) string {
	top := topOf(name)
	meaning, isBound := r.aliases[top]
	switch {
	case r.members[top], isBound && meaning == "":
		return ""
	case isBound && meaning != top:
		return meaning + name[len(top):]
	}
	return name
}

// readListing reads a statement that starts with __all__.
func (r *reader) readListing(t py.Tokens, c context) {
	_, value := cutAt(t, "=")
	if t.Match(1, "+=") {
		value = t[2:]
	}
	names, isLiteral := literalStrings(value)
	if !isLiteral || c.branch || r.listing == listedSomehow {
		r.listing = listedSomehow
		return
	}
	if r.listing = listedExactly; r.listed == nil || !t.Match(1, "+=") {
		r.listed = map[string]bool{}
	}
	for _, name := range names {
		r.listed[strings.Clone(name)] = true
	}
}

// literalStrings reads the items of a list, a tuple or a set of strings, or the keys of a dict.
func literalStrings(t py.Tokens) (names []string, isLiteral bool) {
	for _, item := range py.Unbracketed(t).Split(",") {
		if !isPlainString(item[0]) || len(item) > 1 && item[1].Text != ":" {
			return nil, false
		}
		names = append(names, item[0].Value())
	}
	return names, len(t) > 0 && !slices.ContainsFunc(t, func(token py.Token) bool { return token.Text == "for" })
}
