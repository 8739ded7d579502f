package render

import (
	"bufio"
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"pkgdiff/internal/report"
)

// writePatch writes git's format, with nothing folded or escaped.
func writePatch(out *bufio.Writer, r *report.Report, contents Contents) error {
	// git apply works in order, and a path must be free before something else takes it.
	var files []*report.File
	for _, deleted := range []bool{true, false} {
		for i := range r.Files {
			if (r.Files[i].Status == report.Deleted) == deleted {
				files = append(files, &r.Files[i])
			}
		}
	}
	return inOrder(out, files, func(out *bufio.Writer, file *report.File) error { return patchFile(out, file, contents) })
}

func patchFile(out *bufio.Writer, file *report.File, contents Contents) error {
	oldName, newName := quotePath("a/"+cmp.Or(file.OldPath, file.Path), true), quotePath("b/"+file.Path, true)
	fmt.Fprintf(out, "diff --git %s %s\n", oldName, newName)
	switch {
	case file.Status == report.Added:
		oldName = "/dev/null"
		fmt.Fprintf(out, "new file mode %s\n", file.NewMode)
	case file.Status == report.Deleted:
		newName = "/dev/null"
		fmt.Fprintf(out, "deleted file mode %s\n", file.OldMode)
	case file.OldMode != file.NewMode:
		fmt.Fprintf(out, "old mode %s\nnew mode %s\n", file.OldMode, file.NewMode)
	}
	if file.Status == report.Renamed {
		fmt.Fprintf(out, "similarity index %d%%\nrename from %s\nrename to %s\n", file.Similarity, quotePath(file.OldPath, true), quotePath(file.Path, true))
	}
	if file.Binary && !file.SameContent {
		return patchBinary(out, file, contents)
	}
	return contents.LendHunks(file, func(hunks []report.Hunk) error {
		if len(hunks) > 0 {
			fmt.Fprintf(out, "--- %s\n+++ %s\n", endName(oldName), endName(newName))
		}
		patchHunks(out, hunks)
		return nil
	})
}

func patchHunks(out *bufio.Writer, hunks []report.Hunk) {
	for _, hunk := range hunks {
		out.WriteString(hunkRange(hunk))
		if len(hunk.Heading) > 0 {
			fmt.Fprintf(out, " %s", hunk.Heading)
		}
		out.WriteByte('\n')
		for _, line := range hunk.Lines {
			out.WriteByte(line.Mark)
			out.Write(line.Text)
			if line.Text[len(line.Text)-1] != '\n' {
				out.WriteString("\n" + noFinalNewline + "\n")
			}
		}
	}
}

const noFinalNewline = `\ No newline at end of file`

// endName marks where a name with spaces ends.
func endName(name string) string {
	if strings.Contains(name, " ") {
		return name + "\t"
	}
	return name
}

func hunkRange(hunk report.Hunk) string {
	span := func(start, count int) string {
		switch count {
		case 0:
			return strconv.Itoa(start-1) + ",0"
		case 1:
			return strconv.Itoa(start)
		}
		return strconv.Itoa(start) + "," + strconv.Itoa(count)
	}
	return "@@ -" + span(hunk.OldStart, hunk.OldCount) + " +" + span(hunk.NewStart, hunk.NewCount) + " @@"
}
