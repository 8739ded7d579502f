package node

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/jsontree"
	"pkgdiff/internal/lex/js"
	"pkgdiff/internal/load"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/textfile"
)

// demand is the newest thing that some declarations ask of TypeScript.
type demand struct {
	version, what string
	line          int
}

// checkCompiler finds a rise in the TypeScript version that the declarations need.
// Only a changed file can raise it, so the others are read only when one of those asks for more than it did.
func (x *inspection) checkCompiler() {
	if x.servesOlderCompilers() || !x.mayNeedNewerCompiler() {
		return
	}
	before, _, _ := x.previous.highestDemand()
	now, file, reached := x.highestDemand()
	if reached && len(x.previous.typeEntries()) > 0 && load.CompareVersions(now.version, before.version) > 0 {
		x.add(load.Fault{
			Rule: rule.TypeScriptRaised, Needs: now.version, Node: typesNode(file), File: file, Line: now.line,
			Message: fmt.Sprintf("the declarations now need TypeScript %s, for %s", now.version, now.what),
		})
	}
}

// servesOlderCompilers reports whether the manifest picks declarations by the compiler's version.
func (x *inspection) servesOlderCompilers() bool {
	return len(x.root.fields["typesVersions"].Items()) > 1 || strings.Contains(x.root.fields["exports"].Source(), `"types@`) ||
		slices.ContainsFunc(x.root.fields["typesVersions"].Items(), func(item *jsontree.Node) bool { return strings.HasPrefix(item.Key, "<") })
}

func (x *inspection) mayNeedNewerCompiler() bool {
	var buffer []byte
	for _, file := range x.Tree.Files {
		if !isDeclaration(file.Path) || file.Size > archive.MaxTextSize {
			continue
		}
		old := x.previous.Tree.Find(file.Path)
		if old != nil {
			same, err := archive.Equal(old, file)
			if x.err = cmp.Or(x.err, err); same {
				continue
			}
		}
		data, err := file.HeadIn(&buffer, int(file.Size))
		x.err = cmp.Or(x.err, err)
		now, _ := scanDeclarations(textfile.Decode(data))
		if now.version == "" {
			continue
		}
		if old == nil || old.Size > archive.MaxTextSize {
			return true
		}
		if before, _ := scanDeclarations(x.text(old)); load.CompareVersions(now.version, before.version) > 0 {
			return true
		}
	}
	return false
}

func typesNode(file string) string { return "types " + file }

// typeEntries lists the advertised modules, each with its declarations as its node.
func (x *inspection) typeEntries() (entries []load.Entry) {
	add := func(subpath, file string) {
		if file != "" {
			entries = append(entries, load.Entry{Name: x.name(subpath), Node: file})
		}
	}
	for _, o := range x.offers() {
		add(o.subpath, x.root.exportedTypes(o.subpath, false))
		add(o.subpath, x.root.exportedTypes(o.subpath, true))
	}
	if len(entries) == 0 {
		add(".", x.root.legacyTypes())
	}
	return entries
}

// highestDemand follows the declarations from the entry points, and adds them to the graph.
func (x *inspection) highestDemand() (highest demand, where string, found bool) {
	var queue []string
	seen := map[string]bool{}
	want := func(file string) {
		if !seen[file] && x.Tree.Find(file).Size <= archive.MaxTextSize {
			seen[file], queue = true, append(queue, file)
		}
	}
	for _, e := range x.typeEntries() {
		want(e.Node)
		x.Entries = append(x.Entries, load.Entry{Name: e.Name, Node: typesNode(e.Node)})
	}
	for ; len(queue) > 0; queue = queue[1:] {
		file := queue[0]
		asked, specifiers := scanDeclarations(x.text(x.Tree.Find(file)))
		if load.CompareVersions(asked.version, highest.version) > 0 {
			highest, where = asked, file
		}
		for _, specifier := range specifiers {
			name := path.Join(path.Dir(file), specifier.Value())
			if next := cmp.Or(x.root.declarationsOf(name+".js"), x.root.declarationsOf(name), x.root.declarationsOf(name+"/index.js")); next != "" {
				x.Imports[typesNode(file)] = append(x.Imports[typesNode(file)], load.Import{File: file, Line: int(specifier.Line), Node: typesNode(next)})
				want(next)
			}
		}
	}
	return highest, where, where != ""
}

