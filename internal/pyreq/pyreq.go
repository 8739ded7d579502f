// Package pyreq reads Python project names and PEP 508 requirements into one spelling.
package pyreq

import (
	"slices"
	"strings"
)

// Requirement is a dependency. Two that mean the same are equal.
type Requirement struct {
	Name, Extras, Specifier, URL, Marker string
}

// NormalName lower-cases a name and collapses its separators.
func NormalName(name string) string {
	isSeparator := func(r rune) bool { return r == '-' || r == '_' || r == '.' }
	return strings.Join(strings.FieldsFunc(strings.ToLower(strings.TrimSpace(name)), isSeparator), "-")
}

// Parse reads a requirement. What does not follow the grammar is kept as the specifier.
func Parse(text string) Requirement {
	text = strings.TrimSpace(text)
	end := strings.IndexAny(text+" ", " \t[(<>=!~;@")
	r := Requirement{Name: NormalName(text[:end])}
	rest := strings.TrimSpace(text[end:])
	if inside, isList := strings.CutPrefix(rest, "["); isList {
		inside, rest, _ = strings.Cut(inside, "]")
		r.Extras, rest = sortedList(inside, NormalName), strings.TrimSpace(rest)
	}
	var marker string
	if address, isURL := strings.CutPrefix(rest, "@"); isURL {
		r.URL, marker, _ = strings.Cut(strings.TrimSpace(address), " ")
		r.URL, marker = strings.TrimSuffix(r.URL, ";"), strings.TrimLeft(marker, " ;")
	} else {
		rest, marker, _ = strings.Cut(rest, ";")
		r.Specifier = NormalSpecifier(rest)
	}
	r.Marker = normalMarker(marker)
	return r
}

// NormalSpecifier drops brackets and spaces, and puts lower bounds first.
func NormalSpecifier(text string) string {
	clauses := strings.Split(sortedList(strings.Trim(text, " \t()"), func(clause string) string {
		return strings.Join(strings.Fields(clause), "")
	}), ",")
	slices.SortStableFunc(clauses, func(a, b string) int { return strings.Count(b, ">") - strings.Count(a, ">") })
	return strings.Join(clauses, ",")
}

func sortedList(text string, normal func(string) string) string {
	var items []string
	for item := range strings.SplitSeq(text, ",") {
		if item = normal(item); item != "" {
			items = append(items, item)
		}
	}
	slices.Sort(items)
	return strings.Join(items, ",")
}

// normalMarker evens out quotes, spaces, the names of extras and brackets that group nothing.
func normalMarker(text string) string {
	var words []string
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		var word string
		switch c := text[0]; {
		case c == '"' || c == '\'':
			word, text, _ = strings.Cut(text[1:], text[:1])
			if len(words) > 1 && words[len(words)-2] == "extra" {
				word = NormalName(word)
			}
			word = `"` + word + `"`
		case c == '(' || c == ')':
			word, text = text[:1], text[1:]
		case strings.IndexByte("<>=!~", c) >= 0:
			end := len(text) - len(strings.TrimLeft(text, "<>=!~"))
			word, text = text[:end], text[end:]
		default:
			end := max(strings.IndexAny(text+" ", " \t\"'()<>=!~"), 1)
			word, text = text[:end], text[end:]
		}
		words = append(words, word)
	}
	if !slices.Contains(words, "or") {
		words = slices.DeleteFunc(words, func(word string) bool { return word == "(" || word == ")" })
	}
	return strings.NewReplacer("( ", "(", " )", ")").Replace(strings.Join(words, " "))
}

// Wanted is everything but the name, as in `[socks] >=2.0; python_version < "3.11"`.
func (r Requirement) Wanted() string {
	text := r.Specifier
	switch {
	case r.URL != "":
		text = "@ " + r.URL
	case text == "":
		text = "*"
	}
	if r.Extras != "" {
		text = "[" + r.Extras + "] " + text
	}
	if r.Marker != "" {
		text += "; " + r.Marker
	}
	return text
}
