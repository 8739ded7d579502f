package archive_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/fixture"
	"pkgdiff/internal/parallel"
	"pkgdiff/internal/report"
)

func read(data []byte, maxSize int64) (*archive.Tree, error) {
	return archive.Read(context.Background(), "file", bytes.NewReader(data), int64(len(data)), archive.Options{MaxSize: maxSize, RootMarkers: []string{"package.json"}})
}

// rawTar takes headers whose Linkname is the content of a regular file. It writes no end marker.
func rawTar(headers ...tar.Header) []byte {
	var buffer bytes.Buffer
	w := tar.NewWriter(&buffer)
	for _, header := range headers {
		content := ""
		if header.Typeflag == 0 {
			content, header.Linkname, header.Size = header.Linkname, "", int64(len(header.Linkname))
		}
		_ = w.WriteHeader(&header)
		_, _ = io.WriteString(w, content)
	}
	_ = w.Flush()
	return buffer.Bytes()
}

func rawZip(namesAndContents ...string) []byte {
	var buffer bytes.Buffer
	w := zip.NewWriter(&buffer)
	for pair := range slices.Chunk(namesAndContents, 2) {
		entry, _ := w.CreateHeader(&zip.FileHeader{Name: pair[0]})
		_, _ = io.WriteString(entry, pair[1])
	}
	_ = w.Close()
	return buffer.Bytes()
}

// patchDirectory overwrites a 32-bit field of the last entry in a zip's central directory.
func patchDirectory(data []byte, field int, value uint32) []byte {
	binary.LittleEndian.PutUint32(data[bytes.LastIndex(data, []byte("PK\x01\x02"))+field:], value)
	return data
}

var (
	manifest = tar.Header{Name: "p/package.json", Linkname: "{}"}
	end      = make([]byte, 1024)
	longName = strings.Repeat("long/", 40) + "é ü.js"
)

var readable = []struct {
	name       string
	data       []byte
	files, odd string
}{
	{"uncompressed, with any root", slices.Concat(rawTar(manifest, tar.Header{Name: "other/a"}), end), "a= package.json={}", ""},
	{"a dot as the root", fixture.Gzip(rawTar(tar.Header{Name: "./package.json"})), "package.json=", ""},
	{"pax and GNU names", slices.Concat(rawTar(
		tar.Header{Typeflag: tar.TypeXGlobalHeader, PAXRecords: map[string]string{"comment": "x"}},
		tar.Header{Name: "p/a" + longName}, tar.Header{Name: "p/b" + longName, Format: tar.FormatGNU}), end), "a" + longName + "= b" + longName + "=", ""},
	{"a duplicate", slices.Concat(rawTar(tar.Header{Name: "p/a", Linkname: "1"}, tar.Header{Name: "p/./a", Linkname: "2"}), end), "a=2", "different content"},
	{"a link", slices.Concat(rawTar(manifest, tar.Header{Name: "p/a", Typeflag: tar.TypeSymlink, Linkname: "../b"}), end), "package.json={}", "symbolic link to ../b"},
	{"a device", slices.Concat(rawTar(manifest, tar.Header{Name: "p/a", Typeflag: tar.TypeChar}), end), "package.json={}", "device"},
	{"a climbing path", slices.Concat(rawTar(manifest, tar.Header{Name: "p/../a"}), end), "package.json={}", "climbs out"},
	{"an absolute path", slices.Concat(rawTar(manifest, tar.Header{Name: "/a/b"}), end), "a/b= package.json={}", "absolute"},
	{"letter case", slices.Concat(rawTar(tar.Header{Name: "p/A"}, tar.Header{Name: "p/a"}), end), "A= a=", "letter case"},
	{"after the end", slices.Concat(rawTar(manifest), end, rawTar(tar.Header{Name: "p/a"}), end), "package.json={}", "after the tar's end marker"},
	{"after one empty block", slices.Concat(rawTar(manifest), end[:512], rawTar(tar.Header{Name: "p/a"}), end), "a= package.json={}", "empty block"},
	{"a duplicate in a zip", rawZip("a", "1", "a", "2"), "a=2", "different content"},
	{"a zip with two names for an entry", bytes.Replace(rawZip("good", "1"), []byte("good"), []byte("evil"), 1), "good=1", "named evil"},
}

