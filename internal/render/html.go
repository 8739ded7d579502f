package render

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/safetext"
)

var (
	//go:embed page/page.html
	pageBody string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/syntax.js
	syntaxScript string
	//go:embed page/page.js
	pageScript string
)

// writeHTML writes the page's code and then its data. A package's text is only ever JSON,
// which the script puts into text nodes; the policy allows no other script and no request.
func writeHTML(out *bufio.Writer, batch *report.Batch, contents Contents, unfold bool) error {
	script := syntaxScript + pageScript
	allow := func(code string) string {
		sum := sha256.Sum256([]byte(code))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	index, files := pageIndex(batch, unfold)
	fmt.Fprintf(out, `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src %s; script-src %s">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>%s</title>
<style>%s</style>
%s`, allow(pageStyle), allow(script), html.EscapeString(index["title"].(string)), pageStyle, pageBody)
	if err := writeData(out, "index", index); err != nil {
		return err
	}
	err := inOrder(out, files, func(out *bufio.Writer, file *report.File) error {
		hunks, err := contents.Hunks(file)
		if err != nil {
			return err
		}
		return writeData(out, "rows", pageRows(hunks))
	})
	fmt.Fprintf(out, "<script>%s</script>\n</html>\n", script)
	return err
}

// writeData relies on the encoder, which escapes every "<".
func writeData(out *bufio.Writer, class string, value any) error {
	data, err := json.Marshal(value)
	fmt.Fprintf(out, "<script type=\"application/json\" class=\"%s\">%s</script>\n", class, escapeJSON(data))
	return err
}

func safeLines(texts ...string) []string {
	safe := []string{}
	for _, text := range texts {
		if text != "" {
			safe = append(safe, safetext.Line(text))
		}
	}
	return safe
}

func pageVerdict(ok bool, verdict *report.Verdict) any {
	if !isGate(ok, verdict) {
		return nil
	}
	return object{"outcome": outcome(ok, verdict), "reason": safetext.Line(verdict.Reason)}
}

func pageIndex(batch *report.Batch, unfold bool) (index object, files []*report.File) {
	packages := []object{}
	for _, r := range batch.Packages {
		entry := pagePackage(r, unfold)
		listed := []object{}
		for i := range r.Files {
			file := &r.Files[i]
			listed = append(listed, object{
				"id": len(files), "path": safetext.Line(file.Path), "oldPath": safetext.Line(file.OldPath), "label": safetext.Line(displayPath(file)),
				"status": statusLetter(file), "added": file.Added, "deleted": file.Deleted,
				"remarks": strings.Join(remarks(file), "; "), "folded": file.Noise != "" || file.LineEndings != "",
			})
			files = append(files, file)
		}
		entry["files"] = listed
		packages = append(packages, entry)
	}
	index = object{"packages": packages, "verdict": pageVerdict(batch.OK, batch.Verdict), "notes": safeLines(batch.Notes...)}
	switch {
	case batch.Verdict == nil:
		index["title"] = packages[0]["title"]
	case isLock(batch):
		index["title"] = lockTotals(batch)
	default:
		index["title"] = count(len(packages), "package")
	}
	return index, files
}

func pagePackage(r *report.Report, unfold bool) object {
	var facts []string
	if r.Old != nil && r.New != nil && r.New.Artifact != "" {
		facts = append(facts, r.Old.Artifact+" → "+r.New.Artifact)
	}
	if r.Locked == nil || r.Summary.Files > 0 {
		facts = append(facts, totals(r))
	}
	if r.Bump != nil {
		facts = append(facts, bumpSentence(r))
	} else if len(r.Findings) > 0 {
		facts = append(facts, countsOf(r).String())
	}
	manifest := [][]string{}
	for _, change := range r.Manifest {
		manifest = append(manifest, []string{change.Field, safetext.Line(change.Key), safetext.Line(manifestChange(change))})
	}
	findings, caveats := pageGroups(r, unfold)
	entry := object{
		"title": safetext.Line(title(r)), "facts": safeLines(facts...), "notes": safeLines(r.Notes...), "manifest": manifest, "groups": findings, "caveats": caveats,
		"standing": safetext.Line(standing(r).text), "verdict": pageVerdict(r.OK != nil && *r.OK, r.Verdict), "releaseNotes": pageNotes(r.ReleaseNotes),
	}
	if r.Locked != nil {
		entry["direct"], entry["facts"] = r.Locked.Direct, safeLines(append(facts, labelled("in ", workspaces(r, true)), r.Locked.Error, r.Locked.Command)...)
	}
	return entry
}

// pageRows gives rows of [mark, old line, new line, text…], where every second text is changed words.
func pageRows(hunks []report.Hunk) [][]any {
	rows := [][]any{}
	for _, hunk := range hunks {
		rows = append(rows, pageRow('@', 0, 0, []byte(hunkRange(hunk)+" "+strings.ToValidUTF8(string(hunk.Heading), "")), nil))
		walkHunk(hunk, layout{words: true, stretches: true}, func(r row) {
			rows = append(rows, pageRow(r.mark, r.old, r.current, r.text, r.words))
		})
	}
	return rows
}

func pageRow(mark byte, old, current int, text []byte, words []extent) []any {
	cells, at := []any{string(mark), old, current}, 0
	for _, word := range words {
		cells = append(cells, string(safetext.Append(nil, text[at:word.from])), string(safetext.Append(nil, word.of(text))))
		at = word.to
	}
	return append(cells, string(safetext.Append(nil, bytes.TrimSuffix(text[at:], []byte("\n")))))
}
