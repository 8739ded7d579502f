package readable

import (
	"bytes"
	"path"
	"strings"

	"pkgdiff/internal/report"
)

// followsRenames reports whether an edit only gives renamed files their new names, in imports or in the link to a source map.
func (r *reader) followsRenames(file *report.File, lines []report.Line, deleted int) bool {
	if len(r.renames) == 0 || len(lines) != 2*deleted || !ignoresIndentation(file.Path) {
		return false
	}
	for i := range deleted {
		before, after := lines[i].Text, lines[deleted+i].Text
		if !r.sameButForImports(file, before, after) && !followsOwnName(file, before, after) {
			return false
		}
	}
	return true
}

func followsOwnName(file *report.File, before, after []byte) bool {
	links := func(line []byte, name string) bool {
		return string(bytes.TrimSpace(line)) == "//# sourceMappingURL="+path.Base(name)+".map"
	}
	return links(before, file.OldPath) && links(after, file.Path)
}

func (r *reader) sameButForImports(file *report.File, before, after []byte) bool {
	const quotes = "\"'`"
	followed := false
	for !bytes.Equal(before, after) {
		same := 0
		for same < min(len(before), len(after)) && before[same] == after[same] {
			same++
		}
		open := bytes.LastIndexAny(before[:same], quotes)
		if open < 0 || !startsImport(before[:open]) {
			return false
		}
		quote := before[open : open+1]
		old, oldRest, oldEnds := bytes.Cut(before[open+1:], quote)
		current, newRest, newEnds := bytes.Cut(after[open+1:], quote)
		if !oldEnds || !newEnds || !r.namesOneFile(file, string(old), string(current)) {
			return false
		}
		before, after, followed = oldRest, newRest, true
	}
	return followed
}

func startsImport(code []byte) bool {
	code = bytes.TrimRight(code, " ")
	for _, opening := range []string{"from", "import", "import(", "require("} {
		if bytes.HasSuffix(code, []byte(opening)) {
			return true
		}
	}
	return false
}

// namesOneFile reports whether two relative specifiers name the two sides of a rename.
func (r *reader) namesOneFile(file *report.File, old, current string) bool {
	from, to := resolve(file.OldPath, old), resolve(file.Path, current)
	return from != "" && to != "" && r.renames[from] == to
}

// resolve gives the path that a relative specifier names, or nothing. In a declaration file, a script's name means its declarations.
func resolve(importer, specifier string) string {
	isRelative := strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../")
	if !isRelative || strings.ContainsAny(specifier, `\$%?#`) {
		return ""
	}
	target := path.Join(path.Dir(importer), specifier)
	suffix := path.Ext(target)
	if isDeclarations(importer) && strings.HasSuffix(suffix, "js") {
		return strings.TrimSuffix(target, suffix) + ".d" + strings.TrimSuffix(suffix, "js") + "ts"
	}
	return target
}
