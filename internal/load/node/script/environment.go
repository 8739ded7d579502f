package script

import (
	"path"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// This file finds what a script changes about the world that it, and the files after it, load in.

func isCommonJSName(name string) bool {
	return slices.Contains([]string{"require", "module", "exports", "__dirname", "__filename"}, name)
}

func (s *survey) isGlobalObject(e js.IExpr) bool {
	name := s.globalName(e)
	return name == "globalThis" || name == "global"
}

func (s *survey) noteShim(name string) {
	if isCommonJSName(name) && !slices.Contains(s.Shims, name) {
		s.Shims = append(s.Shims, name)
	}
}

func (s *survey) environment(node js.INode) {
	switch n := node.(type) {
	case *js.BinaryExpr:
		if n.Op == js.EqToken || n.Op == js.NullishEqToken || n.Op == js.OrEqToken {
			s.changedProperty(n.X)
		}
	case *js.CallExpr:
		s.changingCall(n)
	}
}

func (s *survey) changedProperty(target js.IExpr) {
	object, name := member(target)
	if s.isGlobalObject(object) {
		s.noteShim(name)
	}
	if index, isIndex := target.(*js.IndexExpr); isIndex {
		object = index.X
	}
	s.Hooks = s.Hooks || name == "_resolveFilename" || name == "NODE_PATH" || s.isLoaderTable(object)
}

// isLoaderTable is true of the tables that tell require where to look and what it can read.
func (s *survey) isLoaderTable(e js.IExpr) bool {
	switch object, name := member(e); name {
	case "paths":
		return s.valueWithin(object, 2).kind == moduleObject
	case "extensions":
		return s.valueWithin(object, 2).kind == requireFunction
	default:
		return name == "_extensions"
	}
}

func (s *survey) changingCall(call *js.CallExpr) {
	object, _ := member(call.X)
	arguments := call.Args.List
	switch name := s.calleeName(call.X); {
	case name == "push" || name == "unshift":
		s.Hooks = s.Hooks || s.isLoaderTable(object)
	case name == "register":
		loader := s.valueWithin(object, 2)
		s.Hooks = s.Hooks || loader.kind == required && !strings.HasPrefix(loader.text, ".")
	case len(arguments) > 0 && (name == "writeFileSync" || name == "mkdirSync"):
		if target := s.valueOf(arguments[0].Value); target.kind == ownPath {
			s.made[path.Clean(target.text)] = true
		}
	case name == "assign" && len(arguments) == 2 && s.isGlobalObject(arguments[0].Value):
		if added, isObject := arguments[1].Value.(*js.ObjectExpr); isObject {
			for _, property := range added.List {
				s.noteShim(keyOf(property))
			}
		}
	}
}

func (s *survey) finishEnvironment() {
	if slices.Contains(s.Shims, s.CommonJS.Word) {
		s.CommonJS = Mention{}
	}
	for i, named := range s.Paths {
		s.Paths[i].Read = named.Read && !s.made[path.Clean(named.Name)]
	}
	// By custom, a loader is installed by its path "register".
	s.Hooks = s.Hooks || slices.ContainsFunc(s.Imports, func(i Import) bool {
		return !strings.HasPrefix(i.Specifier, ".") && strings.HasSuffix(i.Specifier, "/register")
	})
}
