package jsontree

import (
	"encoding/json"
	"errors"
	"io"
	"path"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxGrowth is how many values aliases may make of each byte of YAML.
const maxGrowth = 4

// ErrEmpty is the fault of YAML that has no document.
var ErrEmpty error = &SyntaxError{1, "it is empty"}

// IsYAML goes by a file's extension, and with any other by whether the text opens as a JSON object does.
func IsYAML(name, text string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".yaml", ".yml":
		return true
	case ".json":
		return false
	}
	return !strings.HasPrefix(strings.TrimSpace(text), "{")
}

// ParseEither reads a file of JSON or of YAML. In YAML, Offset is a value's column, and Raw has no content.
func ParseEither(name, text string) (*Node, error) {
	if !IsYAML(name, text) {
		return Parse(text)
	}
	var document, next yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil, ErrEmpty
	} else if err != nil {
		return nil, placed(err)
	}
	for err := decoder.Decode(&next); !errors.Is(err, io.EOF); err = decoder.Decode(&next) {
		if err != nil {
			return nil, placed(err)
		}
		if next.Content[0].ShortTag() != "!!null" {
			return nil, &SyntaxError{next.Line, "a second document starts here; keep one in the file"}
		}
	}
	c := converter{room: maxGrowth * len(text), open: map[*yaml.Node]bool{}}
	root := c.value(document.Content[0])
	if c.fault != nil {
		return nil, c.fault
	}
	return &root, nil
}

// placed words a fault of YAML as one of JSON is, with its line first.
func placed(err error) error { return errors.New(strings.TrimPrefix(err.Error(), "yaml: ")) }

// converter turns YAML's nodes into those of JSON, with aliases and merges written out.
type converter struct {
	room int
	// open holds the anchors that are being written out.
	open  map[*yaml.Node]bool
	fault *SyntaxError
}

func (c *converter) value(from *yaml.Node) Node {
	node := Node{Line: int32(from.Line), Offset: int32(from.Column)}
	if c.room--; c.fault == nil && (c.room < 0 || c.open[from.Alias]) {
		c.fault = &SyntaxError{from.Line, "its aliases hold themselves, or repeat past the limit; write the values out"}
	}
	switch {
	case c.fault != nil:
	case from.Kind == yaml.AliasNode:
		c.open[from.Alias] = true
		defer delete(c.open, from.Alias)
		return c.value(from.Alias)
	case from.Kind == yaml.MappingNode:
		node.Kind, node.text, node.items = Object, "{}", c.entries(from.Content)
	case from.Kind == yaml.SequenceNode:
		node.Kind, node.text = Array, "[]"
		for _, item := range from.Content {
			node.items = append(node.items, c.value(item))
		}
	default:
		node.readScalar(from)
	}
	return node
}

// entries puts what is merged first, since of two equal keys the last counts.
func (c *converter) entries(pairs []*yaml.Node) (items []Node) {
	var merged []Node
	for i := 0; i+1 < len(pairs); i += 2 {
		key, item := pairs[i], c.value(pairs[i+1])
		switch {
		case key.ShortTag() != "!!merge":
			item.Key, item.Line, item.Offset = key.Value, int32(key.Line), int32(key.Column)
			if key.Alias != nil {
				item.Key = key.Alias.Value
			}
			items = append(items, item)
		case item.Kind == Array:
			for at := len(item.items) - 1; at >= 0; at-- {
				merged = append(merged, item.items[at].items...)
			}
		default:
			merged = append(merged, item.items...)
		}
	}
	return append(merged, items...)
}

func (n *Node) readScalar(from *yaml.Node) {
	n.Kind, n.text = String, from.Value
	switch from.ShortTag() {
	case "!!null", "!!bool", "!!int", "!!float":
		var value any
		if json.Valid([]byte(from.Value)) {
			n.Kind = Literal
		} else if from.Decode(&value) == nil {
			if text, err := json.Marshal(value); err == nil {
				n.Kind, n.text = Literal, string(text)
			}
		}
	default:
		if from.Style == 0 && len(from.Value) <= len("yes") {
			_ = from.Decode(&n.saysYes)
		}
	}
}
