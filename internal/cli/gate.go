package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"pkgdiff/internal/compare"
	"pkgdiff/internal/ecosystem"
	"pkgdiff/internal/gate"
	"pkgdiff/internal/report"
	"pkgdiff/internal/terminal"
	"pkgdiff/internal/usage"
)

// gateFlags are those of every command that can be a gate.
type gateFlags struct {
	failOn, minAge, config string
	accept, usedBy         []string
	writeAccepts           bool
}

func (f *gateFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.failOn, "fail-on", "", "the gate's `mode`: "+strings.Join(gate.Modes(), ", "))
	flags.StringVar(&f.minAge, "min-age", "", "fail on a published release that is younger than this `age`, such as 7d")
	flags.StringArrayVar(&f.accept, "accept", nil, "wave findings through, as `RULE[:SYMBOL_GLOB]`")
	flags.BoolVar(&f.writeAccepts, "write-accepts", false, "add an acceptance for each failing finding to the policy file")
	flags.StringArrayVar(&f.usedBy, "used-by", nil, "show the lines that break in a `folder` of your code, and count only those; repeat it for more")
	flags.StringVar(&f.config, "config", "", "read the policy from this `file`, and not from the nearest "+gate.FileName)
}

// analyses turns on every analysis, and reads the user's code if --used-by names a folder.
func (a *app) analyses(ctx context.Context, f *gateFlags) (options compare.Options, err error) {
	if len(f.usedBy) > 0 {
		a.collectLessOften(200)
	}
	options = compare.Options{Files: true, Signals: true, Surface: true, Fetch: compare.FetchIfPublished, Contents: &compare.Contents{}}
	options.Diff.Context = defaultContext
	options.UsedBy, err = usage.Read(ctx, f.usedBy, ecosystem.Languages())
	return options, err
}

// policy is a gate's, with the file that --write-accepts adds to, if that is given.
type policy struct {
	gate.Policy
	adoptInto string
	// path is its file, if it has one.
	path       string
	agedByFlag bool
}

// policy merges the flags over the policy file, which is not looked for inside the compared paths.
func (a *app) policy(f gateFlags, defaultMode string, compared []string) (*policy, error) {
	path, skipped := f.config, []string(nil)
	if path == "" {
		path, skipped = gate.Find(a.WorkDir, compared)
	}
	for _, path := range skipped {
		a.status.Printf("not reading %s, which is inside a compared package; name it with --config if it is yours", path)
	}
	policy := policy{path: path}
	if f.writeAccepts {
		policy.adoptInto = a.relative(cmp.Or(path, filepath.Join(a.WorkDir, gate.FileName)))
	}
	if _, err := os.Lstat(path); path != "" && (err == nil || !f.writeAccepts) {
		if policy.Policy, err = gate.Load(a.relative(path)); err != nil {
			return nil, err
		}
	}
	for _, text := range f.accept {
		acceptance, err := gate.ParseAcceptance(text)
		if err != nil {
			return nil, err
		}
		policy.Acceptances = append(policy.Acceptances, acceptance)
	}
	policy.FailOn = cmp.Or(f.failOn, policy.FailOn, defaultMode)
	// A policy's age must not fail a run that was told only to report.
	if f.failOn == gate.Never {
		policy.MinAge = gate.Age{}
	}
	if f.minAge != "" {
		var err error
		if policy.MinAge, err = gate.ParseAge(f.minAge); err != nil {
			return nil, fmt.Errorf("--min-age: %w", err)
		}
	}
	policy.agedByFlag = f.minAge != ""
	if f.writeAccepts && policy.OnlyReports() {
		return nil, errors.New("--write-accepts accepts what fails, and nothing does under --fail-on never; name a mode, such as --fail-on breaking")
	}
	return &policy, oneOf("--fail-on", policy.FailOn, gate.Modes()...)
}

// noteUnapplied tells of what the user may expect to count for a local artifact, and that does not.
func (p *policy) noteUnapplied(r *report.Report) {
	if r.Locked != nil || r.New == nil || r.New.Registry != "" {
		return
	}
	if p.agedByFlag {
		r.Notes = append(r.Notes, "--min-age does not apply: "+r.New.Artifact+" is not from a registry")
	}
	own := filepath.Join(r.New.Path, gate.FileName)
	ownInfo, err := os.Stat(own)
	if usedInfo, _ := os.Stat(p.path); r.New.Path != "" && err == nil && !os.SameFile(ownInfo, usedInfo) {
		r.Notes = append(r.Notes, filepath.ToSlash(own)+" was not read, since one policy covers a run; name it with --config, or check from its folder")
	}
}

func (a *app) judge(ctx context.Context, policy *policy, r *report.Report) error {
	policy.noteUnapplied(r)
	policy.Judge(r, a.Now())
	adopted, err := a.adopt(ctx, policy, r)
	if adopted {
		policy.Judge(r, a.Now())
	}
	r.Notes = append(r.Notes, policy.Leftovers(a.Now())...)
	a.exitWith(*r.OK, r.Verdict)
	return err
}

func (a *app) judgeBatch(ctx context.Context, policy *policy, batch *report.Batch) error {
	for _, r := range batch.Packages {
		policy.noteUnapplied(r)
	}
	notes := slices.Clone(batch.Notes)
	policy.JudgeBatch(batch, a.Now())
	adopted, err := a.adopt(ctx, policy, batch.Packages...)
	if adopted {
		batch.Notes = notes
		policy.JudgeBatch(batch, a.Now())
	}
	a.exitWith(batch.OK, batch.Verdict)
	return err
}

// adopt does what --write-accepts asks, and reports whether the policy has changed.
func (a *app) adopt(ctx context.Context, policy *policy, reports ...*report.Report) (bool, error) {
	path := policy.adoptInto
	if path == "" {
		return false, nil
	}
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	content, count, err := policy.Adopt(path, content, reports, a.Now())
	if err != nil {
		return false, err
	}
	if slices.ContainsFunc(reports, gate.HasUnadoptable) {
		a.status.Printf("--write-accepts leaves out what could not be read, since that would hide later changes to it; the report shows how to accept it by hand")
	}
	if count == 0 {
		a.status.Printf("there is nothing to accept, so %s is left as it was", path)
		return false, nil
	}
	err = terminal.ToFile(ctx, path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
	if err == nil {
		a.status.Printf("%s now accepts %d more; give each its reason there", path, count)
	}
	return err == nil, err
}

func (a *app) exitWith(ok bool, verdict *report.Verdict) {
	switch {
	case verdict.Blind:
		a.exit = exitTrouble
		a.status.Printf("%s", verdict.Reason)
	case !ok:
		a.exit = exitFailed
	}
}

// relative shortens a path that was found from the working directory.
func (a *app) relative(path string) string {
	if short, err := filepath.Rel(a.WorkDir, path); err == nil && filepath.IsAbs(path) && len(short) < len(path) {
		return short
	}
	return path
}
