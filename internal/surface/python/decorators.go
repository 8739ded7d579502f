package python

import (
	"slices"
	"strings"

	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
)

// decorator is `@name` or `@name(args)`. The name is "" for any other expression.
type decorator struct {
	name, lastPart string
	args           []py.Tokens
}

func readDecorator(t py.Tokens) decorator {
	if len(t) > 0 && t[len(t)-1].Nesting() < 0 {
		// The arguments outlive the file's tokens.
		t = slices.Clone(t)
	}
	name, _, args := py.Call(t)
	return decorator{name, lastPart(name), args}
}

// decorator finds a decorator by the last part of its name.
func (d *definition) decorator(matches func(name string) bool) (args []py.Tokens, found bool) {
	for _, one := range d.decorators {
		if matches(one.lastPart) {
			return one.args, true
		}
	}
	return nil, false
}

func (d *definition) decorated(names ...string) bool {
	return slices.ContainsFunc(d.decorators, func(one decorator) bool { return slices.Contains(names, one.lastPart) })
}

// flags gives what a definition's decorators, docstring and body say of it.
func (d *definition) flags() (all surface.Flags) {
	for _, one := range d.decorators {
		switch strings.ToLower(one.lastPart) {
		case "deprecated":
			all |= surface.Deprecated
		case "final":
			// A generator's mark describes classes that never could be extended.
			if !d.owner.module.generated {
				all |= surface.Final
			}
		case "abstractmethod", "abstractproperty":
			all |= surface.Abstract
		case "override":
			all |= surface.Overrides
		case "staticmethod", "classmethod":
			all |= surface.Static
		case "experimental", "experimental_api", "internal", "internal_api", "private", "private_api", "unstable", "provisional", "alpha", "beta":
			all |= surface.Internal
		}
	}
	if d.callsSuper {
		all |= surface.Overrides
	}
	if d.documentation == disclaimed {
		all |= surface.Internal
	}
	return all
}

// calledByFramework reports whether a decorator hands a function to a framework, which supplies its arguments.
func (x *extractor) calledByFramework(d *definition) bool {
	return slices.ContainsFunc(d.decorators, func(one decorator) bool {
		if one.name == "" {
			return false
		}
		t := x.resolve(d.owner, one.name)
		// The package's own decorator may share a name with a framework's, and do anything.
		return t.external != "" && registers(t.external, one.args)
	})
}

// registers knows the conventional names of the decorators for commands, fixtures, validators, events and routes.
func registers(decorator string, args []py.Tokens) bool {
	switch lastPart(decorator) {
	case "command", "group", "callback", "result_callback", "option", "argument", "pass_context", "pass_obj",
		"fixture", "hookimpl",
		"validator", "root_validator", "field_validator", "model_validator", "field_serializer", "model_serializer", "validates", "validates_schema",
		"receiver", "listens_for", "on_event", "errorhandler", "exception_handler", "middleware":
		return true
	case "route", "api_route", "websocket", "get", "post", "put", "delete", "patch", "head", "options":
		return len(args) > 0 && args[0][0].Kind == py.String && strings.HasPrefix(args[0][0].Value(), "/")
	}
	return false
}
