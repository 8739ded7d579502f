package python

import (
	"slices"
	"strings"

	"pkgdiff/internal/lex/py"
)

// scan reads every statement, those in functions too, for what does not depend on its running.
func (r *reader) scan(statements []py.Statement, inFunction bool) {
	for _, st := range statements {
		t, keyword := st.Tokens, st.Keyword()
		if len(t) == 1 && st.Body == nil && isPlainString(t[0]) {
			continue
		}
		if r.fault == nil {
			r.fault = py.CheckOperands(t)
		}
		r.noteStatementSyntax(st)
		switch {
		case keyword == "global":
			for _, token := range t[1:] {
				r.bind(token.Text, binding{}, context{})
			}
		case inFunction && (keyword == "import" || keyword == "from"):
			eachImport(t, func(_ py.Token, module, name, _ string) {
				r.imports = append(r.imports, imported{module: module, name: name, isLazy: true})
			})
		case !inFunction:
			r.noteLoadTricks(t)
		}
		r.scanTokens(t)
		r.scan(st.Body, inFunction || keyword == "def")
	}
}

func (r *reader) scanTokens(t py.Tokens) {
	for i, token := range t {
		switch token.Kind {
		case py.Name:
			r.noteTrick(t, i)
		case py.String:
			if len(token.Text) < maxFileName && isPlainString(token) && hasExtension(token.Value()) {
				r.noteFileName(token, context{}, false, "")
			}
			r.noteStringSyntax(token)
		default:
			r.noteMarkSyntax(t, i)
		}
	}
}

// noteTrick looks at one word for a way to make names or modules that no statement shows.
func (r *reader) noteTrick(t py.Tokens, i int) {
	switch t[i].Text {
	case "globals":
		isRead := t.Match(i+3, ".", "get") || t.Match(i+3, ".", "items") || t.Match(i+3, ".", "keys") || t.At(i-1).Text == "in" ||
			t.Match(i+3, "[") && t.At(t.Close(i+3)+1).Text != "="
		r.makesNames = r.makesNames || t.Match(i+1, "(", ")") && !isRead
	case "modules":
		if t.At(i-1).Text == "." && strings.HasSuffix(t.At(i-2).Text, "sys") || r.aliases["modules"] == "sys.modules" {
			r.noteModulesTrick(t, i)
		}
	case "meta_path", "path_hooks":
		r.makesModules = true
	case "extend_path", "declare_namespace":
		r.sharesPath = true
	case "__path__":
		r.makesModules = r.makesModules || i == 0
	case "path":
		changesPath := t.Match(i-2, "sys", ".") && (t.Match(i+1, ".", "insert") || t.Match(i+1, ".", "append") || t.Match(i+1, ".", "extend"))
		r.extendsSearch = r.extendsSearch || changesPath
	case "global_enum", "_convert_":
		r.makesNames = true
	case "setattr":
		if t.Match(i+1, "(") && t.Match(i+3, ",") && t.At(i+4).Kind == py.String && t[i+2].Text != "self" {
			r.given = append(r.given, strings.Clone(t[i+4].Value()))
		}
	default:
		if i > 1 && t[i-1].Text == "." && t.Match(i+1, "=") && t[0].Text != "self" && r.aliases[t[0].Text] != "" || t.Match(0, "builtins", ".") && i == 2 {
			r.given = append(r.given, strings.Clone(t[i].Text))
		}
	}
}

func (r *reader) noteModulesTrick(t py.Tokens, i int) {
	isWritten := t.Match(i+1, "[") && t.At(t.Close(i+1)+1).Text == "=" || t.Match(i+1, ".", "update") || t.Match(i+1, ".", "setdefault")
	switch {
	case t.Match(i+1, "[", "__name__", "]"), t.Match(i+1, ".", "get", "(", "__name__"):
		r.makesNames = true
		r.makesModules = r.makesModules || isWritten
	case isWritten && isPlainString(t.At(i+2)) && t.Match(i+3, "]"):
		r.given = append(r.given, strings.Clone(t[i+2].Value()))
	case isWritten:
		r.makesModules = true
	}
}

// noteLoadTricks looks for what makes names only outside a function.
func (r *reader) noteLoadTricks(t py.Tokens) {
	for i, token := range t {
		switch token.Text {
		case "locals", "vars":
			r.makesNames = r.makesNames || t.Match(i+1, "(", ")") && t.At(i-1).Text != "in"
		case "exec", "execfile":
			r.makesNames = true
		}
	}
	// A helper that is handed the module's name, and whose result is dropped, is there to fill the module.
	if !py.Mentions(t, "__name__") {
		return
	}
	callee, bracket, args := py.Call(t)
	isStandard := strings.HasPrefix(callee, "warnings.") || strings.HasPrefix(callee, "log") || callee == "print"
	if bracket == "(" && !isStandard && slices.ContainsFunc(args, func(arg py.Tokens) bool { return py.Mentions(arg, "__name__") }) {
		r.makesNames, r.makesModules = true, true
	}
}

// readHook binds the names that a module's __getattr__ serves, if it only tests for names that are written out.
func (r *reader) readHook() {
	if r.hook == nil {
		return
	}
	parameter := r.hook.Tokens.At(3).Text
	for _, st := range r.hook.Body {
		t := st.Tokens
		switch keyword := st.Keyword(); {
		case keyword == "raise", keyword == "import", keyword == "from", t[0].Kind == py.String:
		case keyword == "else" && len(st.Body) == 1 && endsInError(st.Body):
		case t.Match(1, "=") && t.At(2).Kind == py.String:
		case (keyword == "if" || keyword == "elif") && (t.Match(1, parameter, "==") || t.Match(1, parameter, "in")):
			names, isLiteral := literalStrings(t[3:])
			r.makesNames = r.makesNames || !isLiteral
			for _, name := range names {
				r.bind(name, binding{}, context{})
			}
		default:
			r.makesNames = true
		}
	}
}
