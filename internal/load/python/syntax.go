package python

import (
	"slices"
	"strings"

	"pkgdiff/internal/lex/py"
)

// syntax notes a form that fails the whole file on older versions, wherever it stands.
func (r *reader) syntax(minor int, what string, token py.Token) {
	r.need(minor, what, place{token.Line, everyPython})
}

func (r *reader) noteStatementSyntax(st py.Statement) {
	t := st.Tokens
	if t[0].Text == "async" && len(t) > 1 {
		r.syntax(5, "async", t[0])
		t = t[1:]
	}
	switch t[0].Text {
	case "def", "class":
		r.noteHeaderSyntax(t)
	case "match":
		if st.Body != nil {
			r.syntax(10, "a match statement", t[0])
		}
	case "type":
		if t.At(1).Kind == py.Name && !py.IsKeyword(t[1].Text) && t.Find("=") > 0 {
			r.syntax(12, "a type statement", t[0])
		}
	case "except":
		if t.Match(1, "*") {
			r.syntax(11, "except*", t[0])
		}
		if t.Find(",") > 0 {
			r.needs = append(r.needs, need{place{t[0].Line, everyPython}, "except A, B without brackets", python2 | since(14)})
		}
	case "with":
		if t.Match(1, "(") && t.Close(1) == len(t)-1 && py.Unbracketed(t[1:]).Find("as") > 0 {
			r.syntax(9, "a with statement in brackets", t[0])
		}
	case "return", "yield":
		if slices.ContainsFunc(starredItems(t[1:]), isStarred) {
			r.syntax(8, "unpacking in a return without brackets", t[0])
		}
	case "nonlocal":
		r.syntax(0, "nonlocal", t[0])
	default:
		if st.Body == nil && t[0].Kind == py.Name && t.Match(1, ":") && t[0].Text != "lambda" {
			r.syntax(6, "an annotated variable", t[0])
		}
	}
}

// starredItems splits a list only if it may hold a starred item.
func starredItems(t py.Tokens) []py.Tokens {
	if t.Find("*") < 0 {
		return nil
	}
	return t.Split(",")
}

func isStarred(item py.Tokens) bool { return item[0].Text == "*" }

func (r *reader) noteHeaderSyntax(t py.Tokens) {
	if !t.Match(2, "[") {
		return
	}
	r.syntax(12, "a list of type parameters", t[0])
	if py.Unbracketed(t[2:t.Close(2)+1]).Find("=") > 0 {
		r.syntax(13, "a default of a type parameter", t[0])
	}
}

// noteMarkSyntax looks at an operator or a number.
func (r *reader) noteMarkSyntax(t py.Tokens, i int) {
	switch token := t[i]; token.Text {
	case ":=":
		r.syntax(8, "the := operator", token)
	case "->":
		r.syntax(0, "an annotation", token)
	case "/":
		if t.At(i-1).Text == "," {
			r.syntax(8, "a positional-only parameter", token)
		}
	case "*":
		if t.At(i-1).Text == ":" && t.At(i-3).Text == "*" {
			r.syntax(11, "a starred annotation", token)
		}
	case "[":
		before := t.At(i - 1)
		isSubscript := before.Kind == py.Name && !py.IsKeyword(before.Text) && t.At(i-2).Text != "def" && t.At(i-2).Text != "class"
		if isSubscript && slices.ContainsFunc(starredItems(t[i+1:max(t.Close(i), i+1)]), isStarred) {
			r.syntax(11, "unpacking in a subscript", token)
		}
	default:
		if token.Kind == py.Number && strings.Contains(token.Text, "_") {
			r.syntax(6, "an underscore in a number", token)
		}
	}
}

func (r *reader) noteStringSyntax(token py.Token) {
	if isPlainString(token) {
		return
	}
	start := strings.IndexAny(token.Text, `"'`)
	if strings.ContainsAny(token.Text[:start], "tT") {
		r.syntax(14, "a template string", token)
		return
	}
	r.syntax(6, "an f-string", token)
	body := token.Value()
	quote := token.Text[start : start+(len(token.Text)-start-len(body))/2]
	// depth counts the braces that are open, and inner is the quote of a string within them.
	depth, inner := 0, byte(0)
	for i := 0; i < len(body); i++ {
		switch c := body[i]; {
		case depth == 0 && (strings.HasPrefix(body[i:], "{{") || strings.HasPrefix(body[i:], `\\`) || strings.HasPrefix(body[i:], `\N{`)):
			if i++; body[i] == 'N' {
				i++
			}
		case depth == 0 && c != '{':
		case strings.HasPrefix(body[i:], quote):
			r.syntax(12, "an f-string that holds its own quotes", token)
		case c == '\\' && inner != 0, c == '\n' && len(quote) == 1:
			r.syntax(12, "a backslash or a line break in the braces of an f-string", token)
		case inner != 0:
			if c == inner {
				inner = 0
			}
		case (c == '"' || c == '\'') && body[i-1] != ':':
			inner = c
		case c == '{':
			depth++
		case c == '}':
			depth--
		case c == '=' && i+1 < len(body) && strings.IndexByte("}!:", body[i+1]) >= 0 && strings.IndexByte("=!<>:", body[i-1]) < 0:
			r.syntax(8, `f"{name=}"`, token)
		}
	}
}
