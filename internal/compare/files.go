package compare

import (
	"context"
	"fmt"
	"path"
	"slices"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/diff"
	"pkgdiff/internal/manifest"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/signal"
	"pkgdiff/internal/source"
)

// addFiles looks at every file, and filters only the list: a filter must not hide a signal.
func addFiles(ctx context.Context, r *report.Report, old, current *source.Artifact, options Options) error {
	inventory, mismatches, err := verifyInventory(current)
	if err != nil {
		return err
	}
	settings := diffOptions(r, old, current, options.Diff)
	if inventory != "" && len(mismatches) == 0 {
		settings.Noise = map[string]string{inventory: path.Base(inventory) + " verifies"}
	}
	var hooks []manifest.Hook
	if options.Signals && current.Ecosystem.Hooks != nil {
		hooks = current.Ecosystem.Hooks(current.Tree, current.Manifest)
	}
	if options.OnlyPatch {
		settings.NoScopes, settings.NoiseOnlyIn = true, watchedFiles(hooks, mismatches)
	}
	changes, err := diff.Pair(ctx, old.Tree, current.Tree, settings)
	if err != nil {
		return err
	}
	scans, plain := make([]signal.Scan, len(changes)), make([]bool, len(changes))
	files, err := diff.Describe(ctx, changes, settings, func(i int, text *diff.Text) {
		if plain[i] = !signal.MayBeNative(text); options.Signals && changes[i].New != nil {
			scans[i] = signal.ScanFile(changes[i].New.Path, text)
		}
	})
	if err != nil {
		return err
	}
	listFiles(r, files, options)
	noteUnmatched(r, options.Filter, old.Tree, current.Tree)
	if !options.Signals {
		return nil
	}
	changed := map[string]int{}
	var others []diff.Change
	for i, change := range changes {
		if !plain[i] {
			others = append(others, change)
		}
		if files[i].Status == report.Renamed && change.New.Size <= archive.MaxTextSize && signal.Promoted(change.Old.Path, change.New.Path) {
			text, err := diff.Whole(change.New)
			if err != nil {
				return err
			}
			scans[i] = signal.ScanFile(change.New.Path, text)
		}
		// A new version number in setup.py is no new code.
		if change.New != nil && files[i].Noise == "" && (!change.SameContent || change.Old.Path != change.New.Path) {
			changed[change.New.Path] = max(scans[i].FirstLine, 1)
		}
		r.Findings = append(r.Findings, scans[i].Findings...)
	}
	r.Findings = append(r.Findings, signal.NativeBinaries(others)...)
	r.Findings = append(r.Findings, signal.Capabilities(scans, old.Tree, current.Tree)...)
	return addReleaseSignals(r, old, current, hooks, mismatches, changed)
}

// watchedFiles are those of which any change is a finding, unless it is noise.
func watchedFiles(hooks []manifest.Hook, mismatches []manifest.Mismatch) map[string]bool {
	watched := map[string]bool{}
	for _, hook := range hooks {
		for _, name := range hook.Files {
			watched[name] = true
		}
	}
	for _, mismatch := range mismatches {
		watched[mismatch.Path] = true
	}
	return watched
}

func verifyInventory(artifact *source.Artifact) (string, []manifest.Mismatch, error) {
	if artifact.Ecosystem.VerifyInventory == nil {
		return "", nil, nil
	}
	inventory, mismatches, err := artifact.Ecosystem.VerifyInventory(artifact.Tree, artifact.Manifest)
	if err != nil {
		err = fmt.Errorf("cannot read %s: %w", artifact.Side.Artifact, err)
	}
	return inventory, mismatches, err
}

func diffOptions(r *report.Report, old, current *source.Artifact, options diff.Options) diff.Options {
	options.Name = current.Side.Name
	options.MovedFolder = [2]string{old.Manifest.Folder, current.Manifest.Folder}
	from, to := current.Ecosystem.Scheme.Spellings(old.Side.Version), current.Ecosystem.Scheme.Spellings(current.Side.Version)
	for i := range from {
		options.Versions = append(options.Versions, [2]string{from[i], to[i]})
	}
	// A dependency may move between the same two numbers as the package itself.
	if len(r.Manifest) > 0 {
		options.NeverNoise = current.Manifest.Path
	}
	return options
}

func listFiles(r *report.Report, files []diff.File, options Options) {
	r.Files = make([]report.File, 0, len(files))
	sources := make([]*diff.File, 0, len(files))
	onlySpace := 0
	for i := range files {
		file := &files[i]
		switch {
		case !options.Filter.Selects(file.Path, file.OldPath):
			r.Summary.Filtered++
		case options.Diff.IgnoreSpace && file.Status == report.Modified && !file.Binary && file.Added+file.Deleted == 0 && file.OldMode == file.NewMode:
			onlySpace++
		default:
			r.Files, sources = append(r.Files, file.File), append(sources, file)
			r.Summary.Added += file.Added
			r.Summary.Deleted += file.Deleted
		}
	}
	if options.Contents != nil {
		options.Contents.add(r.Files, sources)
	}
	r.Summary.Files = len(r.Files)
	if onlySpace > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("-w leaves out the files that differ only in white space: %d", onlySpace))
	}
}

// noteUnmatched keeps a mistyped path from reading as "nothing changed".
func noteUnmatched(r *report.Report, filter diff.Filter, trees ...*archive.Tree) {
	for _, pattern := range filter.Include {
		one := diff.Filter{Include: []string{pattern}}
		if !slices.ContainsFunc(trees, func(tree *archive.Tree) bool {
			return slices.ContainsFunc(tree.Files, func(file *archive.File) bool { return one.Selects(file.Path) })
		}) {
			r.Notes = append(r.Notes, "no file in either release matches "+pattern)
		}
	}
}

func addReleaseSignals(r *report.Report, old, current *source.Artifact, hooks []manifest.Hook, mismatches []manifest.Mismatch, changed map[string]int) error {
	e := current.Ecosystem
	r.Findings = append(r.Findings, signal.Oddities(old.Tree.Oddity, current.Tree.Oddity)...)
	if e.Hooks != nil {
		r.Findings = append(r.Findings, signal.Hooks(e.Hooks(old.Tree, old.Manifest), hooks, current.Manifest.Path, changed)...)
	}
	if len(mismatches) > 0 {
		_, before, err := verifyInventory(old)
		if err != nil {
			return err
		}
		r.Findings = append(r.Findings, signal.Inventory(before, mismatches, changed)...)
	}
	if current.Release == nil {
		return nil
	}
	if e.Disagreements != nil && current.Manifest.Problem == "" {
		r.Findings = append(r.Findings, signal.Disagreements(e.Disagreements(current.Release.Manifest, current.Manifest), current.Manifest.Path)...)
	}
	if differs, isNew := current.Release.PublisherChange(old.Release); differs {
		r.Findings = append(r.Findings, signal.Publisher(old.Side, current.Side, isNew, current.Manifest.Path))
	}
	if old.File != nil && old.File.Provenance && !current.File.Provenance {
		r.Findings = append(r.Findings, rule.ProvenanceLost.At(current.Manifest.Path, 1, "provenance",
			fmt.Sprintf("%s has provenance, and %s has none", old.Side.Version, current.Side.Version)))
	}
	return nil
}

// OdditiesDiffer reports whether two archives differ in what they hold besides their files.
func OdditiesDiffer(old, current *source.Artifact) bool {
	return !slices.Equal(old.Tree.Oddity, current.Tree.Oddity)
}
