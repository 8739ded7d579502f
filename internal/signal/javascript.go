package signal

import (
	"strings"

	"pkgdiff/internal/lex/js"
)

var javascript = language{
	hints: map[string][]string{
		spawning:   {`"child_process"`, "Bun", "Deno"},
		evaluation: {"eval(", "Function(", `"vm"`},
		network: {
			"fetch(", "XMLHttpRequest", "WebSocket", "sendBeacon", `"dgram"`, `"dns"`, `"http2"`,
			`"http"`, `"https"`, `"net"`, `"tls"`,
		},
	},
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
		capability, evidence := "", token.Text
		before := tokens.At(i - 1).Text
		owner := tokens.At(i - 2).Text
		global := before != "function" && (before != "." || owner == "globalThis" || owner == "window" || owner == "global" || owner == "self")
		switch {
		case token.Kind == js.String && (before == "from" || before == "import" || before == "(" && (owner == "import" || strings.Contains(strings.ToLower(owner), "require"))):
			capability, evidence = nodeModuleCapability(token.Value()), "the module "+token.Value()
		case token.Kind != js.Name:
		case token.Text == "Bun" && tokens.Match(i+1, ".", "spawn"), token.Text == "Deno" && tokens.Match(i+1, ".", "Command"):
			capability = spawning
		case token.Text == "eval" && global && (isCall(tokens, i) || tokens.Match(i-1, ",", "eval", ")", "(")),
			token.Text == "Function" && global && isCall(tokens, i) && tokens.At(i+2).Value() != "return this":
			capability, evidence = evaluation, token.Text+"()"
		case token.Text == "fetch" && global && isCall(tokens, i), token.Text == "sendBeacon" && before == ".",
			before == "new" && (token.Text == "XMLHttpRequest" || token.Text == "WebSocket"):
			capability, evidence = network, token.Text+"()"
		}
		if capability == wanted {
			found = &use{capability: capability, evidence: evidence, line: int(token.Line)}
		}
		return found == nil
	})
	return found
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
