// Package jsontree reads JSON, or YAML that stands for JSON, whose shape is not to be trusted, and keeps each value's order and line.
package jsontree

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"unsafe"

	"pkgdiff/internal/textfile"
)

// Kind is the type of a value.
type Kind uint8

// The kinds. A Literal is a number, true, false or null.
const (
	Literal Kind = iota
	String
	Array
	Object
)

// Node is a value. Every method works on nil, which stands for an absent value.
type Node struct {
	Kind Kind
	// saysYes marks a bare word of YAML that is true where a boolean is expected, and else a string.
	saysYes      bool
	Line, Offset int32
	// Key is the value's name in the object that holds it.
	Key   string
	text  string
	items []Node
}

// SyntaxError places a fault in the text.
type SyntaxError struct {
	Line    int
	Message string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Parse reads a whole document.
func Parse(text string) (*Node, error) { return Outline(text, math.MaxInt) }

// Outline reads a document down to a depth. A deeper array or object has no items until it is opened.
func Outline(text string, depth int) (*Node, error) {
	// The check only reads, so a large text need not be copied.
	if data := unsafe.Slice(unsafe.StringData(text), len(text)); !json.Valid(data) {
		err := json.Unmarshal(data, new(json.RawMessage))
		var syntax *json.SyntaxError
		if errors.As(err, &syntax) {
			return nil, &SyntaxError{textfile.LineAt(text, int(syntax.Offset)-1), syntax.Error()}
		}
		return nil, err
	}
	r := reader{text: text, line: 1, depth: depth}
	root := r.value()
	return &root, nil
}

// Open reads a value of an outline, down to a depth. The lines and offsets in it start at its own text.
func (n *Node) Open(depth int) *Node {
	if n.Raw() == "" {
		return n
	}
	r := reader{text: n.text, line: 1, depth: depth}
	opened := r.value()
	opened.Key = n.Key
	return &opened
}

// reader walks text that is known to be valid.
type reader struct {
	text  string
	at    int
	line  int32
	stack []Node
	// depth is how many more levels get their items.
	depth int
}

func (r *reader) skipSeparators() {
	for ; strings.IndexByte(" \t\r\n,:", r.text[r.at]) >= 0; r.at++ {
		if r.text[r.at] == '\n' {
			r.line++
		}
	}
}

func (r *reader) value() Node {
	r.skipSeparators()
	node, start := Node{Line: r.line, Offset: int32(r.at)}, r.at
	switch r.text[r.at] {
	case '"':
		node.Kind, node.text = String, r.quoted()
		return node
	case '[':
		node.Kind, node.items = Array, r.items(false)
	case '{':
		node.Kind, node.items = Object, r.items(true)
	default:
		for r.at < len(r.text) && strings.IndexByte(" \t\r\n,]}", r.text[r.at]) < 0 {
			r.at++
		}
	}
	node.text = r.text[start:r.at]
	return node
}

func (r *reader) items(keyed bool) []Node {
	if r.depth == 0 {
		r.skipItems()
		return nil
	}
	base := len(r.stack)
	r.at++
	r.depth--
	for r.skipSeparators(); r.text[r.at] != ']' && r.text[r.at] != '}'; r.skipSeparators() {
		key, line := "", r.line
		if keyed {
			key = r.quoted()
		}
		item := r.value()
		item.Key, item.Line = key, line
		r.stack = append(r.stack, item)
	}
	r.at++
	r.depth++
	items := append([]Node(nil), r.stack[base:]...)
	r.stack = r.stack[:base]
	return items
}

func (r *reader) skipItems() {
	for open := 0; ; {
		switch r.text[r.at] {
		case '"':
			r.skipQuoted()
			continue
		case '[', '{':
			open++
		case ']', '}':
			open--
		case '\n':
			r.line++
		}
		if r.at++; open == 0 {
			return
		}
	}
}

func (r *reader) skipQuoted() {
	for r.at++; r.text[r.at] != '"'; r.at++ {
		if r.text[r.at] == '\\' {
			r.at++
		}
	}
	r.at++
}

func (r *reader) quoted() string {
	start := r.at
	r.skipQuoted()
	text := r.text[start+1 : r.at-1]
	if strings.IndexByte(text, '\\') >= 0 {
		_ = json.Unmarshal([]byte(r.text[start:r.at]), &text)
	}
	return text
}

// Get follows keys through objects. Of two equal keys the last counts, as in JavaScript.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		if !n.Is(Object) {
			return nil
		}
		items := n.items
		n = nil
		for i := len(items) - 1; i >= 0 && n == nil; i-- {
			if items[i].Key == key {
				n = &items[i]
			}
		}
	}
	return n
}

// Is reports whether the value is present and of a kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Items lists the values of an array or an object, in order, without those that a later key overrides.
func (n *Node) Items() []*Node {
	if n == nil {
		return nil
	}
	items := make([]*Node, 0, len(n.items))
	places := map[string]int{}
	for i := range n.items {
		item := &n.items[i]
		if at, repeated := places[item.Key]; repeated {
			items[at] = item
			continue
		}
		if n.Kind == Object {
			places[item.Key] = len(items)
		}
		items = append(items, item)
	}
	return items
}

// Text is a string's content, and "" for anything else.
func (n *Node) Text() string {
	if !n.Is(String) {
		return ""
	}
	return n.text
}

// Texts lists the strings in an array, or a lone string.
func (n *Node) Texts() []string {
	if n.Is(String) {
		return []string{n.text}
	}
	var texts []string
	for _, item := range n.Items() {
		if item.Is(String) {
			texts = append(texts, item.text)
		}
	}
	return texts
}

// True reports whether the value is the literal true.
func (n *Node) True() bool { return n.Is(Literal) && n.text == "true" || n.Is(String) && n.saysYes }

// Source is the value as compact JSON, or "" if it is absent.
func (n *Node) Source() string {
	switch {
	case n == nil:
		return ""
	case n.Kind == Literal:
		return n.text
	case n.Kind == String:
		return fmt.Sprintf("%q", n.text)
	}
	parts := make([]string, len(n.items))
	for i := range n.items {
		if parts[i] = n.items[i].Source(); n.Kind == Object {
			parts[i] = fmt.Sprintf("%q: %s", n.items[i].Key, parts[i])
		}
	}
	return n.text[:1] + strings.Join(parts, ", ") + n.text[len(n.text)-1:]
}

// Display is a string's content, or the JSON of anything else.
func (n *Node) Display() string {
	if n.Is(String) {
		return n.text
	}
	return n.Source()
}

// Raw is an array or an object as it was written.
func (n *Node) Raw() string {
	if n.Is(Array) || n.Is(Object) {
		return n.text
	}
	return ""
}
