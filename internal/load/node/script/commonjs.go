package script

import (
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// common is what a survey gathers about the exports of CommonJS.
// Each use of module or exports that it does not understand leaves the list of names open.
type common struct {
	uses, understood int
	// whole holds the variables that are exported whole, and members the names that each variable is given.
	whole   []*js.Var
	members map[*js.Var][]string
	// tables holds the variables that a bundler fills with getters, to export them in one call.
	tables map[*js.Var]*js.ObjectExpr
	// starLoop is the loop that copies another module's names, while the survey is inside it.
	starLoop *js.CallExpr
}

func newCommon() common {
	return common{members: map[*js.Var][]string{}, tables: map[*js.Var]*js.ObjectExpr{}}
}

func (s *survey) isExports(e js.IExpr) bool { return s.valueWithin(e, 2).kind == exportsObject }

// accountFor marks an expression as understood, if it is the module or its exports.
func (s *survey) accountFor(e js.IExpr) {
	if k := s.valueWithin(e, 2).kind; k == exportsObject || k == moduleObject {
		s.understood++
	}
}

func (s *survey) commonExports(node js.INode) {
	if s.starLoop != nil {
		return
	}
	switch n := node.(type) {
	case *js.Var:
		if k := s.variable(n).kind; k == exportsObject || k == moduleObject {
			s.uses++
		}
	case *js.DotExpr, *js.IndexExpr:
		if object, name := member(n.(js.IExpr)); name != "" && !s.isExports(n.(js.IExpr)) {
			s.accountFor(object)
		}
	case *js.UnaryExpr:
		s.accountFor(n.X)
	case *js.BindingElement:
		if v, isVariable := n.Binding.(*js.Var); isVariable {
			s.noteMembers(v, n.Default)
		}
	case *js.BinaryExpr:
		if n.Op == js.EqToken {
			s.assignment(n.X, n.Y)
		} else if n.Op == js.EqEqEqToken || n.Op == js.EqEqToken {
			s.accountFor(n.Y)
		} else if object, name := member(n.X); name != "" && s.isExports(object) {
			s.Exports.Names[name] = true
		}
	case *js.CallExpr:
		s.exportingCall(n)
	}
}

func (s *survey) noteMembers(v *js.Var, initial js.IExpr) {
	if object, isObject := initial.(*js.ObjectExpr); isObject {
		for _, property := range object.List {
			s.members[declarationOf(v)] = append(s.members[declarationOf(v)], keyOf(property))
		}
	}
}

// keyOf gives "" for a spread or a computed key.
func keyOf(property js.Property) string {
	name := property.Name
	if method, isMethod := property.Value.(*js.MethodDecl); isMethod {
		name = &method.Name.PropertyName
	}
	if v, isShort := property.Value.(*js.Var); isShort && name == nil && !property.Spread {
		return string(v.Name())
	}
	if name == nil || name.Computed != nil {
		return ""
	}
	return unquote(name.Literal.Data)
}

// maxChain is how far a chain of assignments is followed to its value. Compilers write fifty to a line.
const maxChain = 100

func finalValue(e js.IExpr) js.IExpr {
	for range maxChain {
		next, isBinary := bare(e).(*js.BinaryExpr)
		if !isBinary || next.Op != js.EqToken {
			break
		}
		e = next.Y
	}
	return bare(e)
}

func (s *survey) assignment(target, assigned js.IExpr) {
	if s.isExports(target) {
		s.understood++
		s.exportWhole(bare(assigned))
		return
	}
	object, name := member(target)
	if name != "" && s.isExports(object) {
		unary, isUnary := finalValue(assigned).(*js.UnaryExpr)
		s.Exports.Names[name] = s.Exports.Names[name] || !isUnary || unary.Op != js.VoidToken
	} else if v, isVariable := object.(*js.Var); isVariable && name != "prototype" && s.functions <= 1 {
		s.members[declarationOf(v)] = append(s.members[declarationOf(v)], name)
	}
}

func (s *survey) exportWhole(e js.IExpr) {
	switch e := e.(type) {
	case *js.ObjectExpr:
		s.exportKeys(e)
		return
	case *js.Var:
		s.whole = append(s.whole, declarationOf(e))
	case *js.CallExpr:
		if result := s.valueOf(e); result.kind == required {
			s.Exports.Stars = append(s.Exports.Stars, result.text)
			return
		}
		if len(e.Args.List) != 1 {
			break
		}
		// A table is declared, filled and exported. Any further use may add to it.
		if v, isVariable := e.Args.List[0].Value.(*js.Var); isVariable && s.tables[declarationOf(v)] != nil {
			if s.exportKeys(s.tables[declarationOf(v)]); declarationOf(v).Uses <= 3 {
				return
			}
		}
	}
	s.Exports.Open = true
}

func (s *survey) exportKeys(object *js.ObjectExpr) {
	for _, property := range object.List {
		if key := keyOf(property); key != "" {
			s.Exports.Names[key] = true
		} else if spread := s.valueOf(property.Value); property.Spread && spread.kind == required {
			s.Exports.Stars = append(s.Exports.Stars, spread.text)
		} else {
			s.Exports.Open = true
		}
	}
}

func (s *survey) exportingCall(call *js.CallExpr) {
	name, arguments := s.calleeName(call.X), call.Args.List
	if name == "forEach" {
		s.copyingLoop(call)
	}
	if len(arguments) < 2 {
		return
	}
	first, second := arguments[0].Value, arguments[1].Value
	object, isObject := second.(*js.ObjectExpr)
	v, isVariable := first.(*js.Var)
	switch toExports := s.isExports(first); {
	case toExports && name == "defineProperty" && s.valueOf(second).kind == plainText:
		s.Exports.Names[s.valueOf(second).text] = true
		s.understood++
	case toExports && name == "defineProperty" && s.isSymbol(second):
		s.understood++
	case toExports && isObject && len(arguments) == 2:
		s.exportKeys(object)
		s.understood++
	case isVariable && isObject:
		s.tables[declarationOf(v)] = object
	case s.isExports(second) && strings.Contains(strings.ToLower(name), "export") && s.valueOf(first).kind == required:
		s.Exports.Stars = append(s.Exports.Stars, s.valueOf(first).text)
		s.understood++
	}
}

func (s *survey) isSymbol(e js.IExpr) bool {
	object, name := member(e)
	return name != "" && s.globalName(object) == "Symbol"
}

// copyingLoop reads a star as Babel and Rollup write it: Object.keys(module).forEach(…), with exports in its body.
func (s *survey) copyingLoop(call *js.CallExpr) {
	object, _ := member(call.X)
	keys, isCall := object.(*js.CallExpr)
	if !isCall || s.functions > 0 || s.calleeName(keys.X) != "keys" || len(keys.Args.List) != 1 || len(call.Args.List) != 1 {
		return
	}
	source, copier := s.valueOf(keys.Args.List[0].Value), s.valueOf(call.Args.List[0].Value)
	if source.kind != required || copier.kind != function {
		return
	}
	for _, v := range copier.body.Undeclared {
		if s.isExports(v) {
			s.Exports.Stars, s.starLoop = append(s.Exports.Stars, source.text), call
			return
		}
	}
}

func (s *survey) finishExports() {
	s.Exports.Open = s.Exports.Open || s.uses != s.understood
	for _, v := range s.whole {
		for _, name := range s.members[v] {
			s.Exports.Names[name] = true
		}
		delete(s.members, v)
	}
	delete(s.Exports.Names, "")
}
