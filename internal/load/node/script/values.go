package script

import (
	"path"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// kind is what an expression is known to be.
type kind uint8

const (
	unknown kind = iota
	requireFunction
	moduleObject
	exportsObject
	// function has a body, and each kind below it a text.
	function
	plainText
	// ownPath is a path or an address, relative to the script's folder.
	ownPath
	// required is what require gave for a specifier.
	required
)

// value is the little that can be known of an expression without running it.
type value struct {
	kind kind
	text string
	// token is where the text was written.
	token      []byte
	parameters *js.Params
	body       *js.BlockStmt
}

const (
	// ownFile stands for the script's own name, which is not known here.
	ownFile = "./\x00"
	// maxValueDepth and maxValueText keep the value of each expression cheap.
	maxValueDepth = 8
	maxValueText  = 1024
)

func declarationOf(v *js.Var) *js.Var {
	for v.Link != nil {
		v = v.Link
	}
	return v
}

// bare strips brackets, and the "0," that compilers put before a callee.
func bare(e js.IExpr) js.IExpr {
	for {
		group, isGroup := e.(*js.GroupExpr)
		if !isGroup {
			return e
		}
		e = group.X
		if comma, isComma := e.(*js.CommaExpr); isComma && len(comma.List) == 2 {
			if _, isLiteral := comma.List[0].(*js.LiteralExpr); isLiteral {
				e = comma.List[1]
			}
		}
	}
}

// globalName is the name of a variable that the file does not declare, or "".
func (f *file) globalName(e js.IExpr) string {
	v, isVariable := bare(e).(*js.Var)
	if !isVariable || declarationOf(v).Decl != js.NoDecl || f.imported[string(v.Name())] != "" {
		return ""
	}
	return string(v.Name())
}

// member splits a.b and a["b"]. The name is empty for anything else.
func member(e js.IExpr) (object js.IExpr, name string) {
	switch e := bare(e).(type) {
	case *js.DotExpr:
		if literal := literalOf(e.Y); literal != nil {
			return e.X, string(literal.Data)
		}
	case *js.IndexExpr:
		if literal := literalOf(e.Y); literal != nil && literal.TokenType == js.StringToken {
			return e.X, unquote(literal.Data)
		}
	}
	return nil, ""
}

func literalOf(e js.IExpr) *js.LiteralExpr {
	switch e := e.(type) {
	case *js.LiteralExpr:
		return e
	case js.LiteralExpr:
		return &e
	}
	return nil
}

// calleeName is the last word of what is called, under the name that it was imported by.
func (f *file) calleeName(e js.IExpr) string {
	if v, isVariable := bare(e).(*js.Var); isVariable {
		if original := f.imported[string(v.Name())]; original != "" {
			return original
		}
		return string(v.Name())
	}
	_, name := member(e)
	return name
}

func (f *file) valueOf(e js.IExpr) value { return f.valueWithin(e, maxValueDepth) }

func (f *file) valueWithin(e js.IExpr, depth int) value {
	if depth--; depth < 0 {
		return value{}
	}
	switch e := bare(e).(type) {
	case *js.Var:
		return f.variable(e)
	case *js.LiteralExpr:
		if e.TokenType == js.StringToken && len(e.Data) <= maxValueText {
			return value{kind: plainText, text: unquote(e.Data), token: e.Data}
		}
	case *js.TemplateExpr:
		return f.template(e, depth)
	case *js.FuncDecl:
		if !e.Async && !e.Generator {
			return value{kind: function, parameters: &e.Params, body: &e.Body}
		}
	case *js.ArrowFunc:
		if !e.Async {
			return value{kind: function, parameters: &e.Params, body: &e.Body}
		}
	case *js.DotExpr, *js.IndexExpr:
		return f.property(e, depth)
	case *js.BinaryExpr:
		if e.Op == js.AddToken {
			if right := f.valueWithin(e.Y, depth); right.kind == plainText {
				return appended(f.valueWithin(e.X, depth), right)
			}
		}
	case *js.NewExpr:
		if e.Args != nil && len(e.Args.List) == 2 && f.calleeName(e.X) == "URL" {
			name, base := f.valueWithin(e.Args.List[0].Value, depth), f.valueWithin(e.Args.List[1].Value, depth)
			if name.kind == plainText && base.kind == ownPath && base.text == ownFile && !strings.ContainsAny(name.text, ":?#%") && !path.IsAbs(name.text) {
				return value{kind: ownPath, text: "./" + name.text, token: name.token}
			}
		}
	case *js.CallExpr:
		return f.result(e, depth)
	}
	return value{}
}

func (f *file) variable(v *js.Var) value {
	if known, isKnown := f.values[declarationOf(v)]; isKnown || f.isModule {
		return known
	}
	switch f.globalName(v) {
	case "require":
		return value{kind: requireFunction}
	case "module":
		return value{kind: moduleObject}
	case "exports":
		return value{kind: exportsObject}
	case "__dirname":
		return value{kind: ownPath, text: "."}
	case "__filename":
		return value{kind: ownPath, text: ownFile}
	}
	return value{}
}

func (f *file) property(e js.IExpr, depth int) value {
	object, name := member(e)
	_, isMeta := object.(*js.ImportMetaExpr)
	switch {
	case isMeta && (name == "url" || name == "filename"):
		return value{kind: ownPath, text: ownFile}
	case isMeta && name == "dirname":
		return value{kind: ownPath, text: "."}
	case name == "exports" && f.valueWithin(object, depth).kind == moduleObject:
		return value{kind: exportsObject}
	}
	return value{}
}

func appended(left, right value) value {
	if left.kind != plainText && left.kind != ownPath || len(left.text) > maxValueText {
		return value{}
	}
	return value{kind: left.kind, text: left.text + right.text, token: right.token}
}

// template reads `text` and `${folder}/text`.
func (f *file) template(e *js.TemplateExpr, depth int) value {
	if e.Tag != nil || len(e.Tail) < 2 || len(e.Tail) > maxValueText {
		return value{}
	}
	tail := value{kind: plainText, text: string(e.Tail[1 : len(e.Tail)-1]), token: e.Tail}
	switch {
	case len(e.List) == 0:
		return tail
	case len(e.List) == 1 && string(e.List[0].Value) == "`${":
		return appended(f.valueWithin(e.List[0].Expr, depth), tail)
	}
	return value{}
}

// result knows require, and the functions that build paths.
func (f *file) result(call *js.CallExpr, depth int) value {
	name := f.calleeName(call.X)
	isRequire := f.valueWithin(call.X, min(depth, 1)).kind == requireFunction
	isKnown := isRequire || slices.Contains([]string{"createRequire", "fileURLToPath", "dirname", "join", "resolve"}, name)
	if !isKnown || len(call.Args.List) == 0 {
		return value{}
	}
	first := f.valueWithin(call.Args.List[0].Value, depth)
	switch {
	case isRequire && first.kind == plainText:
		return value{kind: required, text: first.text, token: first.token}
	case first.kind != ownPath:
		return value{}
	case isRequire:
		return value{kind: required, text: "./" + path.Clean(first.text), token: first.token}
	case name == "createRequire" && first.text == ownFile:
		return value{kind: requireFunction}
	case name == "createRequire":
		return value{}
	case name == "dirname":
		return value{kind: ownPath, text: path.Join(first.text, "..")}
	}
	for _, argument := range call.Args.List[1:] {
		next := f.valueWithin(argument.Value, depth)
		if next.kind != plainText || name == "resolve" && path.IsAbs(next.text) {
			return value{}
		}
		next.text = "/" + next.text
		first = appended(first, next)
	}
	return first
}
