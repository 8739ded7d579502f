package reprint

import (
	"bytes"
	"encoding/json"
)

// printJSON gives each member a line, and a few scalars of an array one. Order and duplicate keys stay.
func printJSON(w *writer) error {
	data := w.source
	if !json.Valid(data) {
		return errSyntax
	}
	type bracket struct {
		isArray bool
		outer   int32
	}
	var open []bracket
	item, afterBracket := 0, false
	for at := skipJSONSpace(data, 0); at < len(data); {
		end := jsonTokenEnd(data, at)
		next := skipJSONSpace(data, end)
		switch c := data[at]; {
		case c == '{' && data[next] == '}' || c == '[' && data[next] == ']':
			w.copy(at, end)
			w.copy(next, next+1)
			next = skipJSONSpace(data, next+1)
		case c == '{' || c == '[':
			w.copy(at, end)
			open = append(open, bracket{c == '[', w.enter(len(w.current()) > 1)})
		case c == '}' || c == ']':
			w.leave(open[len(open)-1].outer)
			w.copy(at, end)
			open = open[:len(open)-1]
		case c == ':':
			w.copy(at, end)
			w.space()
		case c == ',' && open[len(open)-1].isArray && !afterBracket:
			w.copy(at, end)
			w.spaceOrCut(item)
		case c == ',':
			w.copy(at, end)
			w.newline()
		default:
			item = len(w.code.Data)
			w.copy(at, end)
		}
		at, afterBracket = next, bytes.IndexByte([]byte("{}[]"), data[at]) >= 0
	}
	return nil
}

func skipJSONSpace(data []byte, at int) int {
	for at < len(data) && data[at] <= ' ' {
		at++
	}
	return at
}

// jsonTokenEnd relies on the data being valid.
func jsonTokenEnd(data []byte, at int) int {
	switch data[at] {
	case '{', '}', '[', ']', ':', ',':
		return at + 1
	case '"':
		for at++; data[at] != '"'; at++ {
			if data[at] == '\\' {
				at++
			}
		}
		return at + 1
	}
	if n := bytes.IndexAny(data[at:], ",]} \t\r\n"); n >= 0 {
		return at + n
	}
	return len(data)
}
