package pypi

import (
	"fmt"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"pkgdiff/internal/registry"
)

const (
	wheel = "wheel"
	sdist = "sdist"
)

func kindOf(fileName string) string {
	switch lower := strings.ToLower(fileName); {
	case strings.HasSuffix(lower, ".whl") && strings.Count(lower, "-") >= 4:
		return wheel
	case slices.ContainsFunc([]string{".tar.gz", ".tgz", ".zip", ".tar.bz2", ".tar"}, func(s string) bool { return strings.HasSuffix(lower, s) }):
		return sdist
	}
	return ""
}

// tag is the end of a wheel's name. An sdist has the zero tag.
type tag struct{ python, abi, platform string }

func tagOf(fileName string) tag {
	if kindOf(fileName) != wheel {
		return tag{}
	}
	parts := strings.Split(fileName[:len(fileName)-len(".whl")], "-")
	return tag{parts[len(parts)-3], parts[len(parts)-2], parts[len(parts)-1]}
}

func (t tag) matches(glob string) bool {
	for _, text := range []string{t.python + "-" + t.abi + "-" + t.platform, t.python, t.platform} {
		if matched, _ := path.Match(glob, text); matched {
			return true
		}
	}
	return false
}

// family is the platform without the versions that drift between releases: "manylinux x86_64".
func (t tag) family() string {
	first, _, _ := strings.Cut(t.platform, ".")
	words := strings.Split(first, "_")
	rest := words[1:]
	for len(rest) > 1 && strings.Trim(rest[0], "0123456789") == "" {
		rest = rest[1:]
	}
	return strings.TrimRight(words[0], "0123456789") + " " + strings.Join(rest, "_")
}

func (t tag) runsHere() bool {
	system := map[string]string{"linux": "manylinux", "darwin": "macosx", "windows": "win"}[runtime.GOOS]
	processors := map[string][]string{"amd64": {"x86_64", "amd64", "universal2"}, "arm64": {"aarch64", "arm64", "universal2"}}[runtime.GOARCH]
	name, processor, _ := strings.Cut(t.family(), " ")
	return name == system && slices.Contains(processors, processor)
}

// merit ranks a file by itself: pure, then this machine's, then any wheel; CPython, and the newest of it.
func merit(file registry.File) []int {
	t := tagOf(file.Name)
	minor, _ := strconv.Atoi(strings.TrimPrefix(t.python, "cp3"))
	return []int{
		flag(!file.Yanked), flag(t.platform == "any"), flag(t.runsHere()), flag(t.platform != ""),
		flag(strings.Contains(t.python, "py3") || strings.HasPrefix(t.python, "cp3")),
		flag(!strings.HasSuffix(t.abi, "t")), minor, flag(strings.HasSuffix(file.Name, ".tar.gz")),
	}
}

func flag(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// likeness ranks how well a file can be compared with another.
func likeness(a, b registry.File) []int {
	x, y := tagOf(a.Name), tagOf(b.Name)
	return []int{
		flag(x.family() == y.family()), flag(kindOf(a.Name) == kindOf(b.Name)),
		flag(x.python == y.python && x.abi == y.abi), flag(x == y),
	}
}

func suitsWish(name string, wish registry.Wish) bool {
	if wish.Dist != "" && kindOf(name) != wish.Dist {
		return false
	}
	return wish.Tag == "" || kindOf(name) == wheel && tagOf(name).matches(wish.Tag)
}

// Choose takes the pure wheels, else wheels of one platform, else the sdists, else the closest that there are.
func (r *Registry) Choose(lists [][]registry.File, wish registry.Wish) ([]registry.File, error) {
	lists = slices.Clone(lists)
	for i, files := range lists {
		lists[i] = slices.DeleteFunc(slices.Clone(files), func(file registry.File) bool {
			// A local file has no address. It stays, so that the other side gets a file of its kind.
			return file.URL != "" && !suitsWish(file.Name, wish)
		})
		if len(lists[i]) == 0 {
			return nil, noFileError(files)
		}
	}
	var best []registry.File
	var bestScore []int
	for _, lead := range lists[len(lists)-1] {
		chosen, alike := make([]registry.File, len(lists)), []int{1, 1, 1, 1}
		for i, files := range lists {
			chosen[i] = slices.MaxFunc(files, func(a, b registry.File) int {
				return slices.Compare(append(likeness(a, lead), merit(a)...), append(likeness(b, lead), merit(b)...))
			})
			for k, value := range likeness(chosen[i], lead) {
				alike[k] &= value
			}
		}
		own := merit(lead)
		if score := slices.Concat(alike[:2], own[:4], alike[2:3], own[4:], alike[3:]); slices.Compare(score, bestScore) > 0 {
			best, bestScore = chosen, score
		}
	}
	return best, nil
}

func noFileError(files []registry.File) error {
	var names []string
	for _, file := range files[:min(len(files), 8)] {
		names = append(names, file.Name)
	}
	if len(files) > len(names) {
		names = append(names, fmt.Sprintf("%d more", len(files)-len(names)))
	}
	return fmt.Errorf("no file fits --dist and --tag; the release has %s", strings.Join(names, ", "))
}
