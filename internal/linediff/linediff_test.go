package linediff

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func randomLines(random *rand.Rand, count, distinct int) []byte {
	var text []byte
	for range count {
		text = fmt.Appendf(text, "%d\n", random.IntN(distinct))
	}
	return text
}

// apply returns the text that the edits give, and how many items they change.
func apply(before, after Text, edits []Edit) (result []byte, cost int) {
	var at int32
	for _, edit := range edits {
		result = append(append(result, before.Span(at, edit.OldStart)...), after.Span(edit.NewStart, edit.NewEnd)...)
		at, cost = edit.OldEnd, cost+int(edit.OldEnd-edit.OldStart+edit.NewEnd-edit.NewStart)
	}
	return append(result, before.Span(at, int32(before.Len()))...), cost
}

func shortest(a, b Text) int {
	row := make([]int, b.Len()+1)
	for i := range a.Len() {
		diagonal := 0
		for j := range b.Len() {
			best := max(row[j], row[j+1])
			if bytes.Equal(a.At(i), b.At(j)) {
				best = diagonal + 1
			}
			diagonal, row[j+1] = row[j+1], best
		}
	}
	return a.Len() + b.Len() - 2*row[b.Len()]
}

func TestSmallScriptsAreShortest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		distinct := 1 + random.IntN(8)
		a, b := Lines(randomLines(random, random.IntN(40), distinct)), Lines(randomLines(random, random.IntN(40), distinct))
		if result, cost := apply(a, b, Diff(a, b)); !bytes.Equal(result, b.Data) || cost != shortest(a, b) {
			t.Fatalf("%q → %q gave %q at cost %d, want cost %d", a.Data, b.Data, result, cost, shortest(a, b))
		}
	}
}

func TestCostlyScriptsStayClose(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, distinct := range []int{4, 60, 4000} {
		a, b := Lines(randomLines(random, 5000, distinct)), Lines(randomLines(random, 4000, distinct))
		if result, cost := apply(a, b, Diff(a, b)); !bytes.Equal(result, b.Data) || cost*100 > shortest(a, b)*105 {
			t.Errorf("with %d distinct lines the cost is %d, and the shortest is %d", distinct, cost, shortest(a, b))
		}
	}
}

func TestAnInsertedBlockStartsWhereAReaderWould(t *testing.T) {
	a, b := Lines([]byte("/**\n * a\n */\n\n/**\n * c\n */\n")), Lines([]byte("/**\n * a\n */\n\n/**\n * b\n */\n\n/**\n * c\n */\n"))
	if edit := Diff(a, b)[0]; string(b.Span(edit.NewStart, edit.NewEnd)) != "/**\n * b\n */\n\n" {
		t.Errorf("inserted %q", b.Span(edit.NewStart, edit.NewEnd))
	}
}

func FuzzDiff(f *testing.F) {
	f.Add([]byte("a\nb\nc"), []byte("b\r\nc\nd\n"))
	f.Add([]byte(strings.Repeat("x y\n", 9)), []byte("é x\n"))
	f.Fuzz(func(t *testing.T, before, after []byte) {
		a, b := Lines(before), Lines(after)
		if result, _ := apply(a, b, Diff(a, b)); !bytes.Equal(result, after) {
			t.Errorf("the edits give %q", result)
		}
	})
}

func TestADifferRemembersNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var used Differ
	for round := range 200 {
		// Every tenth pair is costly enough to be split at anchors.
		count := []int{6000, 1, 2, 3, 5, 10, 20, 50, 100, 400}[round%10]
		distinct := 1 + random.IntN(count)
		shared := randomLines(random, count/4, 1<<30)
		a := Lines(slices.Concat(randomLines(random, random.IntN(count), distinct), shared, randomLines(random, count/2, distinct)))
		b := Lines(slices.Concat(randomLines(random, count/2, distinct), shared, randomLines(random, random.IntN(count), distinct)))
		if !slices.Equal(used.Diff(a, b), Diff(a, b)) {
			t.Fatalf("round %d gives other edits than a new Differ", round)
		}
	}
}
