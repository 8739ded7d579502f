package pypi

import (
	"cmp"
	"path/filepath"
	"strings"

	"pkgdiff/internal/registry"
	"pkgdiff/internal/textfile"
)

// machine is a netrc entry. The default entry has no host.
type machine struct{ host, login, password string }

func loadNetrc(setup registry.Setup) []machine {
	for _, name := range []string{".netrc", "_netrc"} {
		if text, err := textfile.Read(cmp.Or(setup.ExpandHome(setup.Getenv("NETRC")), filepath.Join(setup.Home(), name))); err == nil {
			return parseNetrc(text)
		}
	}
	return nil
}

// parseNetrc reads the file as Python does. github.com/jdx/go-netrc cannot stand in: it knows no quotes
// or backslashes, takes a password "default" for a new entry, and panics on a file that ends in "machine".
func parseNetrc(text string) []machine {
	var machines []machine
	for text != "" {
		var keyword, value string
		keyword, text = netrcWord(text)
		switch {
		case strings.HasPrefix(keyword, "#"):
			_, text, _ = strings.Cut(text, "\n")
		case keyword == "macdef":
			_, text, _ = strings.Cut(text, "\n\n")
		case keyword == "default":
			machines = append(machines, machine{})
		case keyword == "machine":
			value, text = netrcWord(text)
			machines = append(machines, machine{host: value})
		case len(machines) > 0:
			value, text = netrcWord(text)
			switch keyword {
			case "login", "user":
				machines[len(machines)-1].login = value
			case "password":
				machines[len(machines)-1].password = value
			}
		}
	}
	return machines
}

func netrcWord(text string) (word, rest string) {
	text, quoted := strings.CutPrefix(strings.TrimLeft(text, " \t\n"), `"`)
	var read strings.Builder
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quoted && c == '"':
			return read.String(), text[i+1:]
		case !quoted && (c == ' ' || c == '\t' || c == '\n'):
			return read.String(), text[i:]
		case c == '\\' && i+1 < len(text):
			i++
		}
		read.WriteByte(text[i])
	}
	return read.String(), ""
}
