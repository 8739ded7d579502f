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
	// Command opens the package's full diff.
	Command string `json:"command,omitempty"`
	// NotCompared says why the package was listed only, as a git or workspace entry is.
	NotCompared string `json:"not_compared,omitempty"`
	NoSurface   bool   `json:"no_surface,omitempty"`
	Error       string `json:"error,omitempty"`
}
