package render

import (
	"bufio"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io/fs"
	"regexp"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/safetext"
)

var (
	//go:embed page/page.html
	pageBody string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/*.js
	pageModules embed.FS
)

// writeHTML writes the page's data and then its code. A package's text is only ever data,
// which the script puts into text nodes; the policy allows no other script and no request.
// page/types.js describes the data.
func writeHTML(out *bufio.Writer, batch *report.Batch, contents Contents, unfold bool) error {
	script, err := pageScript()
	if err != nil {
		return err
	}
	p, err := newPage(batch, contents, unfold)
	if err != nil {
		return err
	}
	allow := func(code string) string {
		sum := sha256.Sum256([]byte(code))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	fmt.Fprintf(out, `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src %s; script-src %s">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>%s</title>
<style>%s</style>
%s`, allow(pageStyle), allow(script), html.EscapeString(p.title()), pageStyle, pageBody)
	if err := writeData(out, "index", p.index()); err != nil {
		return err
	}
	err = inOrder(out, p.views, p.writeFile)
	fmt.Fprintf(out, "<script type=\"module\">%s</script>\n</html>\n", script)
	return err
}

// pageScript joins the modules into one, since a page that is one file cannot import.
// They then share a scope, so their outermost names differ, and nothing runs until all are loaded.
func pageScript() (string, error) {
	names, err := fs.Glob(pageModules, "page/*.js")
	if err != nil {
		return "", err
	}
	linkage := regexp.MustCompile(`(?m)^(import .*\n|export \{\};|export )`)
	var script strings.Builder
	for _, name := range names {
		source, err := pageModules.ReadFile(name)
		if err != nil {
			return "", err
		}
		script.Write(linkage.ReplaceAll(source, nil))
	}
	return script.String() + "start();\n", nil
}

// writeData relies on the encoder, which escapes every "<".
func writeData(out *bufio.Writer, class string, value any) error {
	data, err := json.Marshal(value)
	fmt.Fprintf(out, "<script type=\"application/json\" class=\"%s\">%s</script>\n", class, escapeJSON(data))
	return err
}

// safeLines leaves out the texts that are empty.
func safeLines(texts ...string) []string {
	safe := []string{}
	for _, text := range texts {
		if text != "" {
			safe = append(safe, safetext.Line(text))
		}
	}
	return safe
}

// mapped never gives nil, which the script would get as null.
func mapped[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}
