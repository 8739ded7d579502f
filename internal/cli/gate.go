package cli

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"pkgdiff/internal/compare"
	"pkgdiff/internal/ecosystem"
	"pkgdiff/internal/gate"
	"pkgdiff/internal/report"
	"pkgdiff/internal/usage"
)

// gateFlags are those of every command that can be a gate.
type gateFlags struct {
	failOn, config string
	accept, usedBy []string
}

func (f *gateFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.failOn, "fail-on", "", "the gate's `mode`: "+strings.Join(gate.Modes(), ", "))
	flags.StringArrayVar(&f.accept, "accept", nil, "wave findings through, as `RULE[:SYMBOL_GLOB]`")
	flags.StringArrayVar(&f.usedBy, "used-by", nil, "show the lines that break in a `folder` of your code, and count only those; repeat it for more")
	flags.StringVar(&f.config, "config", "", "read the policy from this `file`, and not from the nearest "+gate.FileName)
}

// analyses turns on every analysis, and reads the user's code if --used-by names a folder.
func (f *gateFlags) analyses(ctx context.Context) (options compare.Options, err error) {
	options = compare.Options{Files: true, Signals: true, Surface: true, Fetch: compare.FetchIfPublished, Contents: &compare.Contents{}}
	options.Diff.Context = defaultContext
	options.UsedBy, err = usage.Read(ctx, f.usedBy, ecosystem.Languages())
	return options, err
}

// policy merges the flags over the policy file, which is not looked for inside the compared paths.
func (a *app) policy(f gateFlags, defaultMode string, compared []string) (*gate.Policy, error) {
	path, skipped := f.config, []string(nil)
	if path == "" {
		path, skipped = gate.Find(a.WorkDir, compared)
	}
	for _, path := range skipped {
		a.status.Printf("not reading %s, which is inside a compared package; name it with --config if it is yours", path)
	}
	var policy gate.Policy
	if path != "" {
		var err error
		if policy, err = gate.Load(a.relative(path)); err != nil {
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
	return &policy, oneOf("--fail-on", policy.FailOn, gate.Modes()...)
}

func (a *app) judge(policy *gate.Policy, r *report.Report) {
	policy.Judge(r, a.Now())
	r.Notes = append(r.Notes, policy.Leftovers(a.Now())...)
	a.exitWith(*r.OK, r.Verdict)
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
