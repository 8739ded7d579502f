package script

import (
	"bytes"
	"cmp"

	"github.com/tdewolff/parse/v2/js"
)

// Feature is a piece of syntax that some versions of Node cannot read.
type Feature struct {
	Name string
	// Since is the first version that has it, in each line of releases that gained it, with spaces between.
	Since string
	// mark is how it starts in the text, with a space before a second token. It is empty if the tree places it.
	mark string
}

// Use is a feature at a line.
type Use struct {
	*Feature
	Line int
}

var (
	arrowFunction     = &Feature{"an arrow function", "4", "=>"}
	classSyntax       = &Feature{"a class", "4", "class"}
	templateLiteral   = &Feature{"a template literal", "4", ""}
	letDeclaration    = &Feature{"let", "4", "let"}
	spreadItems       = &Feature{"spread syntax", "5", "..."}
	destructuring     = &Feature{"destructuring", "6", ""}
	modernParameter   = &Feature{"a default or rest parameter", "6", ""}
	exponent          = &Feature{"the ** operator", "7", "**"}
	asyncFunction     = &Feature{"an async function", "7.6", "async"}
	objectSpread      = &Feature{"object spread or rest", "8.3", "{ ..."}
	dotAllFlag        = &Feature{"the s flag of a regular expression", "8.10", ""}
	asyncIteration    = &Feature{"async iteration", "10", ""}
	bareCatch         = &Feature{"catch with no binding", "10", "catch {"}
	bigInteger        = &Feature{"a BigInt literal", "10.4", ""}
	classField        = &Feature{"a class field", "12", ""}
	numberSeparator   = &Feature{"a separator in a number", "12.5", ""}
	optionalChain     = &Feature{"optional chaining (?.)", "14", "?."}
	nullishCoalescing = &Feature{"the ?? operator", "14", "??"}
	privateMethod     = &Feature{"a private method", "14.6", ""}
	topLevelAwait     = &Feature{"top-level await", "14.8", ""}
	nullishAssignment = &Feature{"the ??= operator", "15", "??="}
	orAssignment      = &Feature{"the ||= operator", "15", "||="}
	andAssignment     = &Feature{"the &&= operator", "15", "&&="}
	indicesFlag       = &Feature{"the d flag of a regular expression", "16", ""}
	privateBrandCheck = &Feature{"a private name before in", "16.4", ""}
	staticBlock       = &Feature{"a static block", "16.11", "static {"}
	importAttributes  = &Feature{"an import attribute", "18.20 20.10", ""}
	unicodeSetsFlag   = &Feature{"the v flag of a regular expression", "20", ""}
)

// use records the first use of a feature. A nil token stands for the nearest one before.
func (s *survey) use(feature *Feature, token []byte) {
	if s.seen[feature] {
		return
	}
	s.seen[feature] = true
	if token == nil {
		token = s.lastToken
	}
	line := s.lineOf(token)
	if feature.mark != "" {
		line = cmp.Or(s.lineOfMark(feature.mark), line)
	}
	s.Features = append(s.Features, Use{feature, line})
}

func (s *survey) useIf(used bool, feature *Feature, token []byte) {
	if used {
		s.use(feature, token)
	}
}

