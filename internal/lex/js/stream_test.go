package js

import (
	"strings"
	"testing"
)

func TestAStreamGivesTheTokensOfLex(t *testing.T) {
	source := "namespace n {\n" + strings.Repeat("/** @internal */ interface A { a: `x${B[0]}`; b(c: [1]): /re/ }\n", 500) + "} ("
	var s Stream
	s.Reset(source)
	all := Lex(source, nil)
	for i, want := range all {
		s.Drop(i)
		if end := s.Close(i); end != all.Close(i) || *s.Peek(i) != want {
			t.Fatalf("token %d is %v and closes at %d, want %v and %d", i, *s.Peek(i), end, want, all.Close(i))
		}
	}
	if s.Peek(len(all)+5).Kind != End {
		t.Error("there are tokens past the end")
	}
}

func TestAStreamSkipsOnlyTheSameBlock(t *testing.T) {
	const block = "{\n a: { b: 1 };\n}"
	for source, want := range map[string]string{"x " + block + "\ny": "}", "x {\n a: { b: 2 };\n}": "a"} {
		var s Stream
		s.Reset(source)
		if skipped := s.SkipBlock(1, block); skipped != (want == "}") || s.Peek(2).Text != want {
			t.Errorf("%q: skipped is %v, and the next token is %q", source, skipped, s.Peek(2).Text)
		} else if skipped && (s.Close(1) != 2 || s.Peek(3).Line != 4) {
			t.Errorf("%q: the block closes at %d, and the next token is on line %d", source, s.Close(1), s.Peek(3).Line)
		}
	}
}
