package gate

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
)

// Age is how old a release must be, with its spelling. The zero value asks for nothing.
type Age struct {
	Text  string
	Least time.Duration
}

// ParseAge wants a unit, since installers count such a setting in days, minutes or seconds.
func ParseAge(text string) (Age, error) {
	const day = 24 * time.Hour
	if text == "0" {
		return Age{}, nil
	}
	end := max(len(text)-1, 0)
	unit := map[string]time.Duration{"m": time.Minute, "h": time.Hour, "d": day, "w": 7 * day}[text[end:]]
	count, err := strconv.ParseUint(text[:end], 10, 32)
	if err != nil || unit == 0 || time.Duration(count) > 100*365*day/unit {
		return Age{}, fmt.Errorf("%q is not an age; write minutes, hours, days or weeks, as in 90m, 36h, 7d or 2w", text)
	}
	if count == 0 {
		return Age{}, nil
	}
	return Age{text, time.Duration(count) * unit}, nil
}

// markAge adds the finding on a published release that is too new, or has no date.
func (p *Policy) markAge(r *report.Report, now time.Time) {
	isMarked := slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return f.Rule == rule.TooNew.ID || f.Rule == rule.NoDate.ID })
	if p.MinAge.Least == 0 || r.New == nil || r.New.Registry == "" || isMarked {
		return
	}
	const layout = "2006-01-02 15:04 UTC"
	release, published := r.New.Name+"@"+r.New.Version, r.New.Published.UTC()
	switch oldEnough := published.Add(p.MinAge.Least); {
	case published.IsZero():
		r.Findings = append(r.Findings, rule.NoDate.Finding(release, "the registry gives no date, so its age is unknown"))
	case now.Before(oldEnough):
		message := fmt.Sprintf("published on %s, so it is not %s old until %s", published.Format(layout), p.MinAge.Text, oldEnough.Format(layout))
		r.Findings = append(r.Findings, rule.TooNew.Finding(release, message))
	}
}