func (s *survey) syntax(node js.INode) {
	switch n := node.(type) {
	case *js.LiteralExpr:
		s.literal(n)
	case *js.TemplateExpr:
		s.use(templateLiteral, n.Tail)
	case *js.DotExpr:
		s.useIf(n.Optional, optionalChain, nil)
	case *js.IndexExpr:
		s.useIf(n.Optional, optionalChain, nil)
	case *js.CallExpr:
		s.useIf(n.Optional, optionalChain, nil)
	case *js.BinaryExpr:
		s.operator(n)
	case *js.UnaryExpr:
		s.awaitIf(n.Op == js.AwaitToken)
	case *js.ForOfStmt:
		s.useIf(n.Await, asyncIteration, nil)
		s.awaitIf(n.Await)
	case *js.TryStmt:
		s.useIf(n.Catch != nil && n.Binding == nil, bareCatch, nil)
	case *js.VarDecl:
		s.useIf(n.TokenType == js.LetToken, letDeclaration, nil)
	case *js.Arg:
		s.useIf(n.Rest, spreadItems, nil)
	case *js.Element:
		s.useIf(n.Spread, spreadItems, nil)
	case *js.Property:
		s.useIf(n.Spread, objectSpread, nil)
	case *js.BindingArray:
		s.use(destructuring, nil)
	case *js.BindingObject:
		s.use(destructuring, nil)
		s.useIf(n.Rest != nil, objectSpread, nil)
	case *js.ArrowFunc:
		s.use(arrowFunction, nil)
		s.function(&n.Params, n.Async, false)
	case *js.FuncDecl:
		s.function(&n.Params, n.Async, n.Generator)
	case *js.MethodDecl:
		s.function(&n.Params, n.Async, n.Generator)
	case *js.ClassDecl:
		s.class(n)
	case *js.ImportStmt:
		s.useIf(n.Attributes != nil, importAttributes, n.Module)
	case *js.ExportStmt:
		s.useIf(n.Attributes != nil, importAttributes, n.Module)
	case *js.ImportMetaExpr:
		if s.ModuleSyntax.Word == "" {
			s.ModuleSyntax = Mention{"import.meta", s.lineOfMark("import .")}
		}
	}
}

func (s *survey) awaitIf(awaits bool) {
	if !awaits || s.functions > 0 || s.Awaits {
		return
	}
	s.Awaits = true
	s.use(topLevelAwait, nil)
	if s.ModuleSyntax.Word == "" {
		s.ModuleSyntax = Mention{"top-level await", s.lineOfMark("await")}
	}
}

func (s *survey) literal(literal *js.LiteralExpr) {
	s.lastToken = literal.Data
	switch text := literal.Data; {
	case literal.TokenType == js.RegExpToken:
		flags := text[bytes.LastIndexByte(text, '/')+1:]
		s.useIf(bytes.ContainsRune(flags, 's'), dotAllFlag, text)
		s.useIf(bytes.ContainsRune(flags, 'd'), indicesFlag, text)
		s.useIf(bytes.ContainsRune(flags, 'v'), unicodeSetsFlag, text)
	case js.IsNumeric(literal.TokenType):
		s.useIf(bytes.HasSuffix(text, []byte("n")), bigInteger, text)
		s.useIf(bytes.ContainsRune(text, '_'), numberSeparator, text)
	}
}

func (s *survey) operator(e *js.BinaryExpr) {
	switch e.Op {
	case js.ExpToken, js.ExpEqToken:
		s.use(exponent, nil)
	case js.NullishToken:
		s.use(nullishCoalescing, nil)
	case js.NullishEqToken:
		s.use(nullishAssignment, nil)
	case js.OrEqToken:
		s.use(orAssignment, nil)
	case js.AndEqToken:
		s.use(andAssignment, nil)
	case js.InToken:
		v, isVariable := e.X.(*js.Var)
		s.useIf(isVariable && bytes.HasPrefix(v.Data, []byte("#")), privateBrandCheck, nil)
	}
}

func (s *survey) function(parameters *js.Params, async, generator bool) {
	s.useIf(async, asyncFunction, nil)
	s.useIf(async && generator, asyncIteration, nil)
	s.useIf(parameters.Rest != nil, modernParameter, nil)
	for _, parameter := range parameters.List {
		s.useIf(parameter.Default != nil, modernParameter, nil)
	}
}

func (s *survey) class(class *js.ClassDecl) {
	s.use(classSyntax, nil)
	for _, element := range class.List {
		switch {
		case element.StaticBlock != nil:
			s.use(staticBlock, nil)
		case element.Method == nil && element.Name.Private != nil:
			s.use(classField, element.Name.Private.Data)
		case element.Method == nil:
			s.use(classField, element.Name.Literal.Data)
		case element.Method.Name.Private != nil:
			s.use(privateMethod, element.Method.Name.Private.Data)
		}
	}
}
