package ecosystem

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/jsontree"
	"pkgdiff/internal/manifest"
	"pkgdiff/internal/textfile"
)

func schemaFile(tree *archive.Tree) *archive.File {
	if tree.Format == archive.Single {
		return tree.Files[0]
	}
	return cmp.Or(tree.Find("schema.json"), tree.Find("schema.yaml"), tree.Find("schema.yml"))
}

// isPulumiSchema goes by the keys, so that a schema with a fault is still taken for one.
func isPulumiSchema(tree *archive.Tree) bool {
	file := schemaFile(tree)
	if file == nil {
		return false
	}
	head, err := file.Head(512)
	if err != nil {
		return false
	}
	opening := textfile.Decode(head)
	isBraced := strings.HasPrefix(strings.TrimSpace(opening), "{")
	if !isBraced && (!jsontree.IsYAML(file.Path, opening) || strings.Contains(opening, "\x00")) {
		return false
	}
	data, _ := file.Bytes()
	text := textfile.Decode(data)
	has := func(key string) bool { return strings.Contains(text, `"`+key+`"`) }
	if !isBraced {
		has = func(key string) bool {
			return regexp.MustCompile(`(?m)^["']?` + key + `["']?[ \t]*:`).MatchString(text)
		}
	}
	hasAny := func(keys ...string) bool { return slices.ContainsFunc(keys, has) }
	if !has("name") {
		return false
	}
	hasSection := hasAny("resources", "functions", "provider", "config", "types")
	if !isBraced {
		// Much other YAML has a name, and a Pulumi program has resources too.
		return (hasSection || strings.HasPrefix(file.Path, "schema.")) && !has("runtime")
	}
	return hasSection || !hasAny("dependencies", "lockfileVersion", "main", "scripts")
}

// readPulumiManifest reads a schema's name, version and licence. The whole text stays in the manifest, for the extractor.
func readPulumiManifest(tree *archive.Tree) (*manifest.Manifest, error) {
	file := schemaFile(tree)
	if file == nil {
		return &manifest.Manifest{Path: "schema.json", Problem: "there is none"}, nil
	}
	data, err := file.Bytes()
	if err != nil {
		return nil, err
	}
	m := &manifest.Manifest{Path: file.Path, Text: textfile.Decode(data)}
	root, fault := jsontree.ParseEither(m.Path, m.Text)
	if fault != nil {
		m.Problem = fault.Error()
	}
	// YAML takes a version such as 1.2 for a number.
	version := root.Get("version").Display()
	if version == "null" {
		version = ""
	}
	m.Name, m.Version = root.Get("name").Text(), strings.TrimPrefix(version, "v")
	m.Summary = root.Get("description").Text()
	for _, field := range []string{manifest.License, "repository", "pluginDownloadURL"} {
		m.Add(field, "", root.Get(field).Text())
	}
	return m, nil
}
