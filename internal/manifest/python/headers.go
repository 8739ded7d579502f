package python

import "strings"

// headers maps a lower-case name to its values. net/textproto would refuse the
// stray lines and bytes that pip lets through.
type headers map[string][]header

type header struct {
	value string
	line  int
}

func parseHeaders(text string) headers {
	h := headers{}
	var name string
	var value []string
	var start, number int
	flush := func() {
		if name != "" {
			h[name] = append(h[name], header{strings.TrimSpace(strings.Join(value, "\n")), start})
		}
	}
	for line := range strings.Lines(text) {
		if number++; line[0] == ' ' || line[0] == '\t' {
			value = append(value, strings.TrimSpace(line))
			continue
		}
		key, rest, isHeader := strings.Cut(line, ":")
		if !isHeader || strings.ContainsAny(key, " \t") {
			break
		}
		flush()
		name, value, start = strings.ToLower(key), []string{strings.TrimSpace(rest)}, number
	}
	flush()
	return h
}

func (h headers) first(name string) header {
	if values := h[name]; len(values) > 0 {
		return values[0]
	}
	return header{}
}

func (h headers) values(name string) (all []string) {
	for _, one := range h[name] {
		all = append(all, one.value)
	}
	return all
}
