package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/git"
	"pkgdiff/internal/report"
	"pkgdiff/internal/version"
)

// GitPrefix starts a baseline that is a ref of the artifact's own repository.
const GitPrefix = "git:"

// OpenCommitted opens a local folder or schema as a ref has it. A package that has moved since is found by its name.
func (l *Loader) OpenCommitted(ctx context.Context, ref string, current *Artifact) (*Artifact, error) {
	if ref == "" {
		return nil, errors.New("--against git: needs a ref after it, such as git:v1.4.0 or git:origin/main")
	}
	folder, file := placeOf(current)
	if file != "" && current.Tree.Format != archive.Single {
		return nil, fmt.Errorf("%s is packed, so git has nothing like it; check its project's folder against git:%s", current.Side.Artifact, ref)
	}
	snapshot, err := git.Open(ctx, folder, ref)
	if err != nil {
		return nil, fmt.Errorf("--against: %w", err)
	}
	var old *Artifact
	if file != "" {
		old, err = l.committedFile(ctx, snapshot, ref, snapshot.Prefix+file)
	} else {
		old, err = l.committedProject(snapshot, ref, current)
	}
	if err != nil {
		snapshot.Close()
		return nil, err
	}
	old.release = snapshot.Close
	if built := current.Project.UntrackedSurface; built != "" && old.Tree.Find(built) == nil {
		old.Project.Unbuilt = cmp.Or(old.Project.Unbuilt, built)
	}
	if !hasVersion(old) {
		old.Side.Version = versionAt(ctx, folder, ref, snapshot.Commit, old)
	}
	return old, agree([]*Artifact{old, current})
}

// Respell adds to the error about a baseline how a folder or a git ref of that name is written.
func Respell(ctx context.Context, err error, against string, current *Artifact) error {
	folder, _ := placeOf(current)
	if exists(against) && !isPath(against) {
		return fmt.Errorf("%w; for the path of that name, write --against ./%s", err, against)
	}
	if _, unknown := git.Resolve(ctx, folder, against); unknown == nil {
		return fmt.Errorf("%w; for the git ref of that name, write --against %s%s", err, GitPrefix, against)
	}
	return err
}

func placeOf(local *Artifact) (folder, file string) {
	if info, err := os.Stat(local.Side.Path); err == nil && info.IsDir() {
		return local.Side.Path, ""
	}
	return filepath.Dir(local.Side.Path), filepath.Base(local.Side.Path)
}

func (l *Loader) committedFile(ctx context.Context, snapshot *git.Snapshot, ref, name string) (*Artifact, error) {
	at := slices.IndexFunc(snapshot.Files, func(f git.File) bool { return f.Path == name })
	if at < 0 {
		return nil, fmt.Errorf("%w: git:%s has no %s", ErrNoBaseline, ref, name)
	}
	data, err := snapshot.Read(snapshot.Files[at])
	a := &Artifact{Side: report.Side{Artifact: GitPrefix + ref + ":" + name, Size: int64(len(data))}, loader: l}
	if err == nil {
		a.Tree, err = archive.Read(ctx, path.Base(name), strings.NewReader(string(data)), a.Side.Size, l.archiveOptions())
	}
	if err == nil {
		err = a.identify(nil)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", a.Side.Artifact, err)
	}
	return a, nil
}

