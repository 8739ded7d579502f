package signal

import (
	"bytes"
	"path"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/diff"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
)

var nativeFormats = []struct{ magic, name string }{
	{"\x7fELF", "ELF"}, {"\x00asm", "WebAssembly"}, {"MZ", "Windows"},
	{"\xcf\xfa\xed\xfe", "Mach-O"}, {"\xce\xfa\xed\xfe", "Mach-O"}, {"\xca\xfe\xba\xbe", "Mach-O or Java"},
}

// nativeHead is how far into compiled code a NUL is sure to be.
const nativeHead = 64

// MayBeNative spares reading a file again when neither of its sides can be compiled code.
func MayBeNative(text *diff.Text) bool {
	hasNUL := func(data []byte) bool { return bytes.IndexByte(data[:min(len(data), nativeHead)], 0) >= 0 }
	return hasNUL(text.Old.Data) || hasNUL(text.New.Data)
}

func nativeFormat(file *archive.File) string {
	if file == nil {
		return ""
	}
	// A file that cannot be read fails the diff itself.
	head, _ := file.Head(nativeHead)
	for _, format := range nativeFormats {
		if bytes.HasPrefix(head, []byte(format.magic)) && bytes.IndexByte(head, 0) >= 0 {
			return format.name
		}
	}
	return ""
}

// NativeBinaries reports new compiled code, known by its content. A rebuild of a library that the old release had is not new.
func NativeBinaries(changes []diff.Change) []report.Finding {
	forerunners := map[string]bool{}
	for _, change := range changes {
		if change.New == nil && nativeFormat(change.Old) != "" {
			forerunners[libraryName(change.Old.Path)] = true
		}
	}
	var findings []report.Finding
	for _, change := range changes {
		format := nativeFormat(change.New)
		if format != "" && nativeFormat(change.Old) == "" && !forerunners[libraryName(change.New.Path)] {
			findings = append(findings, rule.NativeBinary.At(change.New.Path, 0, change.New.Path, "new compiled code ("+format+")"))
		}
	}
	return findings
}

// libraryName drops the hash, version and ABI that change in a rebuilt library's name.
func libraryName(file string) string {
	folder, name := path.Split(file)
	name = name[:strings.IndexAny(name+".", ".-")]
	if hash, rest, found := strings.Cut(name, "__"); found && len(hash) >= 16 {
		name = rest
	}
	return folder + name
}
