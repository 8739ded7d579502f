package reprint

import (
	"github.com/tdewolff/parse/v2/js"
)

// statements gives each a line. The tree drops some empty ones, so those are taken from the source.
func (p *printer) statements(list []js.IStmt) {
	p.emptyStatements()
	for _, statement := range list {
		switch statement.(type) {
		case *js.Comment, *js.EmptyStmt:
			continue
		}
		p.newline()
		p.statement(statement)
		p.emptyStatements()
	}
	p.newline()
}

func (p *printer) emptyStatements() {
	for p.accept(";") {
		p.space()
	}
}

// braces writes a list of statements, in the current scope.
func (p *printer) braces(list []js.IStmt, isHeading bool) {
	p.space()
	p.token("{")
	if !p.sees('}') || p.hasComment {
		outer := p.enter(isHeading)
		p.statements(list)
		p.comments()
		p.leave(outer)
	}
	p.token("}")
}

func (p *printer) block(list []js.IStmt) {
	p.openScope()
	p.braces(list, false)
	p.closeScope()
}

// body writes what an if or a loop controls.
func (p *printer) body(statement js.IStmt) {
	p.guards++
	if block, isBlock := statement.(*js.BlockStmt); isBlock {
		p.block(block.List)
	} else {
		outer := p.enter(false)
		p.statement(statement)
		p.leave(outer)
	}
	p.guards--
}

// loopBody is for a for, whose body the tree always has as a block.
func (p *printer) loopBody(body *js.BlockStmt) {
	switch {
	case p.sees('{'):
		p.body(body)
	case len(body.List) == 0:
		p.token(";")
	default:
		p.body(body.List[0])
	}
}

func (p *printer) condition(keyword string, test js.IExpr) {
	p.word(keyword)
	p.token("(")
	p.expression(test)
	p.token(")")
}

func (p *printer) statement(statement js.IStmt) {
	switch s := statement.(type) {
	case *js.ExprStmt:
		p.sequence(s.Value)
		p.semicolon()
	case *js.VarDecl:
		p.variables(s, false, true)
		p.semicolon()
	case *js.ReturnStmt:
		p.exit("return", s.Value)
	case *js.ThrowStmt:
		p.exit("throw", s.Value)
	case *js.IfStmt:
		p.ifStatement(s)
	case *js.FuncDecl:
		p.functionDeclaration(s, false)
	case *js.ClassDecl:
		p.class(s, &manner{named: true})
	case *js.BlockStmt:
		p.block(s.List)
	case *js.SwitchStmt:
		p.switchStatement(s)
	case *js.TryStmt:
		p.tryStatement(s)
	case *js.BranchStmt:
		if p.token(s.Type.String()); s.Label != nil {
			p.space()
			p.label(s.Label, false)
		}
		p.semicolon()
	case *js.LabelledStmt:
		p.labelled(s)
	case *js.WithStmt:
		p.pinOpenScopes()
		p.condition("with", s.Cond)
		p.body(s.Body)
	case *js.DirectivePrologueStmt:
		p.literalText(s.Value)
		p.semicolon()
	case *js.DebuggerStmt:
		p.exit("debugger", nil)
	case *js.EmptyStmt:
		p.token(";")
	case *js.ImportStmt:
		p.importStatement(s)
	case *js.ExportStmt:
		p.exportStatement(s)
	default:
		p.loop(statement)
	}
}

func (p *printer) exit(keyword string, value js.IExpr) {
	if p.token(keyword); value != nil {
		p.space()
		p.sequence(value)
	}
	p.semicolon()
}

// sequence gives a line to each of the statements that a minifier joined with commas.
func (p *printer) sequence(value js.IExpr) {
	joined, isJoined := value.(*js.CommaExpr)
	if !isJoined {
		p.expression(value)
		return
	}
	for i, item := range joined.List {
		if i > 0 {
			p.token(",")
			p.newline()
		}
		p.expression(item)
	}
}

