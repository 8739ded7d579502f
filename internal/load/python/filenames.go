package python

import (
	"path"
	"strings"

	"pkgdiff/internal/lex/py"
)

// maxFileName is the length past which a string is not taken for a path.
const maxFileName = 200

// access is what a statement does with files.
type access struct {
	// finds is true if it starts from a package's folder. Owner is that package, if a string names it.
	finds bool
	owner py.Token
	reads bool
	// unsure is true if it may not run, may write, or computes the name.
	unsure bool
}

// noteData notes the strings of a statement that finds files in a package. Those need not have an extension.
func (r *reader) noteData(t py.Tokens, c context) {
	a := r.accessOf(t)
	if !a.finds {
		return
	}
	// The file is the first string with an extension, or else the last string.
	var names []py.Token
	var file py.Token
	for i, token := range t {
		if !isPlainString(token) || token == a.owner || isOption(token.Value()) || t.At(i-1).Text == "=" && i > 2 {
			continue
		}
		if names = append(names, token); path.Ext(file.Value()) == "" {
			file = token
		}
	}
	for _, token := range names {
		r.noteFileName(token, c, a.reads && !a.unsure && token == file, a.owner.Value())
	}
}

func (r *reader) accessOf(t py.Tokens) (a access) {
	for i, token := range t {
		takesPackage := false
		switch token.Text {
		case "__file__":
			a.finds = true
		case "files":
			takesPackage = t.Match(i+1, "(")
		case "get_data", "resource_string", "resource_stream", "open_text", "open_binary":
			takesPackage, a.reads = true, true
		case "open", "read_text", "read_bytes":
			takesPackage, a.reads = t.At(i-2).Text == "resources", true
		case "if", "lambda", "for", "and", "or", "%", "+", "format", "replace", "with_suffix":
			a.unsure = true
		}
		switch first := t.At(i + 2); {
		case takesPackage && isPlainString(first):
			a.finds, a.owner = true, first
		case takesPackage:
			a.finds, a.unsure = true, a.unsure || first.Text != "__name__" && first.Text != "__package__"
		case token.Kind == py.String && token != a.owner:
			a.unsure = a.unsure || !isPlainString(token) || isMode(token.Value()) && strings.ContainsAny(token.Value(), "wax")
		case token.Kind == py.Name && !a.finds:
			value := r.values[token.Text]
			a.finds = len(value) < maxFileName && py.Mentions(value, "__file__")
		}
	}
	return a
}

func isMode(text string) bool { return len(text) <= 3 && strings.Trim(text, "rwaxbt+") == "" }

func isOption(text string) bool {
	return isMode(text) || text == "ascii" || strings.EqualFold(text, "utf-8") || strings.EqualFold(text, "utf8")
}

func hasExtension(name string) bool {
	const longest = len(".properties")
	return strings.Contains(name[max(len(name)-longest, 0):], ".")
}

func (r *reader) noteFileName(token py.Token, c context, isRead bool, owner string) {
	name := token.Value()
	if name == "" || len(name) > maxFileName || strings.ContainsAny(name, " \n\\*{%:") {
		return
	}
	key := mention{place{dataNote, 0}, name}
	if isRead && c.runs != 0 {
		r.seen[key] = true
	}
	if isRead {
		key.place = place{readNote, c.runs}
	}
	if !r.seen[key] {
		r.seen[key] = true
		r.fileNames = append(r.fileNames, dataName{mention{c.at(token), strings.Clone(name)}, isRead, strings.Clone(owner)})
	}
}
