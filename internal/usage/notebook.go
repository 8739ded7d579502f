package usage

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"pkgdiff/internal/jsontree"
)

const notebookExtension = ".ipynb"

// notebookCode gives the Python in a notebook's cells, with each line where the file has it, as far as its layout allows.
func notebookCode(path, text string) (string, error) {
	root, err := jsontree.Parse(text)
	if err != nil {
		return "", fmt.Errorf("%s is no notebook: %w; mend it, or name the other folders one by one", path, err)
	}
	language := cmp.Or(root.Get("metadata", "kernelspec", "language").Text(), root.Get("metadata", "language_info", "name").Text(), "python")
	if !strings.HasPrefix(strings.ToLower(language), "python") {
		return "", nil
	}
	var lines []string
	for _, cell := range root.Get("cells").Items() {
		source := cell.Get("source")
		pieces := source.Items()
		if source.Is(jsontree.String) {
			pieces = []*jsontree.Node{source}
		}
		if cell.Get("cell_type").Text() != "code" || len(pieces) == 0 || isOtherLanguage(pieces[0].Text()) {
			continue
		}
		for _, piece := range pieces {
			for len(lines) < int(piece.Line)-1 {
				lines = append(lines, "")
			}
			for line := range strings.Lines(piece.Text()) {
				lines = append(lines, withoutCommand(strings.TrimRight(line, "\r\n")))
			}
		}
	}
	return strings.Join(lines, "\n") + "\n", nil
}

// isOtherLanguage reports whether a cell opens with a command that takes the rest for something else than Python.
func isOtherLanguage(first string) bool {
	command, isCommand := strings.CutPrefix(first, "%%")
	return isCommand && !strings.HasPrefix(command, "time") && !strings.HasPrefix(command, "capture") && !strings.HasPrefix(command, "prun")
}

var (
	// runsPython matches the commands whose argument is a statement, with their options.
	runsPython = regexp.MustCompile(`^%(?:time|timeit|prun)(?: +-[nrpsl] ?\w+| +-[a-z])* +`)
	// keepsOutput matches the start of `files = !ls`.
	keepsOutput = regexp.MustCompile(`^([\w., ]+= *)(?:!|%[A-Za-z])`)
	asksForHelp = regexp.MustCompile(`^(?:\?\??[\w.*]+|[\w.*]+\?\??) *$`)
)

// withoutCommand replaces a line for the shell or for the notebook itself.
func withoutCommand(line string) string {
	rest := strings.TrimLeft(line, " \t")
	indent := line[:len(line)-len(rest)]
	if command := runsPython.FindString(rest); command != "" {
		return indent + rest[len(command):]
	}
	if assignment := keepsOutput.FindStringSubmatch(rest); assignment != nil {
		return indent + assignment[1] + "..."
	}
	isCommand := len(rest) > 1 && (rest[0] == '!' || rest[0] == '%') && rest[1] != ' ' && rest[1] != '='
	if isCommand || asksForHelp.MatchString(rest) {
		return indent + "pass"
	}
	return line
}
