package pulumi

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"pkgdiff/internal/jsontree"
	"pkgdiff/internal/rule"
)

// spellings are the settings of "language" that rename something in a generated SDK.
type spellings map[string]string

// with adds a setting, unless it is absent or only spells out the usual name.
func (s spellings) with(setting, name, usual string) spellings {
	if name == "" || name == usual {
		return s
	}
	if s == nil {
		s = spellings{}
	}
	s[setting] = name
	return s
}

func capitalised(name string) string {
	if name == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(name)
	return string(unicode.ToUpper(first)) + name[size:]
}

// csharpNamespace is what C# makes of a package or a module, as in Apps.V1 for apps/v1.
func csharpNamespace(name string) string {
	parts := strings.Split(name, "/")
	for i, part := range parts {
		parts[i] = ""
		for word := range strings.SplitSeq(part, "-") {
			parts[i] += capitalised(word)
		}
	}
	return strings.Join(parts, ".")
}

// packageSpellings gives the names under which programs install and import each SDK.
func (x *extractor) packageSpellings() spellings {
	name, namespace := x.schema.Get("name").Text(), cmp.Or(x.schema.Get("namespace").Text(), "pulumi")
	all := spellings{}
	for setting, usual := range map[string]string{
		"nodejs.packageName":   "@" + namespace + "/" + name,
		"python.packageName":   strings.ReplaceAll(namespace+"_"+name, "-", "_"),
		"csharp.rootNamespace": csharpNamespace(namespace),
		"java.basePackage":     "com." + namespace,
		"go.importBasePath":    "",
		"go.modulePath":        "",
		"go.rootPackageName":   "",
	} {
		all = all.with(setting, cmp.Or(x.schema.Get("language").Get(strings.Split(setting, ".")...).Text(), usual), "")
	}
	all = all.with("csharp.namespaces", x.schema.Get("language", "csharp", "namespaces", name).Text(), csharpNamespace(name))
	return all.with("java.packages", x.schema.Get("language", "java", "packages", name).Text(), name)
}

func (x *extractor) readModuleFormat() {
	node := x.schema.Get("meta", "moduleFormat")
	if node.Text() == "" {
		return
	}
	var err error
	if x.moduleFormat, err = regexp.Compile(node.Text()); err != nil {
		x.surface.Problems = append(x.surface.Problems, rule.Unreadable.At(x.path, int(node.Line), x.path, "moduleFormat is not a regular expression"))
	}
}

// tokenSpellings gives those of a resource, a function or a type, with those of its module.
// They are kept with each declaration, so that the settings of a new module rename nothing.
func (x *extractor) tokenSpellings(node *jsontree.Node) spellings {
	parts := strings.Split(node.Key, ":")
	all := ownSpellings(node, parts[len(parts)-1])
	language := x.schema.Get("language")
	if len(parts) != 3 || language == nil {
		return all
	}
	module := parts[1]
	if x.moduleFormat != nil {
		if found := x.moduleFormat.FindStringSubmatch(module); len(found) > 1 {
			module = found[1]
		}
	}
	for _, setting := range [...][2]string{{"nodejs", "moduleToPackage"}, {"python", "moduleNameOverrides"}, {"go", "moduleToPackage"}, {"java", "packages"}} {
		all = all.with(setting[0]+"."+setting[1], language.Get(setting[0], setting[1], module).Text(), module)
	}
	// What is in index stands in the package's own namespace.
	if module != "index" {
		all = all.with("csharp.namespaces", language.Get("csharp", "namespaces", module).Text(), csharpNamespace(module))
	}
	return all
}

// ownSpellings reads the name that a declaration or a property gives itself in each language.
func ownSpellings(node *jsontree.Node, name string) (all spellings) {
	for _, language := range node.Get("language").Items() {
		usual := name
		if language.Key == "csharp" || language.Key == "go" {
			usual = capitalised(name)
		}
		all = all.with(language.Key+".name", language.Get("name").Text(), usual)
	}
	return all
}
