package python

import (
	"slices"
	"strings"

	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
)

var keywords = strings.Fields(`and as assert async await break case class continue def del elif else except finally for from global if
	import in is lambda match nonlocal not or pass raise return try type while with yield lazy`)

// checkOperands catches text that is no Python: two values with nothing between them, or an operator with nothing after it.
func checkOperands(t py.Tokens) *py.SyntaxError {
	isValue := func(token py.Token) bool {
		return token.Kind != py.Operator && (token.Kind != py.Name || !slices.Contains(keywords, token.Text))
	}
	for i := 1; i <= len(t); i++ {
		before, token := t[i-1], t.At(i)
		needsValue := before.Text == "=" || before.Text == "->" || before.Text == "import" || before.Text == "<<"
		lacksValue := token.Kind == py.End || token.Text == "=" || token.Text == "," || token.Text == "<<" || token.Nesting() < 0
		joinsStrings := before.Kind == py.String && token.Kind == py.String
		switch {
		case needsValue && lacksValue:
			return &py.SyntaxError{Line: before.Line, Message: "expected a value after " + before.Text}
		case token.Kind != py.End && token.Kind != py.Operator && !joinsStrings && isValue(before) && isValue(token):
			return &py.SyntaxError{Line: token.Line, Message: "unexpected " + token.Text[:min(len(token.Text), 20)]}
		}
	}
	return nil
}

// dotted reads a.b.c from the start of some tokens, and says how many it took.
func dotted(t py.Tokens) (name string, length int) {
	if t.At(0).Kind != py.Name {
		return "", 0
	}
	name = t[0].Text
	for length = 1; length < 2*surface.MaxNesting && t.At(length).Text == "." && t.At(length+1).Kind == py.Name; length += 2 {
		name += "." + t[length+1].Text
	}
	return name, length
}

// call splits `a.b(x, y=1)` or `a.b[x, y]`. The bracket is "" for a bare name, and the name is "" for anything else.
func call(t py.Tokens) (name, bracket string, args []py.Tokens) {
	name, length := dotted(t)
	switch {
	case length == len(t):
		return name, "", nil
	case length == 0 || t[length].Nesting() <= 0 || t.Close(length) != len(t)-1:
		return "", "", nil
	}
	return name, t[length].Text, t[length+1 : len(t)-1].Split(",")
}

// keywordArgument finds name=value among a call's arguments.
func keywordArgument(args []py.Tokens, name string) py.Tokens {
	for _, arg := range args {
		if arg.Match(0, name, "=") {
			return arg[2:]
		}
	}
	return nil
}

func lastPart(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// spell writes an expression in one way, whatever its quotes and spaces.
func spell(t py.Tokens) string {
	var text strings.Builder
	for i, token := range t {
		switch before := t.At(i - 1); {
		case token.Text == "," && t.At(i+1).Nesting() < 0:
			continue
		case before.Text == "," || before.Text == ":" || i > 0 && before.Kind != py.Operator && token.Kind != py.Operator:
			text.WriteByte(' ')
		}
		if token.Kind == py.String {
			text.WriteString(strings.Trim(strings.ToLower(token.Text[:strings.IndexAny(token.Text, `"'`)]), "u") + `"` + token.Value() + `"`)
		} else {
			text.WriteString(token.Text)
		}
	}
	return text.String()
}

// unbracketed drops the brackets that enclose all of some tokens.
func unbracketed(t py.Tokens) py.Tokens {
	if len(t) > 1 && t[0].Nesting() > 0 && t.Close(0) == len(t)-1 {
		return t[1 : len(t)-1]
	}
	return t
}

// mentions reports whether a word stands among some tokens.
func mentions(t py.Tokens, word string) bool {
	return slices.ContainsFunc(t, func(token py.Token) bool { return token.Text == word })
}

func isConstantName(name string) bool { return name == "None" || name == "True" || name == "False" }

// cut copies both parts, so that the rest of the file's tokens can be freed.
func cut(t py.Tokens, separator string) (before, after py.Tokens) {
	at := t.Find(separator)
	if at < 0 {
		return slices.Clone(t), nil
	}
	return slices.Clone(t[:at]), slices.Clone(t[at+1:])
}
