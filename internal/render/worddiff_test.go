package render

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pkgdiff/internal/report"
)

// changedText lists the changes as "old→new". It fails unless they turn one text into the other.
func changedText(t *testing.T, before, after []byte) (changes []string) {
	t.Helper()
	var rebuilt []byte
	at := 0
	for _, pair := range changedWords(before, after) {
		old, current := pair[0].of(before), pair[1].of(after)
		whole := utf8.Valid(old) && utf8.Valid(current)
		if utf8.Valid(before) && utf8.Valid(after) && !whole {
			t.Errorf("%q → %q splits a character", old, current)
		}
		rebuilt = append(append(rebuilt, before[at:pair[0].from]...), current...)
		at = pair[0].to
		changes = append(changes, fmt.Sprintf("%s→%s", old, current))
	}
	if !bytes.Equal(append(rebuilt, before[at:]...), after) {
		t.Errorf("the changes do not turn %.200q into %.200q", before, after)
	}
	return changes
}

func TestOnlyTheChangedWordsAreMarked(t *testing.T) {
	got := changedText(t, []byte("let total = add(first, café);"), []byte("const total = add(first, cafè, 1);"))
	if want := []string{"let→const", "café→cafè, 1"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestARewrittenBlockHasNoMarkedWords(t *testing.T) {
	line := func(text string) []report.Line { return []report.Line{{Text: []byte(text + "\n")}} }
	long := line("return { href: link.href, host: link.host, port: link.port === 80 ? null : link.port, hash: strip(link.hash) };")
	if marks := highlights(long, line("return a.host === b.port ? x : y(z.hash);")); marks[0] != nil {
		t.Errorf("scraps are marked: %v", marks)
	}
	if marks := highlights(long, line("return { href: link.href };")); marks[0] == nil {
		t.Error("a shortened line has no marks")
	}
}

func TestChangesFarApartInAMinifiedFileStaySmall(t *testing.T) {
	var before strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&before, "call(a%d,b);", i)
	}
	after := strings.NewReplacer("(a7,", "(first,", "(a9000,", "(second,", "(a19990,", "(third,").Replace(before.String())
	got := changedText(t, []byte(before.String()), []byte(after))
	if want := []string{"a7→first", "a9000→second", "a19990→third"}; !slices.Equal(got, want) {
		t.Errorf("got %.300q", got)
	}
}

func TestNoChangeIsLostOnEitherSideOfTheCaps(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "bc", "é", "語", " ", "  ", "(", ")", ";", "\n", "0"}
	text := func(length int) (text []byte) {
		for range length {
			text = append(text, pieces[random.IntN(len(pieces))]...)
		}
		return text
	}
	for round := range 90 {
		length := 1 << (round % 15)
		middle := text(random.IntN(length))
		changedText(t, slices.Concat(text(length), middle, text(3)), slices.Concat(text(random.IntN(length)), middle, text(3)))
	}
}

func FuzzChangedWords(f *testing.F) {
	f.Add([]byte("a b\xff c"), []byte("é b\x80"))
	f.Fuzz(func(t *testing.T, before, after []byte) { changedText(t, before, after) })
}
