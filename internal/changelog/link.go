package changelog

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"pkgdiff/internal/manifest"
)

// repository is a project on a host whose address for a comparison is known.
type repository struct {
	host, path string
	// inFolder is true when the package is one of several there.
	inFolder bool
}

var (
	hostedAddress = regexp.MustCompile(`^(?:[a-z+]+://)?(?:[^@/]+@)?(?:www\.)?(github\.com|gitlab\.com|codeberg\.org|bitbucket\.org)[:/]([\w./-]+)`)
	shortAddress  = regexp.MustCompile(`^(?:(github|gitlab|bitbucket):)?(\w[\w-]*/[\w.-]+)(?:#.*)?$`)
	commitHash    = regexp.MustCompile(`^[0-9a-f]{40}$`)
	// tagLink finds the tags that a link into a repository names.
	tagLink = regexp.MustCompile(`^(?:/-)?/(?:compare/[\w@%/.+-]*?\.{2,3}|releases/tag/|tree/|blob/)([\w@%/.-]*?)(\d+\.\d+(?:[\w.+-]*\w)?)`)
	// tagPrefix is what may stand before the version in a tag.
	tagPrefix = regexp.MustCompile(`^(v?|(@[\w.-]+/)?[\w.-]+[@_/-]v?)$`)
)

// repositoryOf takes the first of a manifest's addresses that names a repository.
func repositoryOf(m *manifest.Manifest) (repository, bool) {
	for _, address := range m.Origin.Addresses {
		if short := shortAddress.FindStringSubmatch(address); short != nil {
			address = map[string]string{"": "github.com", "github": "github.com", "gitlab": "gitlab.com", "bitbucket": "bitbucket.org"}[short[1]] + "/" + short[2]
		}
		match := hostedAddress.FindStringSubmatch(address)
		if match == nil {
			continue
		}
		parts := strings.FieldsFunc(match[2], func(r rune) bool { return r == '/' })
		if len(parts) < 2 || parts[0] == "sponsors" || parts[0] == "orgs" || slices.Contains(parts, "..") {
			continue
		}
		length := 2
		if match[1] == "gitlab.com" {
			// Groups nest there, and a dash ends the project's path.
			length = max(slices.IndexFunc(append(slices.Clone(parts), "-"), func(part string) bool { return part == "-" || part == "tree" }), 2)
		}
		tree := slices.Index(parts[length:], "tree")
		inFolder := m.Origin.Folder != "" || tree >= 0 && len(parts) > length+tree+2
		return repository{match[1], strings.TrimSuffix(strings.Join(parts[:length], "/"), ".git"), inFolder}, true
	}
	return repository{}, false
}

func (r repository) compare(from, to string) string {
	escape := func(tag string) string { return strings.ReplaceAll(url.QueryEscape(tag), "%2F", "/") }
	from, to = escape(from), escape(to)
	base := "https://" + r.host + "/" + r.path
	switch r.host {
	case "gitlab.com":
		return base + "/-/compare/" + from + "..." + to
	case "bitbucket.org":
		return base + "/branches/compare/" + to + "%0D" + from
	}
	return base + "/compare/" + from + "..." + to
}

// prefix reads how a release's tag starts from the package's own links to its repository.
// A link to another version does only where the repository has one package.
func (r repository) prefix(release Release, documents []document) (prefix string, found bool) {
	texts := slices.Clone(release.Manifest.Origin.Addresses)
	for _, d := range documents {
		texts = append(texts, d.text)
	}
	const longLink = 300
	for _, text := range texts {
		for _, rest := range strings.Split(text, r.host+"/"+r.path)[1:] {
			match := tagLink.FindStringSubmatch(rest[:min(len(rest), longLink)])
			if match == nil {
				continue
			}
			start, _ := url.PathUnescape(match[1])
			switch {
			case !tagPrefix.MatchString(start):
			case match[2] == release.Version:
				return start, true
			case !found && !r.inFolder && len(start) <= len("v"):
				prefix, found = start, true
			}
		}
	}
	return prefix, found
}

// comparison is the address at which the repository shows the commits between two releases, or "".
func comparison(old, current Release, before, after []document) (address string, guessed bool) {
	r, known := repositoryOf(current.Manifest)
	if !known || old.Version == "" || current.Version == "" || old.Version == current.Version || old.Manifest.Name != current.Manifest.Name {
		return "", false
	}
	from, knowsOld := r.prefix(old, slices.Concat(before, after))
	to, knowsNew := r.prefix(current, after)
	commits := [2]string{old.Manifest.Origin.Commit, current.Manifest.Origin.Commit}
	switch {
	case knowsNew && knowsOld:
	case commitHash.MatchString(commits[0]) && commitHash.MatchString(commits[1]):
		return r.compare(commits[0], commits[1]), false
	case knowsNew:
		from = to
	case knowsOld:
		to = from
	case r.inFolder && slices.ContainsFunc(after, isFromChangesets):
		from, to, guessed = current.Manifest.Name+"@", current.Manifest.Name+"@", true
	case r.inFolder && !isInLockstep(current):
		// Repositories with several packages have no common way to spell a tag, and some have no tags.
		return "", false
	default:
		from, to, guessed = current.Manifest.Origin.UsualTag, current.Manifest.Origin.UsualTag, true
	}
	return r.compare(from+old.Version, to+current.Version), guessed
}

// isFromChangesets knows the headings of a release tool that tags each package of a repository as name@version.
func isFromChangesets(d document) bool {
	return strings.Contains(d.text, "\n### Patch Changes\n") || strings.Contains(d.text, "\n### Minor Changes\n")
}

// isInLockstep reports whether a package needs another at its own version. Such packages share one tag.
func isInLockstep(r Release) bool {
	return slices.ContainsFunc(r.Manifest.Entries, func(e manifest.Entry) bool {
		return strings.HasSuffix(strings.ToLower(e.Field), manifest.Dependencies) && strings.TrimLeft(e.Value, "^~=") == r.Version
	})
}
