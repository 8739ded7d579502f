// Package pulumi extracts the surface of a Pulumi schema.
package pulumi

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/jsontree"
	"pkgdiff/internal/manifest"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
)

type extractor struct {
	surface *surface.Surface
	path    string
	schema  *jsontree.Node
	// declared is keyed by what a $ref says, such as "#/types/pkg:index:Tier".
	declared map[string]*surface.Symbol
	modules  map[string]*surface.Module
	methods  map[string]bool
}

// Extract reads the schema that a manifest holds.
func Extract(_ *archive.Tree, m *manifest.Manifest, _ string) (*surface.Surface, error) {
	language := &surface.Language{
		Supertypes: map[string][]string{"Array": nil, "Map": nil, "integer": {"number"}, "Asset": nil, "Archive": {"Asset"}},
		Boolean:    "boolean", FixedRoles: true, Brackets: "<>", Arrow: ": ",
	}
	x := &extractor{
		surface: &surface.Surface{Language: language, Version: m.Version}, path: m.Path,
		declared: map[string]*surface.Symbol{}, modules: map[string]*surface.Module{}, methods: map[string]bool{},
	}
	// A schema that is not JSON is reported with the manifest's changes.
	x.schema, _ = jsontree.Parse(m.Text)
	for section, kind := range map[string]surface.Kind{"types": surface.Interface, "resources": "resource", "functions": surface.Function} {
		for _, node := range x.table(x.schema.Get(section)) {
			x.declared["#/"+section+"/"+node.Key] = &surface.Symbol{Name: node.Key, Kind: kind, Place: x.place(node), Flags: flags(node)}
		}
	}
	x.declared["#/provider"] = &surface.Symbol{Name: "provider", Kind: "resource", Place: x.place(x.schema.Get("provider"))}
	for _, node := range x.table(x.schema.Get("types")) {
		x.namedType(x.declared["#/types/"+node.Key], node)
	}
	for _, node := range x.table(x.schema.Get("functions")) {
		x.function(x.declared["#/functions/"+node.Key], node)
	}
	for _, node := range x.table(x.schema.Get("resources")) {
		x.resource(x.declared["#/resources/"+node.Key], node)
	}
	x.providerAndConfig()
	for _, ref := range slices.Sorted(maps.Keys(x.declared)) {
		if s := x.declared[ref]; !x.methods[ref] && (s.Value != nil || s.Type != nil) {
			x.export(s)
		}
	}
	slices.SortFunc(x.surface.Problems, func(a, b report.Finding) int { return cmp.Or(a.Line-b.Line, strings.Compare(a.Message, b.Message)) })
	x.surface.Problems = slices.CompactFunc(x.surface.Problems, func(a, b report.Finding) bool { return a.Line == b.Line })
	return x.surface, nil
}

func (x *extractor) place(node *jsontree.Node) surface.Place {
	if node == nil {
		return surface.Place{File: x.path, Line: 1}
	}
	return surface.Place{File: x.path, Line: node.Line, Offset: node.Offset}
}

// table lists an object's entries. Anything else in its place would hide a part of the surface.
func (x *extractor) table(node *jsontree.Node) []*jsontree.Node {
	if node != nil && !node.Is(jsontree.Object) && node.Source() != "null" {
		x.surface.Problems = append(x.surface.Problems, rule.Unreadable.At(x.path, int(node.Line), x.path, node.Key+" is not an object"))
		return nil
	}
	return node.Items()
}

// export files a symbol under its section. A token is already a whole path, so no module adds a prefix.
func (x *extractor) export(s *surface.Symbol) {
	group := map[surface.Kind]string{"resource": "resources", surface.Function: "functions", "config": "config"}[s.Kind]
	root := x.modules[cmp.Or(group, "types")].Root
	root.Exports = append(root.Exports, surface.Export{Name: s.Name, Symbol: s})
}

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
			members = append(members, x.typeOf(member, depth+1))
		}
		return surface.UnionOf(members...)
	case node.Get("const") != nil:
		return surface.LiteralOf(kind, node.Get("const").Source())
	case kind == "array":
		return surface.Named(surface.External, "Array", x.typeOf(node.Get("items"), depth+1))
	case kind == "object" && node.Get("additionalProperties") == nil:
		return surface.Named(surface.External, "Map", surface.Named(surface.Primitive, "string"))
	case kind == "object":
		return surface.Named(surface.External, "Map", x.typeOf(node.Get("additionalProperties"), depth+1))
	case kind == "":
		return surface.Named(surface.Any, "any")
	default:
		return surface.Named(surface.Primitive, kind)
	}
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
			Name: node.Key, Kind: kind, Flags: flags(node) | fixed, Place: x.place(node), Value: x.typeOf(node, 0),
			Default: strings.TrimSpace(node.Get("default").Source() + " " + node.Get("defaultInfo", "environment").Source()),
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

