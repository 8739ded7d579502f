package inspect

import (
	"fmt"
	"io"
	"path"
	"slices"

	"pkgdiff/internal/load"
	"pkgdiff/internal/manifest"
	"pkgdiff/internal/parallel"
	"pkgdiff/internal/registry"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/source"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/version"
)

type verifier struct{ *report.Verification }

func (v verifier) add(name, result, detail string) {
	v.Checks = append(v.Checks, report.Check{Name: name, Result: result, Detail: detail})
	v.OK = v.OK && result != report.CheckFailed
}

// addAll records each mismatch, or else that all is well.
func (v verifier) addAll(name string, mismatches []string, otherwise string) {
	for _, mismatch := range mismatches {
		v.add(name, report.CheckFailed, mismatch)
	}
	if len(mismatches) == 0 {
		v.add(name, report.CheckPassed, otherwise)
	}
}

// Mismatch is the verification of a download that failed its digest, and so was not opened.
func Mismatch(ref source.Ref, mismatch *registry.MismatchError) *report.Verification {
	v := verifier{&report.Verification{
		Schema: report.Schema, Ecosystem: ref.Ecosystem.Name, Findings: []report.Finding{},
		Release: report.Side{Name: ref.Name, Version: ref.Spec, Artifact: mismatch.Name, Digest: string(mismatch.Got)},
	}}
	v.add("digest", report.CheckFailed, fmt.Sprintf("the registry lists %s and sent %s", mismatch.Want, mismatch.Got))
	return v.Verification
}

// Verify checks a release against all that describes it. Faults of loading are listed, and fail it only if it is strict.
func Verify(artifact *source.Artifact, strict bool) (*report.Verification, error) {
	v := verifier{&report.Verification{Schema: report.Schema, Ecosystem: artifact.Ecosystem.Name, Release: artifact.Side, OK: true}}
	v.Findings = []report.Finding{}
	switch {
	case artifact.File == nil:
		v.add("digest", report.CheckSkipped, "a local artifact has no registry digest")
	case artifact.File.Digest == "":
		v.add("digest", report.CheckSkipped, "the registry gives none")
	default:
		v.add("digest", report.CheckPassed, "matches the registry's "+artifact.Side.Digest)
	}
	files := artifact.Tree.Files
	if err := parallel.Each(len(files), func(i int) error { return files[i].CopyTo(io.Discard) }); err != nil {
		return nil, err
	}
	var oddities []string
	for _, odd := range artifact.Tree.Oddity {
		oddities = append(oddities, describeOddity(odd))
	}
	v.addAll("archive", oddities, "every entry is a plain file that is installed")
	if err := v.inventory(artifact); err != nil {
		return nil, err
	}
	v.manifest(artifact)
	if err := v.loading(artifact, strict); err != nil {
		return nil, err
	}
	v.add("provenance", report.CheckNoted, provenance(artifact))
	return v.Verification, nil
}

func (v verifier) loading(artifact *source.Artifact, strict bool) error {
	if artifact.Ecosystem.Load == nil || artifact.Manifest.Problem != "" {
		return nil
	}
	release := &load.Release{Tree: artifact.Tree, Manifest: artifact.Manifest}
	release.Surface = func() (*surface.Surface, error) { return artifact.Surface(artifact.Side.Name) }
	outcome, err := load.All(artifact.Ecosystem.Load(), release, 0)
	if err != nil {
		return fmt.Errorf("cannot tell whether %s loads: %w", artifact.Side.Artifact, err)
	}
	v.Findings = append(v.Findings, outcome.Findings...)
	report.SortFindings(v.Findings)
	counts := report.Count(v.Findings)
	tally := fmt.Sprintf("%d breaking and %d risky, listed below", counts.Breaking, counts.Risky)
	isUnchecked := func(f report.Finding) bool { return f.Rule == rule.LoadUnchecked.ID }
	switch fails := counts.Breaking > 0 || slices.ContainsFunc(v.Findings, isUnchecked); {
	case len(v.Findings) == 0:
		v.add("load", report.CheckPassed, "every entry point finds what it imports")
	case fails && strict:
		v.add("load", report.CheckFailed, tally)
	case fails:
		v.add("load", report.CheckNoted, tally+"; --strict fails on this")
	default:
		v.add("load", report.CheckNoted, tally)
	}
	return nil
}

func (v verifier) inventory(artifact *source.Artifact) error {
	if artifact.Ecosystem.VerifyInventory == nil {
		return nil
	}
	inventory, mismatches, err := artifact.Ecosystem.VerifyInventory(artifact.Tree, artifact.Manifest)
	var details []string
	for _, mismatch := range mismatches {
		details = append(details, mismatch.Path+" "+mismatch.Detail)
	}
	if inventory != "" {
		v.addAll(path.Base(inventory), details, "lists every file with its true hash")
	}
	return err
}

func (v verifier) manifest(artifact *source.Artifact) {
	e, m, release := artifact.Ecosystem, artifact.Manifest, artifact.Release
	var details []string
	switch {
	case m.Problem != "":
		v.add("manifest", report.CheckFailed, m.Path+" cannot be read: "+m.Problem)
	case release == nil:
		v.add("manifest", report.CheckSkipped, "a local artifact has no registry manifest")
	case e.Disagreements != nil:
		for _, d := range e.Disagreements(release.Manifest, m) {
			subject, message := manifest.Disagreement(d)
			details = append(details, subject+": "+message)
		}
		v.addAll("manifest", details, "the name, version, dependencies and any install scripts that the registry lists are the archive's")
	default:
		if e.NormalName(m.Name) != e.NormalName(release.Name) || version.Compare(e.Scheme, m.Version, release.Version) != 0 {
			details = []string{fmt.Sprintf("the registry says %s %s, and the archive says %s %s", release.Name, release.Version, m.Name, m.Version)}
		}
		v.addAll("manifest", details, "the registry's name and version are the archive's")
	}
}
