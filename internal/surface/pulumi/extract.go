// Package pulumi extracts the surface of a Pulumi schema.
package pulumi

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/jsontree"
	"pkgdiff/internal/manifest"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
)

// component is a resource that is made of others. It has another base class, and no id or get.
const component surface.Kind = "component resource"

type extractor struct {
	surface *surface.Surface
	path    string
	schema  *jsontree.Node
	// declared is keyed by what a $ref says, such as "#/types/pkg:index:Tier".
	declared map[string]*surface.Symbol
	modules  map[string]*surface.Module
	methods  map[string]bool
	// moduleFormat finds the module in the middle part of a token.
	moduleFormat *regexp.Regexp
}

// Extract reads the schema that a manifest holds.
func Extract(_ *archive.Tree, m *manifest.Manifest, _ string) (*surface.Surface, error) {
	language := &surface.Language{
		Supertypes: map[string][]string{"Array": nil, "Map": nil, surface.PlainItem: nil, "integer": {"number"}, "Asset": nil, "Archive": {"Asset"}},
		Boolean:    "boolean", FixedRoles: true, Brackets: "<>", Arrow: ": ",
	}
	x := &extractor{
		surface: &surface.Surface{Language: language, Version: m.Version}, path: m.Path,
		declared: map[string]*surface.Symbol{}, modules: map[string]*surface.Module{}, methods: map[string]bool{},
	}
	// A schema that cannot be parsed is reported with the manifest's changes.
	x.schema, _ = jsontree.ParseEither(m.Path, m.Text)
	x.readModuleFormat()
	for section, kind := range map[string]surface.Kind{"types": surface.Interface, "resources": "resource", "functions": surface.Function} {
		for _, node := range x.table(x.schema.Get(section)) {
			x.declared["#/"+section+"/"+node.Key] = &surface.Symbol{Name: node.Key, Kind: kind, Place: x.place(node), Flags: flags(node), Spellings: x.tokenSpellings(node)}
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
		s := x.declared["#/resources/"+node.Key]
		x.resource(s, node)
		if node.Get("isComponent").True() {
			s.Kind = component
		} else {
			s.Exports = []surface.Export{x.getter(s, node.Get("stateInputs"))}
		}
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
	group := map[surface.Kind]string{
		"resource": "resources", component: "resources", surface.Function: "functions", "config": "config", "section": "config",
	}[s.Kind]
	root := x.modules[cmp.Or(group, "types")].Root
	root.Exports = append(root.Exports, surface.Export{Name: s.Name, Symbol: s})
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
		x.declared["#/language"] = &surface.Symbol{
			Name: "language", Kind: "section", Place: x.place(x.schema.Get("language")), Value: object(nil), Spellings: x.packageSpellings(),
		}
	}
}
