package lockfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"go.yaml.in/yaml/v3"
)

// mapping is a YAML node that may be absent.
type mapping struct{ *yaml.Node }

func yamlDocuments(text string) (all []mapping, err error) {
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var node yaml.Node
		if err := decoder.Decode(&node); errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return nil, err
		}
		if alias := findAlias(&node); alias != nil {
			return nil, fmt.Errorf("line %d has a YAML alias, which no installer writes; have yours write the file again", alias.Line)
		}
		for _, root := range node.Content {
			all = append(all, mapping{root})
		}
	}
}

// findAlias finds a YAML alias. Aliases let a small file expand to a vast one.
func findAlias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node
	}
	for _, inner := range node.Content {
		if alias := findAlias(inner); alias != nil {
			return alias
		}
	}
	return nil
}

func (m mapping) entries() iter.Seq2[*yaml.Node, mapping] {
	return func(yield func(*yaml.Node, mapping) bool) {
		for i := 0; m.Node != nil && m.Kind == yaml.MappingNode && i+1 < len(m.Content); i += 2 {
			if !yield(m.Content[i], mapping{m.Content[i+1]}) {
				return
			}
		}
	}
}

func (m mapping) get(key string) mapping {
	for name, value := range m.entries() {
		if name.Value == key {
			return value
		}
	}
	return mapping{}
}

func (m mapping) text() string {
	if m.Node == nil {
		return ""
	}
	return m.Value
}

// peers is peersOf for an entry in YAML.
func (m mapping) peers() (peers map[string]string) {
	for name, wanted := range m.get("peerDependencies").entries() {
		if peers == nil {
			peers = map[string]string{}
		}
		peers[name.Value] = cmp.Or(wanted.get("specifier").text(), wanted.text())
	}
	return peers
}

func (m mapping) items() (all []mapping) {
	for i := 0; m.Node != nil && m.Kind == yaml.SequenceNode && i < len(m.Content); i++ {
		all = append(all, mapping{m.Content[i]})
	}
	return all
}
