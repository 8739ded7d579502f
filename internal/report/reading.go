package report

// Reading is the changed files of a report as a person reads them. The byte diff stays the truth:
// a view leaves out only what another view shows, or what provably means the same.
type Reading struct {
	// Views has one view for each file of the report. Source comes before the builds made from it.
	Views []*View
}

// Reason says why a file, an edit or a run of lines is folded. A file's noise is a reason too.
type Reason string

// The reasons.
const (
	// Repeated is an edit or a run of lines that is shown at another place.
	Repeated Reason = "repeated"
	// Moved is a run of lines that stands unchanged at another place of the same file.
	Moved Reason = "moved"
	// FollowsRename is an import that names a renamed file by its new name.
	FollowsRename Reason = "follows a rename"
	// BodyDeleted is the text of a deleted file.
	BodyDeleted Reason = "deleted"
	// Reformatted is a file with the same tokens, and Reminified one whose local names differ too.
	Reformatted Reason = "reformatted"
	Reminified  Reason = "reminified"
	// Reencoded is the same text in another encoding, and LineEndingsOnly with other line endings.
	Reencoded       Reason = "reencoded"
	LineEndingsOnly Reason = "line endings"
)

// View is what is shown of one file.
type View struct {
	File *File
	// Fold is set if the file has changed text and none of it is shown.
	Fold Reason
	Form
	// Rehashed is true if the file's name changed only in a bundler's hash.
	Rehashed bool
	// Added and Deleted count the changed lines that are shown.
	Added, Deleted int
	// Repeats counts the edits that are left out because the files in ShownIn show them.
	Repeats int
	ShownIn []*File
	// Copies are the files that have every edit which is shown. An edit does not list its one place in each.
	Copies []*File
	// Follows counts the edits that are left out because they only follow a rename.
	Follows int
	// Hunks gives what is shown, and is nil if nothing is. It is good while the artifacts are open.
	Hunks func() ([]Hunk, error)
}

// Form says what was done to a file's bytes to get the lines of its view.
type Form struct {
	// Unpacked is true for the content of a gzip file, and Decoded for UTF-16.
	Unpacked, Decoded bool
	// Reprinted is true if the lines are statements of minified code. Each then has a position,
	// and the numbers of a hunk count reprinted lines, which mean nothing to a reader.
	Reprinted bool
	// Renamed counts the local names that differ and were matched. Old lines are printed with the new names.
	Renamed int
	// Exposed is true if a changed line has a local name that eval or with can see. Those are not matched.
	Exposed bool
	// LineEndings is set, as in "CRLF → LF", if every line's ending changed and that is left out.
	LineEndings string
	// Problem says why the file was not unpacked or reprinted.
	Problem string
}

// Position is a place in a file's text. Both numbers count from 1, and the column is 0 for a whole line.
type Position struct{ Line, Column int }

// Place is a position in a changed file.
type Place struct {
	File *File
	Position
	// InOld is true if the position is in the old text.
	InOld bool
}

// Gap is the mark of a line that has no text, and stands for a folded run of lines.
const Gap = '~'

// Detail is what a view adds to a line of a hunk.
type Detail struct {
	// Old and New are where a reprinted line starts, on the sides that have it.
	Old, New Position
	// Also is set on the last line of edits that repeat.
	Also *Also
	// Run is set on a gap.
	Run *Run
}

// Also gives the other places of an edit, or of several that follow each other at each place.
type Also struct {
	// File is the one that shows them.
	File  *File
	Edits int
	// Places are those of the first edit, grouped by file.
	Places []Place
}

// Run is deleted or added lines that are folded, with the place where they are shown or moved.
type Run struct {
	Reason Reason
	// Mark is '-' or '+'.
	Mark  byte
	Lines int
	Place Place
	// Shifted is true if all the lines have more or less indentation there.
	Shifted bool
}