func (l *Loader) committedProject(snapshot *git.Snapshot, ref string, current *Artifact) (*Artifact, error) {
	e, name := current.Ecosystem, current.Side.Name
	folders := []string{snapshot.Prefix}
	for _, f := range snapshot.Files {
		folder, base := path.Split(f.Path)
		if name != "" && folder != snapshot.Prefix && slices.Contains(e.RootMarkers, base) && !strings.Contains(folder, "node_modules/") {
			// Reading one file spares opening each package of a large repository.
			if data, _ := snapshot.Read(f); strings.Contains(string(data), name) {
				folders = append(folders, folder)
			}
		}
	}
	for _, folder := range folders {
		var entries []archive.Entry
		for _, f := range snapshot.Files {
			if inner, isInside := strings.CutPrefix(f.Path, folder); isInside && !strings.HasPrefix(inner, "node_modules/") {
				entries = append(entries, archive.Entry{Path: inner, Mode: f.Mode, Size: f.Size, Read: func() ([]byte, error) { return snapshot.Read(f) }})
			}
		}
		tree, err := archive.Listed(entries, l.archiveOptions())
		if err != nil {
			return nil, fmt.Errorf("cannot read git:%s: %w", ref, err)
		}
		side := report.Side{Artifact: strings.TrimSuffix(GitPrefix+ref+":"+strings.TrimSuffix(folder, "/"), ":")}
		old, err := l.projectOf(tree, side, func(string) bool { return false })
		if err != nil {
			return nil, err
		}
		// Only a build would give the name of some projects, and then the folder stands for it.
		isUnnamed := folder == snapshot.Prefix && (name == "" || old.Ecosystem == e && old.Side.Name == "")
		if len(entries) > 0 && (isUnnamed || e.NormalName(old.Side.Name) == e.NormalName(name)) {
			old.Side.Name = cmp.Or(old.Side.Name, name)
			return old, nil
		}
	}
	return nil, fmt.Errorf("%w: git:%s has no package %s", ErrNoBaseline, ref, cmp.Or(name, "in "+current.Side.Artifact))
}

// placeholder matches the versions that stand in a manifest until a release tool replaces them.
var placeholder = regexp.MustCompile(`^(0\.0\.0\b.*|.*\+dev|\$\{.*\})?$`)

func hasVersion(a *Artifact) bool { return !placeholder.MatchString(a.Side.Version) }

// TakeVersionFromHead gives a local artifact with no version that of a tag on the commit that is checked out, if that is higher than the old one.
func (a *Artifact) TakeVersionFromHead(ctx context.Context, old string) {
	if hasVersion(a) || a.Ecosystem.Scheme == nil {
		return
	}
	folder, _ := placeOf(a)
	tags, _ := git.Tags(ctx, folder, "HEAD", false)
	if tagged := taggedVersion(tags, a); tagged != "" && version.Compare(a.Ecosystem.Scheme, tagged, old) > 0 {
		a.Side.Version = tagged
	} else if old != "" {
		a.Side.Version = ""
	}
}

// versionAt takes the ref itself if it is a version's tag, and else the highest tag up to it.
func versionAt(ctx context.Context, folder, ref, commit string, a *Artifact) string {
	tags, _ := git.Tags(ctx, folder, commit, true)
	if own := strings.TrimPrefix(ref, "refs/tags/"); slices.Contains(tags, own) && versionTag.MatchString(own) {
		tags = []string{versionTag.FindStringSubmatch(own)[2]}
	}
	return taggedVersion(tags, a)
}

// versionTag matches what comes before the version in a tag, as in sdk/v1.4.0 or sdk@1.4.0, and the version.
var versionTag = regexp.MustCompile(`^(?:(.*?)[/@_-]+)??v?(\d+\.\d+.*)$`)

// taggedVersion gives the highest version among the tags that name the package, or else among those that name none.
func taggedVersion(tags []string, a *Artifact) string {
	scheme, best := a.Ecosystem.Scheme, map[bool]string{}
	for _, tag := range tags {
		parts := versionTag.FindStringSubmatch(tag)
		if parts == nil || scheme == nil {
			continue
		}
		isOwn := parts[1] != "" && a.Ecosystem.NormalName(path.Base(parts[1])) == a.Ecosystem.NormalName(path.Base(a.Side.Name))
		isPlain := parts[1] == "" || parts[1] == "release"
		if _, valid := scheme.Parse(parts[2]); valid && (isOwn || isPlain) && version.Compare(scheme, parts[2], best[isOwn]) > 0 {
			best[isOwn] = parts[2]
		}
	}
	if best[true] != "" {
		return best[true]
	}
	return best[false]
}
