// Package report holds the plain data that analyses write and renderers read.
package report

import (
	"iter"
	"strings"
	"time"
)

// Schema is the version of the JSON shape. Fields are only ever added to it.
const Schema = 1

// Report is everything known about one pair of releases.
type Report struct {
	Schema    int              `json:"schema"`
	Ecosystem string           `json:"ecosystem"`
	Old       *Side            `json:"old,omitempty"`
	New       *Side            `json:"new,omitempty"`
	Summary   Summary          `json:"summary"`
	Files     []File           `json:"files"`
	Manifest  []ManifestChange `json:"manifest"`
	Findings  []Finding        `json:"findings"`
	Notes     []string         `json:"notes"`
	Bump      *Bump            `json:"bump,omitempty"`
	OK        *bool            `json:"ok,omitempty"`
	Verdict   *Verdict         `json:"verdict,omitempty"`
	Locked    *Locked          `json:"lock,omitempty"`
	// ReleaseNotes is nil when the package has neither a changelog that gained something nor a comparison.
	ReleaseNotes *ReleaseNotes `json:"release_notes,omitempty"`
	// Symbols lists the paths of both surfaces, while the releases are open.
	Symbols iter.Seq[string] `json:"-"`
	// TypesFrom names the other package whose declarations stood for those of the old release.
	TypesFrom string `json:"-"`
	// UsedBy is the folder whose code was matched against the findings.
	UsedBy string `json:"used_by,omitempty"`
}

// New returns a report whose lists encode as [] and not as null.
func New(ecosystem string) *Report {
	return &Report{
		Schema: Schema, Ecosystem: ecosystem,
		Files: []File{}, Manifest: []ManifestChange{}, Findings: []Finding{}, Notes: []string{},
	}
}

// Subject is the side that names the package: the new one, unless it was removed.
func (r *Report) Subject() *Side {
	if r.New != nil {
		return r.New
	}
	return r.Old
}

// Side identifies one of the two releases.
type Side struct {
	Name     string `json:"name"`
	Version  string `json:"version"`
	Artifact string `json:"artifact"`
	Digest   string `json:"digest"`
	Registry string `json:"registry,omitempty"`
	Size     int64  `json:"size,omitempty"`
	Files    int    `json:"files,omitempty"`
	// OtherArtifacts counts the release's files that were not compared.
	OtherArtifacts int `json:"other_artifacts,omitempty"`
	// Published is when the artifact was uploaded, and Publisher by whom, as far as the registry says.
	Published time.Time `json:"published,omitzero"`
	Publisher string    `json:"publisher,omitempty"`
	// Path is where a local artifact was read from.
	Path string `json:"-"`
}

// Summary totals the changed files.
type Summary struct {
	Files   int `json:"files"`
	Added   int `json:"added"`
	Deleted int `json:"deleted"`
	// Filtered counts changed files that the path filters left out.
	Filtered int `json:"filtered,omitempty"`
	// FindingsLeftOut counts the findings that a filter of symbols left out.
	FindingsLeftOut int `json:"findings_left_out,omitempty"`
}

// ManifestChange is one differing value. An empty side means the key is absent there.
type ManifestChange struct {
	Field string `json:"field"`
	Key   string `json:"key"`
	Old   string `json:"old"`
	New   string `json:"new"`
}

// The sizes of a version step.
const (
	BumpMajor     = "major"
	BumpMinor     = "minor"
	BumpPatch     = "patch"
	BumpNone      = "none"
	BumpDowngrade = "downgrade"
	BumpUnknown   = "unknown"
)

// Bump sets the step that the findings need against the one that the versions take.
type Bump struct {
	Required string `json:"required"`
	Declared string `json:"declared"`
	// Announced is true when the new version may carry a break.
	Announced bool `json:"announced"`
	// Next is the lowest version that takes the required step.
	Next string `json:"next,omitempty"`
	// Breaking, Additive and Fixing are the lowest versions for each step. All are empty if no version can announce anything.
	Breaking, Additive, Fixing string `json:"-"`
	// Calendar is true if the versions are dates, whose steps mean nothing.
	Calendar bool `json:"-"`
}

// Require sets the step that some findings need.
func (b *Bump) Require(findings []Finding) {
	b.Required = RequiredBump(findings)
	b.Next = map[string]string{BumpMajor: b.Breaking, BumpMinor: b.Additive, BumpPatch: b.Fixing}[b.Required]
}

// Verdict is a gate's decision, with its reason.
type Verdict struct {
	FailOn string `json:"fail_on"`
	// MinAge is the age that a release must have, as it was given.
	MinAge string `json:"min_age,omitempty"`
	Reason string `json:"reason"`
	// Blind is true when the gate could not look at everything it must.
	Blind          bool   `json:"blind"`
	PassingVersion string `json:"passing_version,omitempty"`
	// NeedsFix is true when a failing finding is a defect.
	NeedsFix bool `json:"needs_fix,omitempty"`
	// Accept is the policy text that would wave the failing findings through.
	Accept string `json:"accept,omitempty"`
}

// Detach copies what the report shares with its artifacts, so that their memory can be freed.
func (r *Report) Detach() {
	r.Symbols = nil
	for _, side := range []**Side{&r.Old, &r.New} {
		if *side != nil {
			copied := **side
			*side = &copied
		}
	}
	// A finding's text may be a small part of a whole file's.
	for i := range r.Findings {
		f := &r.Findings[i]
		f.Symbol, f.Old, f.New = strings.Clone(f.Symbol), strings.Clone(f.Old), strings.Clone(f.New)
	}
}
