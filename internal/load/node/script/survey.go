package script

import (
	"path"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// survey visits the whole of a file, whether or not it runs on load.
type survey struct {
	*file
	common
	seen map[*Feature]bool
	read map[Member]bool
	// made holds the paths that the file writes itself.
	made map[string]bool
	// lastToken is the latest literal, which places syntax that has no token of its own.
	lastToken        []byte
	depth, functions int
	tooDeep          bool
}

func newSurvey(f *file) *survey {
	return &survey{file: f, seen: map[*Feature]bool{}, read: map[Member]bool{}, made: map[string]bool{}, common: newCommon()}
}

func isFunction(node js.INode) bool {
	switch node.(type) {
	case *js.FuncDecl, *js.ArrowFunc, *js.MethodDecl:
		return true
	}
	return false
}

// Enter looks at one node.
func (s *survey) Enter(node js.INode) js.IVisitor {
	if s.depth >= maxDepth {
		s.tooDeep = true
		return nil
	}
	if s.depth++; isFunction(node) {
		s.functions++
	}
	s.syntax(node)
	s.environment(node)
	if !s.isModule {
		s.commonExports(node)
	}
	switch n := node.(type) {
	case *js.CallExpr:
		s.namedFile(n)
	case *js.DotExpr:
		s.noteMember(member(n))
	case *js.BindingElement:
		if pattern, isPattern := n.Binding.(*js.BindingObject); isPattern {
			for _, item := range pattern.List {
				if item.Key != nil && item.Key.Computed == nil && item.Value.Default == nil {
					s.noteMember(n.Default, unquote(item.Key.Literal.Data))
				}
			}
		}
	case *js.NewExpr, *js.TemplateExpr, *js.BinaryExpr:
		s.notePath(s.valueOf(n.(js.IExpr)), false)
	}
	return s
}

// Exit ends what Enter began.
func (s *survey) Exit(node js.INode) {
	if s.depth--; isFunction(node) {
		s.functions--
	}
	if call, isCall := node.(*js.CallExpr); isCall && call == s.starLoop {
		s.starLoop = nil
	}
}

func (s *survey) noteMember(object js.IExpr, name string) {
	module := s.valueWithin(object, 2)
	if module.kind != required || !strings.HasPrefix(module.text, ".") {
		return
	}
	if key := (Member{Specifier: module.text, Name: name}); !s.read[key] {
		s.read[key], s.Members = true, append(s.Members, Member{module.text, name, s.lineOf(module.token)})
	}
}

// namedFile notes a path that a call builds, and a data file that it requires or resolves.
func (s *survey) namedFile(call *js.CallExpr) {
	named := s.valueOf(call)
	object, name := member(call.X)
	if name == "resolve" && len(call.Args.List) == 1 && s.valueOf(object).kind == requireFunction {
		named = s.valueOf(call.Args.List[0].Value)
	} else if named.kind == required && path.Ext(named.text) != ".json" {
		return
	}
	if strings.HasPrefix(named.text, ".") {
		named.kind = ownPath
	}
	s.notePath(named, false)
}

func (s *survey) finish() {
	s.finishEnvironment()
	if !s.isModule {
		s.finishExports()
	}
}
