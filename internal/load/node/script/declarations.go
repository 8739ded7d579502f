package script

import "github.com/tdewolff/parse/v2/js"

// declarations reads the import and export statements.
func (f *file) declarations(tree *js.AST) {
	for _, statement := range tree.List {
		switch s := statement.(type) {
		case *js.ImportStmt:
			f.importStatement(s)
			if f.ModuleSyntax.Word == "" {
				f.ModuleSyntax = Mention{"import", f.lineOf(s.Module)}
			}
		case *js.ExportStmt:
			f.exportStatement(s)
			if f.ModuleSyntax.Word == "" {
				f.ModuleSyntax = Mention{"export", f.lineOfMark("export")}
			}
		}
	}
}

// sourceName is the name on the left of "as", or the only one.
func sourceName(alias js.Alias) string {
	if alias.Name != nil {
		return unquote(alias.Name)
	}
	return unquote(alias.Binding)
}

func (f *file) importStatement(s *js.ImportStmt) {
	imported := Import{Specifier: unquote(s.Module), Line: f.lineOf(s.Module), Attributed: s.Attributes != nil}
	if s.Default != nil {
		imported.Names = append(imported.Names, "default")
		f.imported[string(s.Default)] = "default"
	}
	for _, alias := range s.List {
		name := sourceName(alias)
		if f.imported[string(alias.Binding)] = name; name != "*" && name != "" {
			imported.Names = append(imported.Names, name)
		}
	}
	f.Imports = append(f.Imports, imported)
}

func (f *file) exportStatement(s *js.ExportStmt) {
	var names []string
	for _, alias := range s.List {
		switch name := sourceName(alias); {
		case name == "":
		case name == "*" && alias.Name == nil:
			f.Exports.Stars = append(f.Exports.Stars, unquote(s.Module))
		case name == "*":
			f.Exports.Names[unquote(alias.Binding)] = true
		default:
			f.Exports.Names[unquote(alias.Binding)], names = true, append(names, name)
		}
	}
	if s.Module != nil {
		f.Imports = append(f.Imports, Import{Specifier: unquote(s.Module), Line: f.lineOf(s.Module), Names: names, Attributed: s.Attributes != nil})
	}
	if s.Default {
		f.Exports.Names["default"] = true
		return
	}
	switch declared := s.Decl.(type) {
	case *js.FuncDecl:
		f.exportBinding(declared.Name)
	case *js.ClassDecl:
		f.exportBinding(declared.Name)
	case *js.VarDecl:
		for _, element := range declared.List {
			f.exportBinding(element.Binding)
		}
	}
}

func (f *file) exportBinding(binding js.IBinding) {
	switch b := binding.(type) {
	case *js.Var:
		if b != nil {
			f.Exports.Names[string(b.Name())] = true
		}
	case *js.BindingArray:
		for _, element := range b.List {
			f.exportBinding(element.Binding)
		}
		f.exportBinding(b.Rest)
	case *js.BindingObject:
		for _, item := range b.List {
			f.exportBinding(item.Value.Binding)
		}
		f.exportBinding(b.Rest)
	}
}