// scanDeclarations finds a file's newest syntax or library type, and its relative specifiers.
func scanDeclarations(text string) (highest demand, specifiers []js.Token) {
	own := map[string]bool{}
	fromLibrary := map[string]demand{}
	js.Scan(text, func(tokens js.Tokens, i int) bool {
		token := &tokens[i]
		switch token.Kind {
		case js.String:
			if before := tokens.At(i - 1).Text; (before == "from" || before == "import" || before == "(") && isRelative(token.Value()) {
				specifiers = append(specifiers, *token)
			}
		case js.Name, js.TemplateHead:
			if version, what := syntaxAt(tokens, i); version != "" && load.CompareVersions(version, highest.version) > 0 {
				highest = demand{version, what, int(token.Line)}
			}
			version := libraryVersion(token.Text)
			switch before := tokens.At(i - 1).Text; {
			case version == "" || before == ".":
			case before == "type" || before == "interface" || before == "class" || !tokens.Match(i+1, "<") && !strings.HasSuffix(token.Text, "Array"):
				own[token.Text] = true
			case tokens.Match(i+1, "<") && fromLibrary[token.Text].line == 0:
				fromLibrary[token.Text] = demand{version, token.Text + "<…>", int(token.Line)}
			}
		}
		return true
	})
	for _, name := range slices.Sorted(maps.Keys(fromLibrary)) {
		if !own[name] && load.CompareVersions(fromLibrary[name].version, highest.version) > 0 {
			highest = fromLibrary[name]
		}
	}
	return highest, specifiers
}

// libraryVersion gives the version since which the standard library has a generic type of a name.
func libraryVersion(name string) string {
	switch name {
	case "Awaited":
		return "4.5"
	case "NoInfer":
		return "5.4"
	case "ArrayIterator", "MapIterator", "SetIterator", "StringIterator", "IteratorObject", "AsyncIteratorObject":
		return "5.6"
	case "Uint8Array", "Int8Array", "Uint8ClampedArray", "Uint16Array", "Int16Array", "Uint32Array", "Int32Array", "Float32Array", "Float64Array":
		return "5.7"
	}
	return ""
}

// syntaxAt names the syntax that starts at a token, if it is newer than TypeScript 4.0.
func syntaxAt(tokens js.Tokens, i int) (version, what string) {
	if tokens[i].Kind == js.TemplateHead {
		return "4.1", "a template literal type"
	}
	startsItem := func(opener string) bool { return tokens.Match(i-1, opener) || tokens.Match(i-1, ",") }
	namesNext := func() bool { return tokens.At(i+1).Kind == js.Name && !tokens.At(i+1).OnNewLine }
	switch tokens[i].Text {
	case "abstract":
		if tokens.Match(i+1, "new") {
			return "4.2", "an abstract constructor type"
		}
	case "type":
		if tokens.Match(i-1, "export", "type", "*") {
			return "5.0", "export type *"
		}
		endsName := slices.Contains([]string{",", "}", "as"}, tokens.At(i+2).Text)
		if startsItem("{") && tokens.At(i+1).Kind == js.Name && endsName {
			return "4.5", "a type modifier on an imported name"
		}
	case "infer":
		if namesNext() && tokens.Match(i+2, "extends") {
			return "4.7", "infer with extends"
		}
	case "in", "out":
		if startsItem("<") && namesNext() && !tokens.Match(i+1, "extends") {
			return "4.7", "a variance annotation"
		}
	case "accessor":
		if namesNext() && slices.Contains([]string{":", ";", "?"}, tokens.At(i+2).Text) {
			return "4.9", "an accessor field"
		}
	case "const":
		if startsItem("<") && namesNext() {
			return "5.0", "a const type parameter"
		}
	case "with":
		if tokens.At(i-1).Kind == js.String && tokens.Match(i+1, "{") {
			return "5.3", "an import attribute"
		}
	}
	return "", ""
}
