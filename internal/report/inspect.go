package report

import "time"

// Versions lists a package's releases, newest first.
type Versions struct {
	Schema    int       `json:"schema"`
	Ecosystem string    `json:"ecosystem"`
	Name      string    `json:"name"`
	Registry  string    `json:"registry"`
	Versions  []Release `json:"versions"`
	// Hidden counts the pre-releases that were left out.
	Hidden int `json:"hidden_prereleases"`
}

// Release is what a registry says of one version.
type Release struct {
	Version    string    `json:"version"`
	Published  time.Time `json:"published,omitzero"`
	Size       int64     `json:"size,omitempty"`
	SizeChange int64     `json:"size_change,omitempty"`
	Prerelease bool      `json:"prerelease"`
	Tags       []string  `json:"tags"`
	Deprecated string    `json:"deprecated,omitempty"`
	Yanked     string    `json:"yanked,omitempty"`
	// PublisherChanged compares it with the release before, and NewPublisher says that they had released nothing by then.
	Publisher        string `json:"publisher,omitempty"`
	PublisherChanged bool   `json:"publisher_changed,omitempty"`
	NewPublisher     bool   `json:"new_publisher,omitempty"`
}

// Details describes one release.
type Details struct {
	Schema    int    `json:"schema"`
	Ecosystem string `json:"ecosystem"`
	Side
	Summary    string          `json:"summary"`
	License    string          `json:"license"`
	Publisher  string          `json:"publisher"`
	Published  time.Time       `json:"published,omitzero"`
	Tags       []string        `json:"tags"`
	Deprecated string          `json:"deprecated,omitempty"`
	Yanked     string          `json:"yanked,omitempty"`
	Unpacked   int64           `json:"unpacked_size"`
	Provenance string          `json:"provenance"`
	Manifest   []ManifestValue `json:"manifest"`
	Artifacts  []Download      `json:"artifacts"`
	Notes      []string        `json:"notes"`
	// PublisherSince is the date of the publisher's first release of the package.
	PublisherSince time.Time `json:"publisher_since,omitzero"`
	// InstallScripts is what runs without being imported, and Outline is the manifest in brief.
	InstallScripts []string `json:"install_scripts"`
	Outline        []Topic  `json:"-"`
}

// Topic is one line of a manifest in brief.
type Topic struct {
	Label string
	Items []string
	// MayBeNone says that a reader wants to be told if there are none.
	MayBeNone bool
}

// ManifestValue is one value of a manifest.
type ManifestValue struct {
	Field string `json:"field"`
	Key   string `json:"key"`
	Value string `json:"value"`
}

// Download is one of a release's artifacts.
type Download struct {
	Name   string `json:"name"`
	Digest string `json:"digest"`
	Size   int64  `json:"size,omitempty"`
}

// Listing is the files of one release.
type Listing struct {
	Schema    int          `json:"schema"`
	Ecosystem string       `json:"ecosystem"`
	Release   Side         `json:"release"`
	Files     []ListedFile `json:"files"`
	Notes     []string     `json:"notes"`
}

// ListedFile is one file of a listing.
type ListedFile struct {
	Path string `json:"path"`
	Size int64  `json:"size"`
	Mode string `json:"mode"`
}

// The results of a check.
const (
	CheckPassed  = "ok"
	CheckFailed  = "mismatch"
	CheckSkipped = "skipped"
	CheckNoted   = "note"
)

// Verification is the checks of one release.
type Verification struct {
	Schema    int     `json:"schema"`
	Ecosystem string  `json:"ecosystem"`
	Release   Side    `json:"release"`
	Checks    []Check `json:"checks"`
	// Findings are the release's faults of loading.
	Findings []Finding `json:"findings"`
	OK       bool      `json:"ok"`
}

// Check is one thing that was or was not verified.
type Check struct {
	Name   string `json:"name"`
	Result string `json:"result"`
	Detail string `json:"detail"`
}

// CacheEntry is one file in the cache. Kind is "artifact", "metadata" or "partial".
type CacheEntry struct {
	Kind     string    `json:"kind"`
	Name     string    `json:"name"`
	Registry string    `json:"registry"`
	Digest   string    `json:"digest"`
	Size     int64     `json:"size"`
	Used     time.Time `json:"used"`
}

// History is what each release in a range changed.
type History struct {
	Schema    int    `json:"schema"`
	Ecosystem string `json:"ecosystem"`
	Name      string `json:"name"`
	Releases  []Step `json:"releases"`
	// Compared counts the releases looked at, including those that a filter left out.
	Compared int `json:"compared"`
}

// Step is one release against the one before it.
type Step struct {
	Version   string    `json:"version"`
	Previous  string    `json:"previous"`
	Published time.Time `json:"published,omitzero"`
	Summary   Summary   `json:"summary"`
	Counts    Counts    `json:"counts"`
	// Findings holds those that a filter asked for, and those that say something could not be read.
	Findings []Finding `json:"findings"`
	Error    string    `json:"error,omitempty"`
}
