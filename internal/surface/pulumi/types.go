package pulumi

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"pkgdiff/internal/jsontree"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
)

func flags(node *jsontree.Node) (all surface.Flags) {
	for key, flag := range map[string]surface.Flags{
		"secret": surface.Secret, "plain": surface.Plain, "replaceOnChanges": surface.Replaces, "willReplaceOnChanges": surface.Replaces,
	} {
		if node.Get(key).True() {
			all |= flag
		}
	}
	if node.Get("deprecationMessage").Text() != "" {
		all |= surface.Deprecated
	}
	return all
}

func (x *extractor) typeOf(node *jsontree.Node, depth int) *surface.Type {
	if depth > surface.MaxNesting {
		x.surface.Problems = append(x.surface.Problems, rule.Unreadable.At(x.path, int(x.place(node).Line), x.path, fmt.Sprintf("a type nests more deeply than the limit of %d", surface.MaxNesting)))
		return nil
	}
	switch ref, kind := node.Get("$ref").Text(), node.Get("type").Text(); {
	case ref != "":
		return x.reference(ref)
	case node.Get("oneOf") != nil:
		var members []*surface.Type
		for _, member := range node.Get("oneOf").Items() {
			members = append(members, x.itemOf(member, depth+1))
		}
		return surface.UnionOf(members...)
	case node.Get("const") != nil:
		return surface.LiteralOf(kind, node.Get("const").Source())
	case kind == "array":
		return surface.Named(surface.External, "Array", x.itemOf(node.Get("items"), depth+1))
	case kind == "object" && node.Get("additionalProperties") == nil:
		return surface.Named(surface.External, "Map", surface.Named(surface.Primitive, "string"))
	case kind == "object":
		return surface.Named(surface.External, "Map", x.itemOf(node.Get("additionalProperties"), depth+1))
	case kind == "":
		return surface.Named(surface.Any, "any")
	default:
		return surface.Named(surface.Primitive, kind)
	}
}

// itemOf reads a type within another, which says for itself whether it is plain.
func (x *extractor) itemOf(node *jsontree.Node, depth int) *surface.Type {
	t := x.typeOf(node, depth)
	if node.Get("plain").True() {
		return surface.Named(surface.External, surface.PlainItem, t)
	}
	return t
}

// reference names another package's type without that package's version, which moves with every upgrade.
func (x *extractor) reference(ref string) *surface.Type {
	if unescaped, err := url.PathUnescape(ref); err == nil {
		ref = unescaped
	}
	document, fragment, _ := strings.Cut(ref, "#")
	switch decl := x.declared["#"+fragment]; {
	case decl != nil && (document == "" || strings.HasPrefix(document, "/"+x.schema.Get("name").Text()+"/")):
		return &surface.Type{Op: surface.Ref, Decl: decl}
	case fragment == "/Any" || fragment == "/Json":
		return surface.Named(surface.Unknown, "any")
	}
	return surface.Named(surface.External, strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(fragment, "/types"), "/resources"), "/"))
}

func (x *extractor) properties(table, required *jsontree.Node, kind surface.Kind, fixed surface.Flags) (members []*surface.Symbol) {
	needed := map[string]bool{}
	for _, name := range required.Texts() {
		needed[name] = true
	}
	for _, node := range x.table(table) {
		member := &surface.Symbol{
			Name: node.Key, Kind: kind, Flags: flags(node) | fixed, Place: x.place(node), Value: x.typeOf(node, 0), Spellings: ownSpellings(node, node.Key),
			Default: strings.TrimSpace(spelled(node.Get("default")) + " " + node.Get("defaultInfo", "environment").Source()),
		}
		// An input with a default may be left out, even if it is listed as required.
		if !needed[node.Key] || fixed == surface.Input && node.Get("default") != nil {
			member.Flags |= surface.Optional
		}
		if fixed == surface.Output {
			member.Flags, member.Default = member.Flags&^surface.Plain, ""
		}
		members = append(members, member)
	}
	return members
}

// spelled writes a value so that 3 and 3.0 read alike.
func spelled(value *jsontree.Node) string {
	text := value.Source()
	if value.Is(jsontree.Literal) && strings.Contains(text, ".") && !strings.ContainsAny(text, "eE") {
		return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text
}

func object(members []*surface.Symbol) *surface.Type {
	return &surface.Type{Op: surface.Object, Shape: &surface.Shape{Members: members}}
}

func (x *extractor) namedType(s *surface.Symbol, node *jsontree.Node) {
	if node.Get("enum") == nil {
		s.Type = object(x.properties(node.Get("properties"), node.Get("required"), surface.Property, 0))
		return
	}
	s.Kind, s.Type = surface.Enum, &surface.Type{Op: surface.Union}
	s.Default = node.Get("type").Text()
	for _, item := range node.Get("enum").Items() {
		value := item.Get("value")
		member := &surface.Symbol{
			Name: cmp.Or(item.Get("name").Text(), value.Display()), Kind: surface.EnumMember, Flags: flags(item), Place: x.place(item),
			Default: value.Source(), Type: surface.LiteralOf(s.Default, value.Source()),
		}
		s.Type.Args, s.Exports = append(s.Type.Args, member.Type), append(s.Exports, surface.Export{Name: member.Name, Symbol: member})
	}
}
