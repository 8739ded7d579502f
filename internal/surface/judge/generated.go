package judge

import (
	"cmp"
	"maps"
	"slices"

	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/match"
)

// judgeSpellings reports each setting that gives a symbol another name in generated code.
func (j *judge) judgeSpellings(at site, old, current *surface.Symbol) {
	if maps.Equal(old.Spellings, current.Spellings) {
		return
	}
	settings := slices.AppendSeq(slices.Collect(maps.Keys(old.Spellings)), maps.Keys(current.Spellings))
	slices.Sort(settings)
	for _, setting := range slices.Compact(settings) {
		if was, is := old.Spellings[setting], current.Spellings[setting]; was != is {
			inner := at
			inner.path = match.Join(at.path, setting)
			j.report(inner, rule.Renamed, "renamed in the SDK, from "+cmp.Or(was, "the default")+" to "+cmp.Or(is, "the default"))
		}
	}
}

// judgePlain looks at whether an input takes the output of another resource.
func (j *judge) judgePlain(at site, was, is bool, f flow) {
	switch {
	case was == is || !f.given():
	case is:
		j.report(at.with(f.in), rule.InputNarrowed, "now takes only a plain value, and no output of another resource")
	default:
		j.report(at.with(f.in|rule.SomeSDKs), rule.TypeChanged, "no longer plain, so its type is now that of an input")
	}
}

// judgePlainItems judges two items of which one or both are plain, and reports whether they are that.
func (j *judge) judgePlainItems(at site, old, current *surface.Type, f flow) bool {
	isPlain := func(t *surface.Type) bool { return t.IsNamed(surface.External, surface.PlainItem) && len(t.Args) == 1 }
	was, is := isPlain(old), isPlain(current)
	if !j.Language.FixedRoles || !was && !is {
		return false
	}
	j.judgePlain(at, was, is, f)
	if was {
		old = old.Args[0]
	}
	if is {
		current = current.Args[0]
	}
	j.judgeType(at, old, current, f)
	return true
}
