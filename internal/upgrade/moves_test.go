package upgrade

import (
	"fmt"
	"strings"
	"testing"

	"pkgdiff/internal/digest"
	"pkgdiff/internal/ecosystem"
	"pkgdiff/internal/lockfile"
)

// lockOf reads pins of one name, each as VERSION[*][,DIGEST[,SOURCE]], where * marks a direct one.
func lockOf(text string) *lockfile.Lock {
	lock := &lockfile.Lock{}
	for word := range strings.FieldsSeq(text) {
		parts := strings.Split(word+",,", ",")
		pin := lockfile.Pin{Name: "a", Source: parts[2]}
		if pin.Version, pin.Direct = strings.CutSuffix(parts[0], "*"); parts[1] != "" {
			pin.Digests = []digest.Digest{digest.Digest(parts[1])}
		}
		lock.Pins = append(lock.Pins, pin)
	}
	return lock
}

func TestMoves(t *testing.T) {
	for _, c := range [][3]string{
		{"1.0.0 2.0.0", "2.0.0 1.0.0 1.0.0", ""},
		{"1.0.0 2.0.0", "1.1.0 2.1.0", "2.0.0>2.1.0 1.0.0>1.1.0"},
		{"1.0.0*", "1.0.0 2.0.0*", "1.0.0>2.0.0"},
		{"1.0.0", "1.0.0 2.0.0", ">2.0.0"},
		{"1.0.0 2.0.0", "2.0.0", "1.0.0>"},
		{"2.0.0", "1.0.0", "2.0.0>1.0.0"},
		{"1.0.0,sha1-AAAA", "1.0.0,sha512-BBBB", ""},
		{"1.0.0,sha512-AAAA", "1.0.0,sha1-BBBB", "1.0.0>1.0.0!"},
		{"1.0.0,sha512-AAAA", "1.0.0", "1.0.0>1.0.0!"},
		{"1.0.0,sha512-AAAA", "1.0.0,sha512-AAAA 1.0.0,sha512-BBBB", "1.0.0>1.0.0!"},
		{"1.0.0,,https://a.example.com/1", "1.0.0,,https://b.example.com/1", "1.0.0>1.0.0!"},
		{"1.0.0,,https://a.example.com/1", "1.1.0,,https://b.example.com/2", "1.0.0>1.1.0!"},
	} {
		var got []string
		moves, err := Moves(ecosystem.Published("npm"), lockOf(c[0]), lockOf(c[1]))
		if err != nil {
			t.Fatal(err)
		}
		for _, move := range moves {
			text := ">"
			if move.Old != nil {
				text = move.Old.Version + text
			}
			if move.New != nil {
				text += move.New.Version
			}
			if move.Warning != "" {
				text += "!"
			}
			got = append(got, text)
		}
		if strings.Join(got, " ") != c[2] {
			t.Errorf("%s → %s: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestTooManyCopiesAreRefused(t *testing.T) {
	var versions []string
	for i := range lockfile.MaxCopies + 1 {
		versions = append(versions, fmt.Sprint("1.0.", i))
	}
	if _, err := Moves(ecosystem.Published("npm"), lockOf(""), lockOf(strings.Join(versions, " "))); err == nil || !strings.Contains(err.Error(), "limit of 200") {
		t.Errorf("got %v", err)
	}
}

func TestEmptyFilesHaveNoMoves(t *testing.T) {
	if moves, err := Moves(nil, lockOf(""), lockOf("")); len(moves) > 0 || err != nil {
		t.Errorf("got %v, %v", moves, err)
	}
}

func TestAGroupMovesToAVersionThatAnotherHad(t *testing.T) {
	var locks [2]*lockfile.Lock
	for i, version := range []string{"1.0", "2.0"} {
		text := fmt.Appendf(nil, `{"_meta": {"pipfile-spec": 6}, "default": {"a": {"version": "==%s"}}, "docs": {"a": {"version": "==2.0"}}}`, version)
		locks[i], _ = lockfile.Read("Pipfile.lock", func(string) ([]byte, error) { return text, nil })
	}
	moves, err := Moves(ecosystem.Published("pypi"), locks[0], locks[1])
	if err != nil || len(moves) != 1 || moves[0].New == nil || moves[0].Old.Version+" "+moves[0].New.Version != "1.0 2.0" {
		t.Errorf("got %+v, %v", moves, err)
	}
}
