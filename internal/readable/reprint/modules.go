package reprint

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"
)

func (p *printer) importStatement(s *js.ImportStmt) {
	p.word("import")
	if s.Default != nil {
		if p.name(s.Default, &manner{}); p.accept(",") {
			p.space()
		}
	}
	if p.accept("*") {
		p.infix("as")
		p.name(s.List[0].Binding, &manner{})
	} else if p.sees('{') {
		p.aliases(s.List, p.imported)
	}
	if p.sees('f') {
		p.infix("from")
	}
	p.specifier(s.Module, s.Attributes)
}

// imported spells { a } as { a as a }, since only the second word is a local name.
func (p *printer) imported(alias js.Alias) {
	if alias.Name != nil {
		p.literal(alias.Name)
		p.infix("as")
	} else if p.expect(alias.Binding) {
		p.write(p.next, string(alias.Binding)+" as ")
	}
	p.name(alias.Binding, &manner{})
}

// exported spells { a } as { a as a }, since only the first word is a local name.
func (p *printer) exported(alias js.Alias) {
	if alias.Name == nil {
		p.name(alias.Binding, nil)
		p.supply(" as " + string(alias.Binding))
		return
	}
	p.name(alias.Name, nil)
	p.infix("as")
	p.literal(alias.Binding)
}

func (p *printer) passedOn(alias js.Alias) {
	if alias.Name != nil {
		p.literal(alias.Name)
		p.infix("as")
	}
	p.literal(alias.Binding)
}

func (p *printer) aliases(list []js.Alias, write func(js.Alias)) {
	// The tree has a trailing comma as an empty alias.
	list = slices.DeleteFunc(slices.Clone(list), func(alias js.Alias) bool { return alias.Binding == nil })
	p.members(len(list), len(list) > fewMembers, func(i int) { write(list[i]) })
}

func (p *printer) specifier(module []byte, attributes []js.ImportAttribute) {
	if p.literalText(module); attributes != nil {
		p.infix("with")
		p.members(len(attributes), false, func(i int) {
			p.literal(attributes[i].Key)
			p.word(":")
			p.literalText(attributes[i].Value)
		})
	}
	p.semicolon()
}

func (p *printer) exportStatement(s *js.ExportStmt) {
	p.word("export")
	switch {
	case s.Decl != nil:
		p.exportedDeclaration(s)
		return
	case s.Module == nil:
		p.aliases(s.List, p.exported)
		p.semicolon()
		return
	case p.sees('*'):
		p.passedOn(s.List[0])
	default:
		p.aliases(s.List, p.passedOn)
	}
	p.infix("from")
	p.specifier(s.Module, s.Attributes)
}

// exportedDeclaration pins the names that it declares, unless the export is the default one.
func (p *printer) exportedDeclaration(s *js.ExportStmt) {
	if s.Default {
		p.word("default")
	}
	switch declaration := s.Decl.(type) {
	case *js.FuncDecl:
		p.functionDeclaration(declaration, !s.Default)
	case *js.ClassDecl:
		p.class(declaration, &manner{named: true, pinned: !s.Default})
	case *js.VarDecl:
		p.variables(declaration, true, true)
		p.semicolon()
	default:
		p.expression(declaration)
		p.semicolon()
	}
}
