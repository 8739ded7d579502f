package lockfile

import (
	"fmt"
	"path"
	"strings"

	"pkgdiff/internal/pyreq"
	"pkgdiff/internal/textfile"
)

// Requirements is the Format of a requirements file.
const Requirements = "requirements"

// requirementsReader follows -r and -c, each file once.
type requirementsReader struct {
	Lock
	seen    map[string]bool
	indexes []string
}

func (d document) requirements() (*Lock, error) {
	r := &requirementsReader{Lock: Lock{Ecosystem: pypi, format: Requirements}, seen: map[string]bool{}}
	err := r.file(d)
	source := strings.Join(r.indexes, " ")
	for i := range r.Pins {
		if r.Pins[i].Foreign == "" {
			r.Pins[i].Source = source
		}
	}
	r.addRoot()
	return &r.Lock, err
}

func (r *requirementsReader) file(d document) error {
	r.seen[d.path] = true
	lines := strings.Split(d.text, "\n")
	for i := 0; i < len(lines); i++ {
		number := i + 1
		line, last := logicalLine(lines, i)
		line, comment, _ := strings.Cut(" "+strings.ReplaceAll(line, "\t", " "), " #")
		i = last
		for i+1 < len(lines) && isIndentedComment(lines[i+1]) {
			i++
		}
		comment += strings.Join(lines[last+1:i+1], "")
		count := len(r.Pins)
		if line = strings.TrimSpace(line); line != "" {
			if err := r.line(d, line, number); err != nil {
				return err
			}
		}
		// In a compiled file, a "# via" comment says what required each package.
		if len(r.Pins) == count+1 && r.Pins[count].Line == number && strings.Contains(comment, "via") {
			r.Pins[count].Direct = strings.Contains(comment, "-r ") || strings.Contains(comment, "(pyproject.toml)") || strings.Contains(comment, "(setup.")
		}
	}
	return nil
}

func isIndentedComment(line string) bool {
	return strings.HasPrefix(line, " ") && strings.HasPrefix(strings.TrimSpace(line), "#")
}

// logicalLine joins a line with those that its backslashes continue it on, and gives the index of the last.
func logicalLine(lines []string, first int) (line string, last int) {
	var parts []string
	for last = first; ; last++ {
		part, continued := strings.CutSuffix(strings.TrimSpace(lines[last]), `\`)
		if parts = append(parts, part); !continued || strings.HasPrefix(parts[0], "#") || last+1 == len(lines) {
			return strings.Join(parts, " "), last
		}
	}
}

func (r *requirementsReader) line(d document, line string, number int) error {
	pin := Pin{File: d.path, Line: number, Direct: true}
	if strings.HasPrefix(line, "-") {
		option, value := line[:min(2, len(line))], line[min(2, len(line)):]
		if option == "--" {
			option, value = line[:strings.IndexAny(line+" ", " =")], line[min(strings.IndexAny(line+" ", " =")+1, len(line)):]
		}
		switch value = strings.Trim(value, ` "'`); option {
		case "-r", "--requirement", "-c", "--constraint":
			return r.include(d, value, number)
		case "-i", "--index-url", "--extra-index-url", "-f", "--find-links":
			r.indexes = append(r.indexes, withoutSecrets(value))
			return nil
		case "-e", "--editable":
			line = value
		default:
			return nil
		}
	}
	line, options, _ := strings.Cut(line, " --")
	for option := range strings.FieldsSeq(strings.ReplaceAll("--"+options, "=", " ")) {
		pin.Digests = append(pin.Digests, digests(option)...)
	}
	requirement := pyreq.Parse(line)
	pinned := strings.TrimLeft(requirement.Specifier, "=")
	lacksOperator := pinned != "" && !strings.ContainsAny(requirement.Specifier[:1], "<>=!~")
	first := strings.Fields(line + " .")[0]
	switch {
	case requirement.URL != "" && !strings.ContainsAny(requirement.Name, ":/"):
		pin.Name = requirement.Name
		pin.setAddress(requirement.URL)
	case strings.ContainsAny(first, `/\`) || first[0] == '.' || strings.HasSuffix(first, ".whl"):
		pin.setAddress(first)
		if _, pin.Name, _ = strings.Cut(first, "#egg="); pin.Name == "" {
			pin.Name, _, _ = strings.Cut(path.Base(withoutSecrets(first)), "@")
		}
	case requirement.Name == "" || strings.ContainsAny(requirement.Name, `:"{}`) || lacksOperator:
		return fmt.Errorf("line %d is no requirement, and the file is no lockfile that pkgdiff knows", number)
	case strings.HasPrefix(requirement.Specifier, "==") && !strings.ContainsAny(pinned, "*,"):
		pin.Name, pin.Version = requirement.Name, pinned
	default:
		pin.Name, pin.Version, pin.Foreign = requirement.Name, pyreq.Requirement{Specifier: requirement.Specifier}.Wanted(), Unpinned
	}
	r.add(pin)
	return nil
}

func (p *Pin) setAddress(address string) {
	p.Source, p.Version, p.Foreign = address, address, Local
	if strings.HasPrefix(address, "git+") {
		p.Foreign = Git
	} else if strings.Contains(address, "://") && !strings.HasPrefix(address, "file:") {
		p.Foreign = URL
	}
}

func (r *requirementsReader) include(from document, name string, number int) error {
	if strings.Contains(name, "://") {
		r.Remote = append(r.Remote, withoutSecrets(name))
		return nil
	}
	if !path.IsAbs(name) {
		name = path.Join(path.Dir(from.path), name)
	}
	if r.seen[name] {
		return nil
	}
	if !MayBeIncluded(name) {
		return fmt.Errorf("line %d includes %s, which is not named as a requirements file is; end its name in .txt", number, name)
	}
	data, err := from.tree.Read(name)
	if err != nil {
		return fmt.Errorf("line %d includes a file that cannot be read: %w", number, err)
	}
	d := document{name, textfile.Decode(data), from.tree}
	if err := d.checkConflicts(); err != nil {
		return err
	}
	if err := r.file(d); err != nil {
		return fmt.Errorf("in %s, %w", name, err)
	}
	return nil
}
