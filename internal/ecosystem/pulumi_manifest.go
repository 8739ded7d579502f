package ecosystem

import (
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
	return tree.Find("schema.json")
}

// isPulumiSchema goes by the keys, so that a schema with a fault is still taken for one.
func isPulumiSchema(tree *archive.Tree) bool {
	file := schemaFile(tree)
	if file == nil {
		return false
	}
	head, err := file.Head(512)
	if err != nil || !strings.HasPrefix(strings.TrimSpace(textfile.Decode(head)), "{") {
		return false
	}
	data, _ := file.Bytes()
	text := textfile.Decode(data)
	has := func(key string) bool { return strings.Contains(text, `"`+key+`"`) }
	hasAny := func(keys ...string) bool { return slices.ContainsFunc(keys, has) }
	if !has("name") {
		return false
	}
	return hasAny("resources", "functions", "provider", "config", "types") || !hasAny("dependencies", "lockfileVersion", "main", "scripts")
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
	root, fault := jsontree.Parse(m.Text)
	if fault != nil {
		m.Problem = fault.Error()
	}
	m.Name, m.Version = root.Get("name").Text(), strings.TrimPrefix(root.Get("version").Text(), "v")
	m.Summary = root.Get("description").Text()
	for _, field := range []string{manifest.License, "repository", "pluginDownloadURL"} {
		m.Add(field, "", root.Get(field).Text())
	}
	return m, nil
}
