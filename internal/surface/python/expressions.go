package python

import (
	"strings"

	"pkgdiff/internal/lex/py"
)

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

func isConstantName(name string) bool { return name == "None" || name == "True" || name == "False" }

// cut parts tokens at the first separator outside brackets.
func cut(t py.Tokens, separator string) (before, after py.Tokens) {
	at := t.Find(separator)
	if at < 0 {
		return t, nil
	}
	return t[:at:at], t[at+1:]
}
