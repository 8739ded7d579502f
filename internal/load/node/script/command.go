package script

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"
)

// isMainTest is true of `require.main === module`, either way round.
func (f *file) isMainTest(e js.IExpr) bool {
	test, isBinary := bare(e).(*js.BinaryExpr)
	if !isBinary || test.Op != js.EqEqEqToken && test.Op != js.EqEqToken {
		return false
	}
	matches := func(a, b js.IExpr) bool {
		object, name := member(a)
		return name == "main" && f.valueOf(object).kind == requireFunction && f.valueOf(b).kind == moduleObject
	}
	return matches(test.X, test.Y) || matches(test.Y, test.X)
}

// dynamicImport reads a call of import whose specifier is written out.
func (f *file) dynamicImport(e js.IExpr) (Import, bool) {
	call, isCall := bare(e).(*js.CallExpr)
	if !isCall || len(call.Args.List) == 0 {
		return Import{}, false
	}
	callee, specifier := literalOf(call.X), f.valueOf(call.Args.List[0].Value)
	if callee == nil || callee.TokenType != js.ImportToken || specifier.kind != plainText {
		return Import{}, false
	}
	return Import{Specifier: specifier.text, Line: f.lineOf(specifier.token), Attributed: len(call.Args.List) > 1}, true
}

// noteUnhandledImport reads a statement that starts an import, and has no handler for its failure.
func (r *runner) noteUnhandledImport(e js.IExpr) {
	if call, isCall := bare(e).(*js.CallExpr); isCall && len(call.Args.List) == 1 {
		if promise, name := member(call.X); name == "then" {
			e = promise
		}
	}
	if imported, isImport := r.dynamicImport(e); isImport {
		r.CommandImports = append(r.CommandImports, imported)
	}
}

// runAsCommand visits the branches that run only when the file is the program, and keeps their imports apart.
func (r *runner) runAsCommand() {
	imports, paths := len(r.Imports), len(r.Paths)
	for _, branch := range r.mainBranches {
		r.statement(branch)
	}
	r.CommandImports = append(r.CommandImports, r.Imports[imports:]...)
	r.Imports, r.Paths = slices.Clip(r.Imports[:imports]), r.Paths[:paths]
}