func TestNothingIsInvisible(t *testing.T) {
	for _, c := range readable {
		t.Run(c.name, func(t *testing.T) {
			tree, err := read(c.data, 0)
			if err != nil {
				t.Fatal(err)
			}
			var files []string
			for _, file := range tree.Files {
				content, _ := file.Bytes()
				files = append(files, file.Path+"="+string(content))
			}
			if odd := fmt.Sprint(tree.Oddity); strings.Join(files, " ") != c.files || !strings.Contains(odd, c.odd) || (c.odd == "") != (tree.Oddity == nil) {
				t.Errorf("got %q with %s", files, odd)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	whole := fixture.Files{"a": strings.Repeat("text", 999)}.Tarball("p", "1.0.0")
	var huge bytes.Buffer
	_ = tar.NewWriter(&huge).WriteHeader(&tar.Header{Name: "p/a", Size: 17 << 30})
	for name, c := range map[string]struct {
		data    []byte
		maxSize int64
		want    string
	}{
		"a cut tarball":        {whole[:len(whole)-6], 0, "cut short"},
		"a cut plain tar":      {rawTar(manifest), 0, "cut short"},
		"a cut zip":            {rawZip("a", "1")[:50], 0, "cut short"},
		"a huge declared size": {huge.Bytes(), 0, "limit of 16 GiB"},
		"a compressed bomb":    {fixture.Files{"a": strings.Repeat("0", 4<<20)}.Tarball("p", "1.0.0"), 1 << 20, "--max-size"},
		"endless padding":      {fixture.Gzip(slices.Concat(rawTar(manifest), make([]byte, 4<<20))), 1 << 20, "--max-size"},
		"a long path":          {rawZip(strings.Repeat("a", 5000), ""), 0, "limit of 4096"},
		"overlapping entries":  {patchDirectory(rawZip("a", "1", "b", "1"), 42, 0), 0, "overlaps"},
		"a lying size":         {patchDirectory(rawZip("a", "12345"), 24, 2), 0, "cannot read a"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		tree, err := read(c.data, c.maxSize)
		if err == nil {
			_, err = tree.Files[0].Bytes()
		}
		if runtime.ReadMemStats(&after); err == nil || !strings.Contains(err.Error(), c.want) || after.TotalAlloc-before.TotalAlloc > 2<<20 {
			t.Errorf("%s: got %v after allocating %d bytes", name, err, after.TotalAlloc-before.TotalAlloc)
		}
	}
}

func TestAForgedChecksumHidesNothing(t *testing.T) {
	original, forged := rawZip("a", "good"), bytes.Replace(rawZip("a", "good"), []byte("good"), []byte("evil"), 1)
	a, _ := read(original, 0)
	b, _ := read(forged, 0)
	if same, err := archive.Equal(a.Files[0], b.Files[0]); same || !errors.As(err, new(*archive.DamagedError)) {
		t.Errorf("got %v, %v", same, err)
	}
}

func TestALargeTarLeavesNoFile(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	files := fixture.Files{"a": strings.Repeat("a", 30<<20), "b": "small", "c": strings.Repeat("c", 30<<20)}
	tree, err := read(files.Tar("p"), 0)
	if err != nil {
		t.Fatal(err)
	}
	defer tree.Close()
	for _, file := range tree.Files {
		if content, err := file.Bytes(); err != nil || string(content) != files[file.Path] {
			t.Errorf("%s has other content: %v", file.Path, err)
		}
	}
	if left, _ := os.ReadDir(os.TempDir()); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestALinkInAFolderIsNotFollowed(t *testing.T) {
	folder := t.TempDir()
	secret := fixture.Save(t.TempDir(), "secret", []byte("hidden"))
	if err := os.Symlink(secret, filepath.Join(folder, "link")); err != nil {
		t.Skip(err)
	}
	tree, err := archive.OpenDirectory(t.Context(), folder, archive.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if content, _ := tree.Files[0].Bytes(); string(content) != secret || tree.Files[0].Mode != report.ModeLink {
		t.Errorf("got %q", content)
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range readable {
		f.Add(c.data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		tree, err := read(data, 1<<20)
		if err != nil {
			return
		}
		defer tree.Close()
		for _, file := range tree.Files {
			content, err := file.Bytes()
			if tree.Find(file.Path) != file || slices.Contains(strings.Split("x"+file.Path, "/"), "..") || err == nil && int64(len(content)) != file.Size {
				t.Errorf("%q is not sound", file.Path)
			}
		}
	})
}

// twoReleases have files on both sides of each limit of the spool. Every third differs, but not in its size.
func twoReleases() (sides [2]fixture.Files) {
	sides = [2]fixture.Files{{}, {}}
	for i := range 300 {
		name, content := fmt.Sprint("f", i), strings.Repeat(fmt.Sprintf("%07d\n", i), []int{0, 1, 700, 16 << 10, 20 << 10}[i%5])
		sides[0][name], sides[1][name] = content, content
		if i%3 == 0 && content != "" {
			sides[1][name] = content[:len(content)-1] + "!"
		}
	}
	return sides
}

func TestTarsThatShareFilesKeepTheirOwnBytes(t *testing.T) {
	sides := twoReleases()
	tars := [2][]byte{sides[0].Tar("p-1"), sides[1].Tar("p-2")}
	for workers := 1; workers <= 2; workers++ {
		var trees [2]*archive.Tree
		options := archive.Options{Shared: &archive.Shared{}}
		err := parallel.Limit(workers, 2, func(i int) (err error) {
			trees[i], err = archive.Read(t.Context(), "file", bytes.NewReader(tars[i]), int64(len(tars[i])), options)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range trees[0].Files {
			if same, err := archive.Equal(file, trees[1].Find(file.Path)); err != nil || same != (sides[0][file.Path] == sides[1][file.Path]) {
				t.Errorf("%s: equal is %v, %v", file.Path, same, err)
			}
		}
		// The second tree is read after the first is closed.
		for i, tree := range trees {
			for name, want := range sides[i] {
				if content, err := tree.Find(name).Bytes(); err != nil || string(content) != want {
					t.Errorf("%s has other content in tar %d: %v", name, i, err)
				}
			}
			if err := tree.Close(); err != nil {
				t.Error(err)
			}
		}
	}
}
