package py

import (
	"slices"
	"strings"
)

// IsKeyword is true of the words that may stand beside a value, soft keywords among them.
func IsKeyword(word string) bool {
	switch word {
	case "and", "as", "assert", "async", "await", "break", "case", "class", "continue", "def", "del", "elif", "else",
		"except", "finally", "for", "from", "global", "if", "import", "in", "is", "lambda", "match", "nonlocal", "not", "or",
		"pass", "raise", "return", "try", "type", "while", "with", "yield", "lazy":
		return true
	}
	return false
}

// CheckOperands catches text that is no Python: two values with nothing between them, or an operator with nothing after it.
func CheckOperands(t Tokens) *SyntaxError {
	isValue := func(token *Token) bool { return token.Kind != Name || !IsKeyword(token.Text) }
	end := new(Token)
	for i := range t {
		before, token := &t[i], end
		if i+1 < len(t) {
			token = &t[i+1]
		}
		switch {
		case token.Kind == End || token.Kind == Operator:
			needsValue := before.Text == "=" || before.Text == "->" || before.Text == "import" || before.Text == "<<"
			if needsValue && (token.Kind == End || token.Text == "=" || token.Text == "," || token.Text == "<<" || token.nesting < 0) {
				return &SyntaxError{Line: before.Line, Message: "expected a value after " + before.Text}
			}
		case before.Kind == Operator, before.Kind == String && token.Kind == String:
		case isValue(before) && isValue(token):
			return &SyntaxError{Line: token.Line, Message: "unexpected " + token.Text[:min(len(token.Text), 20)]}
		}
	}
	return nil
}

// Dotted reads a.b.c from the start of some tokens, and says how many it took.
func Dotted(t Tokens) (name string, length int) {
	if t.At(0).Kind != Name {
		return "", 0
	}
	name = t[0].Text
	for length = 1; length < 2*MaxDepth && t.At(length).Text == "." && t.At(length+1).Kind == Name; length += 2 {
		name += "." + t[length+1].Text
	}
	return name, length
}

// Call splits `a.b(x, y=1)` or `a.b[x, y]`. The bracket is "" for a bare name, and the name is "" for anything else.
func Call(t Tokens) (name, bracket string, args []Tokens) {
	name, length := Dotted(t)
	switch {
	case length == len(t):
		return name, "", nil
	case length == 0 || t[length].Nesting() <= 0 || t.Close(length) != len(t)-1:
		return "", "", nil
	}
	return name, t[length].Text, t[length+1 : len(t)-1].Split(",")
}

// Spell writes an expression in one way, whatever its quotes and spaces.
func Spell(t Tokens) string {
	var text strings.Builder
	for i, token := range t {
		switch before := t.At(i - 1); {
		case token.Text == "," && t.At(i+1).Nesting() < 0:
			continue
		case before.Text == "," || before.Text == ":" || i > 0 && before.Kind != Operator && token.Kind != Operator:
			text.WriteByte(' ')
		}
		if token.Kind == String {
			text.WriteString(strings.Trim(strings.ToLower(token.Text[:strings.IndexAny(token.Text, `"'`)]), "u") + `"` + token.Value() + `"`)
		} else {
			text.WriteString(token.Text)
		}
	}
	return text.String()
}

// Unbracketed drops the brackets that enclose all of some tokens.
func Unbracketed(t Tokens) Tokens {
	if len(t) > 1 && t[0].Nesting() > 0 && t.Close(0) == len(t)-1 {
		return t[1 : len(t)-1]
	}
	return t
}

// Mentions reports whether a word stands among some tokens.
func Mentions(t Tokens, word string) bool {
	return slices.ContainsFunc(t, func(token Token) bool { return token.Text == word })
}

// IsIdentifier reports whether a text can be a name.
func IsIdentifier(name string) bool {
	return name != "" && (name[0] < '0' || name[0] > '9') && !strings.ContainsFunc(name, func(r rune) bool {
		return r < 0x80 && r != '_' && (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9')
	})
}

// SplitHeader cuts `[T](a, b) -> R`.
func SplitHeader(t Tokens) (generics, parameters []Tokens, rest Tokens) {
	if t.Match(0, "[") && t.Close(0) > 0 {
		generics, t = t[1:t.Close(0)].Split(","), t[t.Close(0)+1:]
	}
	if t.Match(0, "(") && t.Close(0) > 0 {
		parameters, t = t[1:t.Close(0)].Split(","), t[t.Close(0)+1:]
	}
	return generics, parameters, t
}

// Absolute resolves the leading dots of an import in a module. Dots that lead above the top are dropped.
func Absolute(module string, isPackage bool, name string) string {
	rest := strings.TrimLeft(name, ".")
	up := len(name) - len(rest)
	if up == 0 {
		return name
	}
	if isPackage {
		up--
	}
	parts := strings.Split(module, ".")
	return strings.Trim(strings.Join(parts[:max(len(parts)-up, 0)], ".")+"."+rest, ".")
}