func (p *printer) ifStatement(s *js.IfStmt) {
	p.condition("if", s.Cond)
	p.body(s.Body)
	if s.Else == nil {
		return
	}
	p.infix("else")
	if next, isChain := s.Else.(*js.IfStmt); isChain {
		p.guards++
		p.ifStatement(next)
		p.guards--
	} else {
		p.body(s.Else)
	}
}

func (p *printer) labelled(s *js.LabelledStmt) {
	// A labelled declaration belongs to the scope around the label's.
	switch s.Value.(type) {
	case *js.FuncDecl, *js.ClassDecl, *js.VarDecl:
		p.literal(s.Label)
	default:
		p.openScope()
		defer p.closeScope()
		p.label(s.Label, true)
	}
	p.word(":")
	p.statement(s.Value)
}

func (p *printer) loop(statement js.IStmt) {
	switch s := statement.(type) {
	case *js.WhileStmt:
		p.condition("while", s.Cond)
		p.body(s.Body)
	case *js.DoWhileStmt:
		p.token("do")
		p.body(s.Body)
		p.space()
		if p.condition("while", s.Cond); !p.accept(";") {
			p.supply(";")
		}
	case *js.ForStmt:
		p.loopStart(false, s.Init)
		for _, part := range []js.IExpr{s.Cond, s.Post} {
			if p.token(";"); part != nil {
				p.spaceOrWrap()
				p.expression(part)
			}
		}
		p.loopEnd(s.Body)
	case *js.ForInStmt:
		p.loopStart(false, s.Init)
		p.infix("in")
		p.expression(s.Value)
		p.loopEnd(s.Body)
	case *js.ForOfStmt:
		p.loopStart(s.Await, s.Init)
		p.infix("of")
		p.expression(s.Value)
		p.loopEnd(s.Body)
	default:
		p.failed = true
	}
}

func (p *printer) loopStart(awaits bool, start js.IExpr) {
	if p.word("for"); awaits {
		p.word("await")
	}
	p.token("(")
	p.openScope()
	if variables, declares := start.(*js.VarDecl); !declares {
		p.expression(start)
	} else if len(variables.List) > 0 {
		p.variables(variables, false, false)
	}
}

func (p *printer) loopEnd(body *js.BlockStmt) {
	p.token(")")
	p.loopBody(body)
	p.closeScope()
}

func (p *printer) switchStatement(s *js.SwitchStmt) {
	p.condition("switch", s.Init)
	p.infix("{")
	p.openScope()
	p.guards++
	outer := p.enter(false)
	for _, clause := range s.List {
		if p.token(clause.TokenType.String()); clause.Cond != nil {
			p.space()
			p.expression(clause.Cond)
		}
		p.token(":")
		inner := p.enter(false)
		p.statements(clause.List)
		p.leave(inner)
	}
	p.leave(outer)
	p.guards--
	p.closeScope()
	p.token("}")
}

func (p *printer) tryStatement(s *js.TryStmt) {
	p.token("try")
	p.body(s.Body)
	if s.Catch != nil {
		p.infix("catch")
		p.openScope().isCatch = true
		if s.Binding != nil {
			p.token("(")
			p.pattern(s.Binding, &manner{})
			p.token(")")
		}
		p.body(s.Catch)
		p.closeScope()
	}
	if s.Finally != nil {
		p.infix("finally")
		p.body(s.Finally)
	}
}

// variables writes a declaration. As a statement, it gives each variable with a value a line.
func (p *printer) variables(s *js.VarDecl, exported, isStatement bool) {
	p.word(s.TokenType.String())
	how := &manner{hoisted: s.TokenType == js.VarToken, pinned: exported}
	indent := p.indent
	for i, item := range s.List {
		if i > 0 {
			p.token(",")
			if isStatement && (item.Default != nil || s.List[i-1].Default != nil) {
				p.newline()
				p.indent = indent + 1
			} else {
				p.spaceOrWrap()
			}
		}
		p.element(item, how)
	}
	p.indent = indent
}
