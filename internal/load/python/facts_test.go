package python

import (
	"math/rand/v2"
	"strings"
	"testing"

	"pkgdiff/internal/lex/py"
)

// Lines of the words that the reader looks for, in any order, reach cases that mutated bytes seldom do.
func TestNoOrderOfWordsCrashes(t *testing.T) {
	words := strings.Fields(`if elif else: try: except def class async with for in as from import del raise assert global type match case return
		lambda not and or a a . .. , : : = = += := == >= * / | -> @ ; () [] {} (a) [a] [0] [:2] (3,8) (*) [*] (,) ('a') (__name__) 'a.b' '' f'{a=}' f'{=}' f'\N{' b''
		sys.version_info sys.modules __all__ __getattr__ __file__ __import__ files open setattr globals list None`)
	words = append(words, "\n", "\n", "\n", "\n ", ":\n ")
	chance, storage := rand.New(rand.NewPCG(1, 2)), new(py.Storage)
	for range 30_000 {
		var source strings.Builder
		for range 1 + chance.IntN(9) {
			source.WriteString(words[chance.IntN(len(words))] + " ")
		}
		func() {
			defer func() {
				if crash := recover(); crash != nil {
					t.Fatalf("%q: %v", source.String(), crash)
				}
			}()
			readFacts(storage.Read(source.String()))
		}()
	}
}
