package script

import "github.com/tdewolff/parse/v2/js"

// truth is what a condition comes to when Node loads the file.
type truth uint8

const (
	undecided truth = iota
	holds
	fails
	// both is for a test of NODE_ENV, where each branch is what some ordinary user gets.
	both
)

func truthOf(b bool) truth {
	if b {
		return holds
	}
	return fails
}

func (t truth) not() truth {
	if t == holds || t == fails {
		return truthOf(t == fails)
	}
	return t
}

// runs reports whether the branch for a true condition surely runs.
func (t truth) runs() bool { return t == holds || t == both }

// decide knows the tests by which a wrapper finds out its module system and its runtime.
func (f *file) decide(e js.IExpr, depth int) truth {
	if depth--; depth < 0 {
		return undecided
	}
	switch e := bare(e).(type) {
	case *js.UnaryExpr:
		if e.Op == js.NotToken {
			return f.decide(e.X, depth).not()
		}
	case *js.LiteralExpr:
		if e.TokenType == js.TrueToken || e.TokenType == js.FalseToken {
			return truthOf(e.TokenType == js.TrueToken)
		}
	case *js.BinaryExpr:
		switch e.Op {
		case js.AndToken:
			return conjunction(f.decide(e.X, depth), f.decide(e.Y, depth))
		case js.OrToken:
			return conjunction(f.decide(e.X, depth).not(), f.decide(e.Y, depth).not()).not()
		case js.EqEqToken, js.EqEqEqToken:
			return f.equal(e.X, e.Y)
		case js.NotEqToken, js.NotEqEqToken:
			return f.equal(e.X, e.Y).not()
		}
	}
	if f.marksOtherRuntime(e) {
		return fails
	}
	if k := f.valueOf(e).kind; k == moduleObject || k == exportsObject || k == requireFunction {
		return holds
	}
	return undecided
}

func conjunction(a, b truth) truth {
	switch {
	case a == fails || b == fails:
		return fails
	case a == holds:
		return b
	case b == holds:
		return a
	}
	return undecided
}

func (f *file) equal(a, b js.IExpr) truth {
	if literal := literalOf(b); literal != nil && literal.TokenType != js.NullToken && f.marksOtherRuntime(a) {
		return fails
	}
	if f.valueOf(a).kind == plainText {
		a, b = b, a
	}
	wanted := f.valueOf(b)
	if wanted.kind != plainText {
		return undecided
	}
	if unary, isUnary := bare(a).(*js.UnaryExpr); isUnary && unary.Op == js.TypeofToken {
		if actual := f.typeOf(unary.X); actual != "" {
			return truthOf(actual == wanted.text)
		}
	}
	if _, name := member(a); name == "NODE_ENV" && wanted.text == "production" {
		return both
	}
	return undecided
}

// typeOf gives what typeof does under Node, or "".
func (f *file) typeOf(e js.IExpr) string {
	switch f.valueOf(e).kind {
	case moduleObject, exportsObject:
		return "object"
	case requireFunction:
		return "function"
	default:
		return globalType(f.globalName(e))
	}
}

func globalType(name string) string {
	switch name {
	case "process", "global":
		return "object"
	case "define", "window", "document", "Deno", "Bun":
		return "undefined"
	}
	return ""
}

// marksOtherRuntime is true for a property of process that only a bundler or a desktop shell sets.
func (f *file) marksOtherRuntime(e js.IExpr) bool {
	object, name := member(e)
	return (name == "browser" || name == "type" || name == "__nwjs") && f.globalName(object) == "process"
}
