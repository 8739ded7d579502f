package report

// Batch is several reports under one verdict: a lockfile's packages, or a monorepo's artifacts.
type Batch struct {
	Schema   int       `json:"schema"`
	Packages []*Report `json:"packages"`
	Notes    []string  `json:"notes"`
	OK       bool      `json:"ok"`
	Verdict  *Verdict  `json:"verdict,omitempty"`
	// LeftOut names the moved packages that a filter kept from being reviewed.
	LeftOut []string `json:"left_out,omitempty"`
	Unread  []Unread `json:"unread,omitempty"`
}

// Unread is a changed lockfile whose pins are not known.
type Unread struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
	// Ecosystem is set if it can pin npm or Python packages. It then stops a gate, unless it is accepted.
	Ecosystem string `json:"ecosystem,omitempty"`
	Accepted  bool   `json:"accepted,omitempty"`
}

// The ways in which a lockfile change moves a package.
const (
	MoveUpgraded   = "upgraded"
	MoveDowngraded = "downgraded"
	MoveAdded      = "added"
	MoveRemoved    = "removed"
	MoveChanged    = "changed"
)

// Locked places a report in the lockfile that moved its package.
type Locked struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Move   string `json:"move"`
	Direct bool   `json:"direct"`
	// Workspaces are the folders of those that get the package, where the review has several.
	Workspaces []string `json:"workspaces,omitempty"`
	// Command opens the package's full diff.
	Command string `json:"command,omitempty"`
	// NotCompared says why the package was listed only, as a git or workspace entry is.
	NotCompared string `json:"not_compared,omitempty"`
	NoSurface   bool   `json:"no_surface,omitempty"`
	Error       string `json:"error,omitempty"`
}
