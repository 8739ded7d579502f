package readable

import (
	"bytes"
	"strings"

	"pkgdiff/internal/diff"
	"pkgdiff/internal/report"
)

// changesEveryEnding reports whether one side's lines all end in CRLF, and none of the other's do.
func changesEveryEnding(file *report.File, hunks []report.Hunk) bool {
	if len(hunks) != 1 || file.Added == 0 || file.Deleted == 0 {
		return false
	}
	// Each side counts its lines that end in LF and in CRLF.
	var counts [2][2]int
	for _, line := range hunks[0].Lines {
		side := strings.IndexByte("-+", line.Mark)
		switch {
		case !bytes.HasSuffix(line.Text, []byte("\n")):
		case side < 0:
			return false
		case bytes.HasSuffix(line.Text, []byte("\r\n")):
			counts[side][1]++
		default:
			counts[side][0]++
		}
	}
	return counts[0][0]+counts[1][1] == 0 && counts[0][1] > 0 || counts[0][1]+counts[1][0] == 0 && counts[1][1] > 0
}

// withoutEndings compares a file as if its line endings had stayed, so that its other changes can be found.
func (r *reader) withoutEndings(file *diff.File, found derived) (derived, error) {
	sides, err := file.Change.Sides()
	if err != nil {
		return found, err
	}
	from, to := diff.LineEndings(sides[0]), diff.LineEndings(sides[1])
	if from == to || from == diff.MixedEndings || to == diff.MixedEndings {
		return found, nil
	}
	for i, data := range sides {
		sides[i] = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	}
	return derived{form: report.Form{LineEndings: from + " → " + to}, hunks: diff.Between(sides, r.options)}, nil
}
