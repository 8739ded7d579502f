package python

import "strings"

// headers maps a lower-case name to its values. net/textproto would refuse the
// stray lines and bytes that pip lets through.
type headers map[string][]string

func parseHeaders(text string) headers {
	h := headers{}
	var name string
	var value []string
	flush := func() {
		if name != "" {
			h[name] = append(h[name], strings.TrimSpace(strings.Join(value, "\n")))
		}
	}
	for line := range strings.Lines(text) {
		if line[0] == ' ' || line[0] == '\t' {
			value = append(value, strings.TrimSpace(line))
			continue
		}
		key, rest, isHeader := strings.Cut(line, ":")
		if !isHeader || strings.ContainsAny(key, " \t") {
			break
		}
		flush()
		name, value = strings.ToLower(key), []string{strings.TrimSpace(rest)}
	}
	flush()
	return h
}

func (h headers) first(name string) string {
	if values := h[name]; len(values) > 0 {
		return values[0]
	}
	return ""
}
