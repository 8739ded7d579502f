package python_test

import (
	"fmt"
	"testing"

	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
	"pkgdiff/internal/surface/python"
	"pkgdiff/internal/usage/check"
)

const sample = `from . import other
from .other import *
import os.path, missing.part as p
class A(other.B, metaclass=M):
    x: "list[A]" = []
    def __init__(self, a: int = 1, *b, **c):
        super().__init__(a, k=[i async for i in b if i])
        self.y, (z, *w) = f"{a!r:>{b}}", {**c, "k": lambda q, *r: q[1:]}
    @property
    async def f(self):
        async with self.y as (a, b): return await a + -1
try:
    from gone import A
except ImportError as e:
    match e:
        case A(x=[1, *r]) | {"a": r} as m if (n := m): A(**r)()
`

func follow(sources ...code.Source) (*code.Program, error) {
	nothing := surface.ResolverFunc(func(string, string) (*surface.Package, error) { return nil, code.ErrNotInstalled })
	project := &code.Project{Sources: sources, Read: func(string) (string, bool) { return "", false }}
	program, err := python.ReadProgram(project, code.Installed{Direct: nothing})
	if err == nil {
		check.Program(program, func(int) bool { return true })
	}
	return program, err
}

func FuzzReadProgram(f *testing.F) {
	f.Add(sample, "class B:\n    def f(self): return self\n")
	f.Fuzz(func(t *testing.T, main, other string) {
		program, err := follow(code.Source{Path: "app/main.py", Text: main}, code.Source{Path: "app/other.py", Text: other})
		if err == nil && main == sample && program.Files[0].Fault != "" {
			t.Errorf("sound code has the fault %q", program.Files[0].Fault)
		}
	})
}

func BenchmarkReadProgram(b *testing.B) {
	sources := []code.Source{{Path: "app/other.py", Text: "class B: ...\n"}}
	for i := range 5_000 {
		sources = append(sources, code.Source{Path: fmt.Sprintf("app/m%d.py", i), Text: sample})
	}
	for b.Loop() {
		if _, err := follow(sources...); err != nil {
			b.Fatal(err)
		}
	}
}
