package signal

import (
	"slices"
	"strings"

	"pkgdiff/internal/lex/js"
)

var javascript = language{
	hints: newHintSet(map[string][]string{
		spawning:   {`"child_process"`, "Bun", "Deno"},
		evaluation: {"eval(", "Function(", `"vm"`},
		network: {
			"fetch(", "XMLHttpRequest", "WebSocket", "sendBeacon", `"dgram"`, `"dns"`, `"http2"`,
			`"http"`, `"https"`, `"net"`, `"tls"`,
		},
	}),
	first: firstJavaScriptUse,
}

func nodeModuleCapability(module string) string {
	switch strings.TrimSuffix(strings.TrimPrefix(module, "node:"), "/promises") {
	case "child_process":
		return spawning
	case "vm":
		return evaluation
	case "http", "https", "http2", "net", "tls", "dgram", "dns":
		return network
	}
	return ""
}

func firstJavaScriptUse(source, wanted string) (found *use) {
	js.Scan(source, func(tokens js.Tokens, i int) bool {
		token := tokens[i]
		if token.Kind != js.Name && token.Kind != js.String {
			return true
		}
		capability, evidence := javaScriptCapability(tokens, i)
		if capability == wanted {
			found = &use{capability: capability, evidence: evidence, line: int(token.Line)}
		}
		return found == nil
	})
	return found
}

// javaScriptCapability says which capability a name or a string shows, if any.
func javaScriptCapability(tokens js.Tokens, i int) (capability, evidence string) {
	token, before := tokens[i], tokens.At(i-1).Text
	if token.Kind == js.String {
		if !isImported(tokens, i) {
			return "", ""
		}
		return nodeModuleCapability(token.Value()), "the module " + token.Value()
	}
	var shows bool
	switch token.Text {
	case "Bun":
		if tokens.Match(i+1, ".", "spawn") {
			return spawning, token.Text
		}
	case "Deno":
		if tokens.Match(i+1, ".", "Command") {
			return spawning, token.Text
		}
	case "eval":
		indirect := tokens.Match(i-1, ",", "eval", ")", "(")
		capability, shows = evaluation, isGlobal(tokens, i) && (isCall(tokens, i) || indirect)
	case "Function":
		findsGlobalObject := tokens.At(i+2).Value() == "return this"
		capability, shows = evaluation, isGlobal(tokens, i) && isCall(tokens, i) && !findsGlobalObject
	case "fetch":
		capability, shows = network, isGlobal(tokens, i) && isCall(tokens, i)
	case "sendBeacon":
		capability, shows = network, before == "."
	case "XMLHttpRequest", "WebSocket":
		capability, shows = network, before == "new"
	}
	if !shows {
		return "", ""
	}
	return capability, token.Text + "()"
}

// isImported reports whether a string names a module, in an import or in a call such as require.
func isImported(tokens js.Tokens, i int) bool {
	before := tokens.At(i - 1).Text
	if before != "(" {
		return before == "from" || before == "import"
	}
	callee := tokens.At(i - 2).Text
	return callee == "import" || strings.Contains(strings.ToLower(callee), "require")
}

// isGlobal rules out a function that is being declared, and a member of any object but the global one.
func isGlobal(tokens js.Tokens, name int) bool {
	before := tokens.At(name - 1).Text
	if before != "." {
		return before != "function"
	}
	return slices.Contains([]string{"globalThis", "window", "global", "self"}, tokens.At(name-2).Text)
}

// isCall tells a call from the definition of a method of the same name.
func isCall(tokens js.Tokens, name int) bool {
	if !tokens.Match(name+1, "(") {
		return false
	}
	nearby := tokens[name:min(name+js.Margin, len(tokens))]
	after := nearby.At(nearby.Close(1) + 1).Text
	return after != "{" && (after != ":" || tokens.At(name-1).Text == "?")
}
