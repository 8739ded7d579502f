package report

// Status says what happened to a file.
type Status string

// The statuses.
const (
	Added    Status = "added"
	Deleted  Status = "deleted"
	Modified Status = "modified"
	Renamed  Status = "renamed"
)

// The modes of a file, as git writes them.
const (
	ModeRegular    = "100644"
	ModeExecutable = "100755"
	ModeLink       = "120000"
)

// File is one changed file, without its text.
type File struct {
	Path       string `json:"path"`
	OldPath    string `json:"old_path"`
	Status     Status `json:"status"`
	Added      int    `json:"added"`
	Deleted    int    `json:"deleted"`
	Binary     bool   `json:"binary"`
	Noise      string `json:"noise"`
	OldSize    int64  `json:"old_size"`
	NewSize    int64  `json:"new_size"`
	OldMode    string `json:"old_mode,omitempty"`
	NewMode    string `json:"new_mode,omitempty"`
	Similarity int    `json:"similarity,omitempty"`
	// TooLarge marks a file that was compared as bytes because of its size.
	TooLarge bool `json:"too_large,omitempty"`
	// LineEndings is set, as in "LF → CRLF", when nothing else changed.
	LineEndings string `json:"line_endings,omitempty"`

	// SameContent is true when only the name or the mode changed.
	SameContent bool `json:"-"`
}

// Hunk is a run of changed lines with its context. Lines count from 1.
type Hunk struct {
	OldStart, OldCount int
	NewStart, NewCount int
	// Heading is the nearest earlier line that looks like a declaration.
	Heading []byte
	// Scope names the declarations around the first change, as in "class Client › def send". It may be empty.
	Scope []byte
	Lines []Line
}

// Line is one line of a hunk, with its line ending if it has one.
type Line struct {
	// Mark is ' ', '-' or '+', and in a view also Gap.
	Mark byte
	Text []byte
	// Detail is nil, except on some lines of a view.
	Detail *Detail
}
