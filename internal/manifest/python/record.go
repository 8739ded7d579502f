package python

import (
	"encoding/base64"
	"encoding/hex"
	"path"
	"slices"
	"strconv"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/digest"
	"pkgdiff/internal/manifest"
	"pkgdiff/internal/parallel"
)

type recordRow struct{ path, hash, size string }

// parseRecord cuts each row at its last two commas, since some builders do not quote a comma in a path.
func parseRecord(text string) []recordRow {
	var rows []recordRow
	for line := range strings.Lines(text) {
		if line = strings.TrimSuffix(line, "\n"); strings.TrimSpace(line) == "" {
			continue
		}
		var last [2]string
		for i := range last {
			if at := strings.LastIndexByte(line, ','); at >= 0 {
				line, last[i] = line[:at], strings.Trim(line[at+1:], `" `)
			}
		}
		if len(line) >= 2 && line[0] == '"' && line[len(line)-1] == '"' {
			line = strings.ReplaceAll(line[1:len(line)-1], `""`, `"`)
		}
		rows = append(rows, recordRow{path: line, hash: last[1], size: last[0]})
	}
	return rows
}

// VerifyRecord checks a wheel's files against its RECORD. It returns RECORD's path, or "" for an sdist.
func VerifyRecord(tree *archive.Tree, m *manifest.Manifest) (string, []manifest.Mismatch, error) {
	if m.Folder == "" {
		return "", nil, nil
	}
	record := m.Folder + "/RECORD"
	if tree.Find(record) == nil {
		return record, []manifest.Mismatch{{Path: record, Detail: "is missing"}}, nil
	}
	r := &reader{tree: tree}
	rows := parseRecord(r.text(record))
	if r.err != nil {
		return record, nil, r.err
	}
	details := make([]string, len(rows))
	first := map[string]int{}
	for i := range slices.Backward(rows) {
		rows[i].path = listedPath(tree, m, rows[i].path)
		first[rows[i].path] = i
	}
	err := parallel.Each(len(rows), func(i int) (err error) {
		switch row := rows[i]; {
		case strings.EqualFold(row.path, record) || strings.HasSuffix(row.path, "/"):
		case first[row.path] == i:
			details[i], err = verifyRow(row, tree.Find(row.path))
		case row != rows[first[row.path]]:
			details[i] = "is listed again in RECORD, in another way"
		}
		return err
	})
	var mismatches []manifest.Mismatch
	listed := map[string]bool{record: true, record + ".jws": true, record + ".p7s": true}
	for i, row := range rows {
		if listed[row.path] = true; details[i] != "" {
			mismatches = append(mismatches, manifest.Mismatch{Path: row.path, Detail: details[i]})
		}
	}
	for _, file := range tree.Files {
		if !listed[file.Path] && !listed[strings.ReplaceAll(file.Path, `\`, "/")] {
			mismatches = append(mismatches, manifest.Mismatch{Path: file.Path, Detail: "is not listed in RECORD"})
		}
	}
	return record, mismatches, err
}

// listedPath allows for backslashes, and for a metadata folder in another letter case.
func listedPath(tree *archive.Tree, m *manifest.Manifest, name string) string {
	if tree.Find(name) == nil && !strings.HasSuffix(name, "/") {
		name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	}
	if folder, rest, _ := strings.Cut(name, "/"); strings.EqualFold(folder, m.Folder) {
		return m.Folder + "/" + rest
	}
	return name
}

func verifyRow(row recordRow, file *archive.File) (string, error) {
	algorithm, declared, _ := strings.Cut(row.hash, "=")
	hash := digest.NewHash(strings.ToLower(algorithm))
	switch {
	case file == nil:
		return "is listed in RECORD and is not in the wheel", nil
	case hash == nil:
		return "has no usable hash in RECORD", nil
	case row.size != "" && row.size != strconv.FormatInt(file.Size, 10):
		return "has another size than RECORD gives", nil
	}
	if err := file.CopyTo(hash); err != nil {
		return "", err
	}
	sum := hash.Sum(nil)
	switch strings.TrimRight(declared, "=") {
	case base64.RawURLEncoding.EncodeToString(sum), base64.RawStdEncoding.EncodeToString(sum), hex.EncodeToString(sum):
		return "", nil
	}
	return "has another hash than RECORD gives", nil
}