func (x *extractor) resource(s *surface.Symbol, node *jsontree.Node) {
	s.Value = object(x.properties(node.Get("inputProperties"), node.Get("requiredInputs"), "input", surface.Input))
	s.Type = object(x.properties(node.Get("properties"), node.Get("required"), "output", surface.Output))
	s.Type.Shape.Class = true
	for _, method := range x.table(node.Get("methods")) {
		ref := "#/functions/" + method.Text()
		if function := x.declared[ref]; function != nil {
			x.methods[ref] = true
			s.Type.Shape.Members = append(s.Type.Shape.Members, &surface.Symbol{
				Name: method.Key, Kind: surface.Method, Flags: function.Flags, Place: function.Place, Value: function.Value,
			})
		}
	}
	for _, alias := range node.Get("aliases").Items() {
		s.Aliases = append(s.Aliases, cmp.Or(alias.Get("type"), alias).Display())
	}
	slices.Sort(s.Aliases)
}

// function has one parameter for all its inputs, unless they are listed as several. A function with
// no inputs has no parameter, so its first input moves the options of every call, even if it is optional.
func (x *extractor) function(s *surface.Symbol, node *jsontree.Node) {
	call := &surface.Signature{Place: s.Place, Result: surface.Named(surface.Void, "void")}
	inputs := x.properties(node.Get("inputs", "properties"), node.Get("inputs", "required"), "input", surface.Input)
	inputs = slices.DeleteFunc(inputs, func(input *surface.Symbol) bool { return input.Name == "__self__" })
	if order := node.Get("multiArgumentInputs").Texts(); len(order) > 0 {
		places := map[string]int{}
		for i, name := range order {
			places[name] = i + 1
		}
		slices.SortStableFunc(inputs, func(a, b *surface.Symbol) int { return places[a.Name] - places[b.Name] })
		for _, input := range inputs {
			input.Flags |= surface.ByPosition | surface.ByName
		}
		call.Parameters = inputs
	} else if len(inputs) > 0 {
		call.Parameters = []*surface.Symbol{{Name: "args", Kind: surface.Parameter, Flags: surface.ByPosition, Place: x.place(node.Get("inputs")), Value: object(inputs)}}
	}
	result := cmp.Or(node.Get("returnType", "objectTypeSpec"), node.Get("returnType"), node.Get("outputs"))
	if result.Get("properties") != nil {
		call.Result = object(x.properties(result.Get("properties"), result.Get("required"), "output", surface.Output))
	} else if result != nil {
		call.Result = x.typeOf(result, 0)
	}
	s.Value = surface.Callable(call)
}

func (x *extractor) providerAndConfig() {
	for _, name := range []string{"config", "functions", "resources", "types"} {
		x.modules[name] = &surface.Module{Name: name, Main: true, Root: &surface.Symbol{Name: name, Kind: surface.Namespace}}
		x.surface.Modules = append(x.surface.Modules, x.modules[name])
	}
	// Every package has a provider and a configuration, even if its schema leaves them out.
	if x.schema.Is(jsontree.Object) {
		x.resource(x.declared["#/provider"], x.schema.Get("provider"))
		node := x.schema.Get("config")
		variables := x.properties(node.Get("variables"), cmp.Or(node.Get("defaults"), node.Get("required")), "config variable", surface.Input)
		x.declared["#/config"] = &surface.Symbol{Name: "config", Kind: "config", Place: x.place(node), Value: object(variables)}
	}
}
