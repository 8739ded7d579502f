package registry

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/joho/godotenv"
	"github.com/pelletier/go-toml/v2"

	"pkgdiff/internal/jsontree"
	"pkgdiff/internal/textfile"
)

// Upwards lists a folder and those above it, nearest first.
func Upwards(folder string) []string {
	folders := []string{folder}
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		folders = append(folders, filepath.Dir(folder))
	}
	return folders
}

// Holds reports whether a folder has an entry with one of the names.
func Holds(folder string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Stat(filepath.Join(folder, name))
		return err == nil
	})
}

// Nearest is the first folder, from start upwards, that holds one of the names, or "".
func Nearest(start string, names ...string) string {
	for _, folder := range Upwards(start) {
		if Holds(folder, names...) {
			return folder
		}
	}
	return ""
}

// maxGlobChoices bounds the backtracking of one workspace glob.
const maxGlobChoices = 4

// IsMember reports whether a workspace's globs take in a folder. One that starts with "!" leaves it out again.
func IsMember(root, folder string, globs []string) (isMember bool) {
	inner, _ := filepath.Rel(root, folder)
	for _, glob := range globs {
		glob, excludes := strings.CutPrefix(glob, "!")
		if strings.Count(glob, "{")+strings.Count(glob, "**") > maxGlobChoices {
			continue
		}
		if matches, _ := doublestar.Match(path.Clean(glob), filepath.ToSlash(inner)); matches {
			isMember = !excludes
		}
	}
	return isMember
}

// maxSettings is above any lockfile, and stops a link to an endless device.
const maxSettings = 64 << 20

// ReadSettings gives the text of an installer's file. A missing file reads as an empty one.
func ReadSettings(name string) (string, error) {
	file, err := os.Open(name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return "", nil
	}
	var data []byte
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, maxSettings+1))
	}
	if len(data) > maxSettings {
		err = fmt.Errorf("%s is over 64 MiB; remove it", name)
	}
	if err != nil {
		return "", fmt.Errorf("cannot read your installer's settings: %w", err)
	}
	return textfile.Decode(data), nil
}

// invalidSettings never quotes the parser, whose words may hold a password.
func invalidSettings(place string) error {
	return fmt.Errorf("cannot read your installer's settings: %s is not valid; correct it", place)
}

// ReadTOML fills target from a file of settings. Keys that the file lacks keep their values.
func ReadTOML(name string, target any) error {
	text, err := ReadSettings(name)
	if err != nil {
		return err
	}
	err = toml.Unmarshal([]byte(text), target)
	if syntax := (*toml.DecodeError)(nil); errors.As(err, &syntax) {
		line, _ := syntax.Position()
		return invalidSettings(fmt.Sprintf("%s:%d", name, line))
	} else if err != nil {
		return invalidSettings(name)
	}
	return nil
}

// ReadYAML reads a file of settings. One that has none gives nil.
func ReadYAML(name string) (*jsontree.Node, error) {
	text, err := ReadSettings(name)
	if err != nil {
		return nil, err
	}
	root, err := jsontree.ParseEither("settings.yaml", text)
	switch {
	case errors.Is(err, jsontree.ErrEmpty):
		return nil, nil
	case err != nil:
		place, _, _ := strings.Cut(err.Error(), ":")
		if line, isPlaced := strings.CutPrefix(place, "line "); isPlaced {
			name += ":" + line
		}
		return nil, invalidSettings(name)
	case !root.Is(jsontree.Object) && !root.Is(jsontree.Literal):
		return nil, invalidSettings(name)
	}
	return root, nil
}

// WithDotEnv adds the variables of a project's .env file, below those of the environment.
func (s Setup) WithDotEnv(name string) Setup {
	text, _ := ReadSettings(name)
	values, err := godotenv.Unmarshal(text)
	if err != nil {
		s.Warn("not reading the variables of %s, which is not valid", name)
		return s
	}
	var pairs []string
	for key, value := range values {
		pairs = append(pairs, key+"="+value)
	}
	s.Environ = append(pairs, s.Environ...)
	return s
}

// ConfigHome is where most tools keep a user's settings.
func (s Setup) ConfigHome() string {
	return cmp.Or(s.Getenv("XDG_CONFIG_HOME", "APPDATA"), filepath.Join(s.Home(), ".config"))
}

// Unused gives setups that say nothing, to look for settings that are not in use. With --registry there are none.
func (s Setup) Unused() []Setup {
	if s.Override != "" {
		return nil
	}
	s.Log = func(string, ...any) {}
	s.Warn = s.Log
	started := s
	started.WorkDir = cmp.Or(s.StartDir, s.WorkDir)
	return []Setup{s, started}
}
