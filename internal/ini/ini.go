// Package ini reads the files of Python's configparser, such as pip.conf and entry_points.txt.
//
// gopkg.in/ini.v1 reads them otherwise, even in its Python mode. It ends a list at a blank line or a comment,
// joins keys that are indented alike, and lets a backtick swallow the lines after it.
package ini

import "strings"

// Setting is one key of a section. Indented lines continue its value.
type Setting struct{ Section, Key, Value string }

// Parse lists the settings in order. A key ends at the first of the delimiters.
func Parse(text, delimiters string) []Setting {
	var settings []Setting
	var values [][]string
	section, indent, open := "", 0, false
	for line := range strings.Lines(text) {
		content := strings.TrimSpace(line)
		depth := len(line) - len(strings.TrimLeft(line, " \t"))
		switch at := strings.IndexAny(content, delimiters); {
		case content == "" || content[0] == '#' || content[0] == ';':
		case open && depth > indent:
			values[len(values)-1] = append(values[len(values)-1], content)
		case content[0] == '[' && strings.Contains(content, "]"):
			section, open = strings.TrimSpace(content[1:strings.IndexByte(content, ']')]), false
		case at > 0:
			settings = append(settings, Setting{Section: section, Key: strings.TrimSpace(content[:at])})
			values = append(values, []string{content[at+1:]})
			indent, open = depth, true
		}
	}
	for i, lines := range values {
		settings[i].Value = strings.TrimSpace(strings.Join(lines, "\n"))
	}
	return settings
}
