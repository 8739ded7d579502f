package signal

import (
	"slices"
	"strings"

	"pkgdiff/internal/lex/py"
)

// pythonNames maps a capability to the modules and functions that have it. A trailing * stands for any ending.
var pythonNames = []struct {
	capability string
	names      []string
}{
	{spawning, []string{"subprocess", "pty", "os.system", "os.popen", "os.exec*", "os.spawn*", "os.posix_spawn*", "asyncio.create_subprocess*"}},
	{network, []string{
		"socket", "urllib.request", "urllib2", "urllib3", "http.client", "httplib", "ftplib", "smtplib", "telnetlib",
		"requests", "httpx", "aiohttp", "asyncio.open_connection",
	}},
}

var python = language{
	hints: newHintSet(map[string][]string{
		spawning:   {"subprocess", "pty", "system", "popen", "exec*", "spawn*", "posix_spawn*", "create_subprocess*"},
		evaluation: {"eval", "exec"},
		network:    {"socket", "urllib*", "http.client", "http import", "httplib", "httpx", "aiohttp", "ftplib", "smtplib", "telnetlib", "requests", "open_connection"},
	}),
	first: firstPythonUse,
}

func firstPythonUse(source, wanted string) *use {
	// The lines before a fault still count.
	file, _ := py.Lex(source)
	for _, line := range append(file.Lines, py.Line{Tokens: file.Embedded}) {
		t := line.Tokens
		from, importing := "", false
		for i, token := range t {
			before := t.At(i - 1).Text
			var name string
			switch {
			case token.Text == ";":
				from, importing = "", false
			case token.Text == "import":
				importing = true
			case token.Kind == py.String && before == "(" && slices.Contains([]string{"__import__", "import_module"}, t.At(i-2).Text):
				name = token.Value()
			case before == "from" && !importing:
				from = dottedName(t, i) + "."
			case token.Kind != py.Name || before == "." || before == "as" || before == "def":
			case importing:
				name = from + dottedName(t, i)
			case wanted == evaluation && (token.Text == "eval" || token.Text == "exec") && t.Match(i+1, "("):
				return &use{capability: wanted, evidence: token.Text + "()", line: int(token.Line)}
			case token.Text == "os" || token.Text == "asyncio":
				name = dottedName(t, i)
			}
			if name != "" && pythonCapability(name) == wanted {
				return &use{capability: wanted, evidence: name, line: int(token.Line)}
			}
		}
	}
	return nil
}

func dottedName(t py.Tokens, i int) string {
	name := t[i].Text
	for end := i + 8; i < end && t.Match(i+1, ".") && t.At(i+2).Kind == py.Name; i += 2 {
		name += "." + t[i+2].Text
	}
	return name
}

func pythonCapability(name string) string {
	for _, group := range pythonNames {
		for _, known := range group.names {
			prefix, open := strings.CutSuffix(known, "*")
			if rest, found := strings.CutPrefix(name, prefix); found && (open || rest == "" || rest[0] == '.') {
				return group.capability
			}
		}
	}
	return ""
}
