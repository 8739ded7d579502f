package script

import (
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// runner visits the code that surely runs when a file is loaded. It leaves out what is guarded or lazy.
type runner struct {
	*file
	// entered holds the functions that were called. Each is visited once.
	entered map[*js.BlockStmt]bool
	// mainBranches are the statements that run only when the file is the program.
	mainBranches []js.IStmt
	// replacedRequire is true once the file has assigned to require.
	replacedRequire bool
	depth           int
	tooDeep         bool
}

// statements reports whether the code after them surely runs too.
func (r *runner) statements(list []js.IStmt) (goesOn bool) {
	for _, statement := range list {
		if declared, isFunction := statement.(*js.FuncDecl); isFunction && declared.Name != nil {
			r.values[declarationOf(declared.Name)] = r.valueOf(declared)
		}
	}
	for _, statement := range list {
		if !r.statement(statement) {
			return false
		}
	}
	return true
}

func (r *runner) statement(statement js.IStmt) (goesOn bool) {
	switch s := statement.(type) {
	case nil, *js.FuncDecl:
	case *js.BlockStmt:
		return r.statements(s.List)
	case *js.ExprStmt:
		r.run(s.Value)
		r.noteUnhandledImport(s.Value)
	case *js.VarDecl, *js.ClassDecl:
		r.run(s)
	case *js.ExportStmt:
		r.run(s.Decl)
	case *js.ReturnStmt:
		r.run(s.Value)
		return false
	case *js.ThrowStmt:
		return false
	case *js.IfStmt:
		r.run(s.Cond)
		if r.isMainTest(s.Cond) {
			r.mainBranches = append(r.mainBranches, s.Body)
		}
		verdict := r.decide(s.Cond, maxValueDepth)
		first, second := r.branch(s.Body, verdict), r.branch(s.Else, verdict.not())
		return first && second
	case *js.TryStmt:
		if s.Catch == nil {
			return r.statements(s.Body.List) && (s.Finally == nil || r.statements(s.Finally.List))
		}
		return r.skip(s)
	default:
		return r.skip(s)
	}
	return true
}

func (r *runner) branch(body js.IStmt, verdict truth) (goesOn bool) {
	switch {
	case verdict == fails || body == nil:
		return true
	case verdict.runs():
		return r.statement(body)
	}
	return r.skip(body)
}

func (r *runner) run(node js.INode) {
	if node != nil {
		js.Walk(r, node)
	}
}

// Enter visits an expression. It returns nil where it has seen to the parts itself.
func (r *runner) Enter(node js.INode) js.IVisitor {
	if r.depth++; r.depth > maxDepth {
		r.tooDeep = true
	} else if r.descends(node) {
		return r
	}
	r.depth--
	return nil
}

// Exit ends what Enter began.
func (r *runner) Exit(js.INode) { r.depth-- }

func (r *runner) descends(node js.INode) bool {
	switch n := node.(type) {
	case *js.FuncDecl, *js.ArrowFunc, *js.MethodDecl, *js.BindingObject, *js.BindingArray:
	case *js.Var:
		r.noteCommonJS(n)
	case *js.VarDecl:
		for _, element := range n.List {
			if element.Default != nil {
				r.run(element.Default)
				r.bind(element.Binding, r.valueOf(element.Default))
			}
		}
	case *js.ClassDecl:
		r.class(n)
	case *js.CondExpr:
		r.run(n.Cond)
		verdict := r.decide(n.Cond, maxValueDepth)
		r.runIf(verdict, n.X)
		r.runIf(verdict.not(), n.Y)
	case *js.BinaryExpr:
		return r.binary(n)
	case *js.UnaryExpr:
		return r.unary(n)
	case *js.CallExpr:
		r.call(n)
	default:
		return true
	}
	return false
}

func (r *runner) runIf(verdict truth, e js.IExpr) {
	if verdict.runs() {
		r.run(e)
	} else if verdict == undecided {
		r.skip(e)
	}
}

func (r *runner) bind(binding js.IBinding, known value) {
	if v, isVariable := binding.(*js.Var); isVariable {
		r.values[declarationOf(v)] = known
	}
}

func (r *runner) class(class *js.ClassDecl) {
	r.run(class.Extends)
	for _, element := range class.List {
		if element.StaticBlock != nil {
			r.statements(element.StaticBlock.List)
		} else if element.Method == nil && element.Static {
			r.run(element.Init)
		}
	}
}

func (r *runner) binary(e *js.BinaryExpr) (descends bool) {
	switch e.Op {
	case js.AndToken:
		r.run(e.X)
		r.runIf(r.decide(e.X, maxValueDepth), e.Y)
	case js.OrToken:
		r.run(e.X)
		r.runIf(r.decide(e.X, maxValueDepth).not(), e.Y)
	case js.NullishToken, js.AndEqToken, js.OrEqToken, js.NullishEqToken:
		r.run(e.X)
	case js.EqToken:
		r.run(e.X)
		r.run(e.Y)
		if v, isVariable := e.X.(*js.Var); isVariable && declarationOf(v).Decl != js.NoDecl {
			r.bind(v, r.valueOf(e.Y))
		} else if r.globalName(e.X) == "require" {
			r.replacedRequire = r.valueOf(e.Y).kind != requireFunction
		}
	case js.AddEqToken:
		r.skip(e)
		return true
	default:
		return true
	}
	return false
}

func (r *runner) unary(e *js.UnaryExpr) (descends bool) {
	if _, isVariable := bare(e.X).(*js.Var); isVariable && e.Op == js.TypeofToken {
		return false
	}
	if e.Op == js.AwaitToken {
		if imported, isImport := r.dynamicImport(e.X); isImport {
			r.Imports = append(r.Imports, imported)
		}
	}
	return true
}

// mayStopShort is true of a chain of calls and properties that has a ?. near its end.
func mayStopShort(e js.IExpr) (isOptional bool) {
	for i := 0; i < maxValueDepth && !isOptional; i++ {
		switch link := e.(type) {
		case *js.CallExpr:
			e, isOptional = link.X, link.Optional
		case *js.DotExpr:
			e, isOptional = link.X, link.Optional
		case *js.IndexExpr:
			e, isOptional = link.X, link.Optional
		default:
			return false
		}
	}
	return isOptional
}

func (r *runner) call(call *js.CallExpr) {
	r.run(call.X)
	if mayStopShort(call) {
		return
	}
	arguments := call.Args.List
	for _, argument := range arguments {
		r.run(argument.Value)
	}
	if result := r.valueOf(call); result.kind == required {
		r.Imports = append(r.Imports, Import{Specifier: result.text, Line: r.lineOf(result.token), Required: true, Replaced: r.replacedRequire})
	}
	if name := r.calleeName(call.X); len(arguments) > 0 && (name == "readFileSync" || name == "readdirSync") {
		r.notePath(r.valueOf(arguments[0].Value), true)
	}
	callee := r.valueOf(call.X)
	if object, name := member(call.X); name == "call" && len(arguments) > 0 {
		callee, arguments = r.valueOf(object), arguments[1:]
	} else if name == "call" || name == "apply" {
		callee, arguments = r.valueOf(object), nil
	}
	if callee.kind != function || r.entered[callee.body] {
		return
	}
	r.entered[callee.body] = true
	for i, parameter := range callee.parameters.List[:min(len(arguments), len(callee.parameters.List))] {
		r.bind(parameter.Binding, r.valueOf(arguments[i].Value))
	}
	r.statements(callee.body.List)
}

func (f *file) notePath(known value, read bool) {
	if known.kind == ownPath && known.token != nil && !strings.Contains(known.text, ownFile[2:]) {
		f.Paths = append(f.Paths, Path{known.text, f.lineOf(known.token), read})
	}
}

// noteCommonJS records the first use of a variable that an ES module lacks, unless the file makes it a global.
func (r *runner) noteCommonJS(v *js.Var) {
	name := r.globalName(v)
	if !r.isModule || r.CommonJS.Word != "" || !isCommonJSName(name) {
		return
	}
	if _, isShimmed := r.values[declarationOf(v)]; isShimmed {
		return
	}
	if strings.Contains(r.text, "globalThis."+name) || strings.Contains(r.text, "global."+name) {
		r.bind(v, value{})
		return
	}
	r.CommonJS = Mention{name, r.lineOf(v.Data)}
}

// skip passes over code that may not run. It forgets what that code assigns, and reports whether it never returns.
func (r *runner) skip(node js.INode) (goesOn bool) {
	s := &skipper{runner: r}
	js.Walk(s, node)
	return !s.returns
}

type skipper struct {
	*runner
	returns bool
}

// Enter looks at a node of code that may not run.
func (s *skipper) Enter(node js.INode) js.IVisitor {
	switch n := node.(type) {
	case *js.FuncDecl, *js.ArrowFunc, *js.MethodDecl:
		return nil
	case *js.ReturnStmt:
		s.returns = true
	case *js.BinaryExpr:
		if v, isVariable := n.X.(*js.Var); isVariable && (n.Op == js.EqToken || n.Op == js.AddEqToken) {
			delete(s.values, declarationOf(v))
		}
	}
	if s.depth >= maxDepth {
		s.tooDeep = true
		return nil
	}
	s.depth++
	return s
}
