//go:build e2e

package e2e

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// grammar makes types at random. Its file has a part for each sort of type, opened by "== X".
// A line there is a family of forms that are near misses of each other, with " ¦ " between them.
// In a form, $X is a type of that sort and \n a line break. A form with @ is a declaration, and @ its name.
// Sort T is any type, and V the forms that hold one and are as wide or wider. The part "prelude" declares what the forms may name.
type grammar struct {
	prelude  string
	families map[string][][]string
	random   *rand.Rand
}

var holePattern = regexp.MustCompile(`\$[A-Z]`)

func readGrammar(t *testing.T, name string, seed uint64) *grammar {
	g := &grammar{families: map[string][][]string{}, random: rand.New(rand.NewPCG(seed, 0))}
	sort := ""
	for line := range strings.Lines(string(read(t, "testdata/"+name))) {
		switch header, opens := strings.CutPrefix(line, "== "); {
		case opens:
			sort = strings.TrimSpace(header)
		case sort == "prelude":
			g.prelude += line
		case sort != "" && strings.TrimSpace(line) != "":
			g.families["$"+sort] = append(g.families["$"+sort], strings.Split(strings.TrimSpace(line), " ¦ "))
		}
	}
	return g
}

// tree is a form with a type in each of its holes.
type tree struct {
	sort, form string
	family     []string
	parts      []*tree
}

func pick[T any](g *grammar, items []T) T { return items[g.random.IntN(len(items))] }

// grow nests to some depth, and then takes the first family of a sort, which is its simplest.
func (g *grammar) grow(sort string, depth int) *tree {
	family := g.families[sort][0]
	if depth > 0 {
		family = pick(g, g.families[sort])
	}
	return g.fill(&tree{sort: sort, family: family, form: pick(g, family)}, nil, depth)
}

// fill gives each hole a spare type of its sort, or else a new one.
func (g *grammar) fill(t *tree, spare []*tree, depth int) *tree {
	for _, sort := range holePattern.FindAllString(t.form, -1) {
		if i := slices.IndexFunc(spare, func(part *tree) bool { return part.sort == sort }); i >= 0 {
			t.parts = append(t.parts, spare[i])
			spare = slices.Concat(spare[:i], spare[i+1:])
		} else if sort == t.form {
			// A form that only names another sort adds no nesting.
			t.parts = append(t.parts, g.grow(sort, depth))
		} else {
			t.parts = append(t.parts, g.grow(sort, depth-1-g.random.IntN(2)))
		}
	}
	return t
}

// mutate changes one place: to another form of its family, to a form that holds it, to a wider one, or to another type altogether.
func (g *grammar) mutate(t *tree) *tree {
	if len(t.parts) > 0 && (len(t.family) == 1 || g.random.IntN(2) == 0) {
		changed, i := *t, g.random.IntN(len(t.parts))
		changed.parts = slices.Clone(t.parts)
		changed.parts[i] = g.mutate(t.parts[i])
		return &changed
	}
	switch g.random.IntN(10) {
	case 0:
		return g.grow(t.sort, 1)
	case 1:
		family := pick(g, g.families[t.sort])
		return g.fill(&tree{sort: t.sort, family: family, form: pick(g, family)}, []*tree{t}, 0)
	case 2, 3, 4:
		if t.sort == "$T" {
			family := g.families["$V"][0]
			return g.fill(&tree{sort: t.sort, family: family, form: pick(g, family)}, []*tree{t}, 0)
		}
	}
	return g.fill(&tree{sort: t.sort, family: t.family, form: pick(g, t.family)}, t.parts, 0)
}

// typePair is two types as source text, with the declarations that they need.
type typePair struct {
	from, to     string
	declarations []string
	// names gives the name of each declaration, by its text with @.
	names map[string]string
}

func (p *typePair) String() string {
	return strings.Join(append([]string{p.from + "  TO  " + p.to}, p.declarations...), "\n")
}

func (p *typePair) write(t *tree, prefix string) string {
	parts := t.parts
	text := holePattern.ReplaceAllStringFunc(t.form, func(string) string {
		part := parts[0]
		parts = parts[1:]
		return p.write(part, prefix)
	})
	if !strings.Contains(t.form, "@") {
		return text
	}
	if p.names[text] == "" {
		p.names[text] = fmt.Sprintf("%s_%d", prefix, len(p.names))
		p.declarations = append(p.declarations, strings.NewReplacer("@@", "@", "@", p.names[text], `\n`, "\n").Replace(text))
	}
	return p.names[text]
}

// pairs makes distinct pairs of a type and a near miss of it, in either order.
func (g *grammar) pairs(count int) (all []*typePair) {
	seen := map[string]bool{}
	for len(all) < count {
		from := g.grow("$T", 1+g.random.IntN(3))
		to := g.mutate(from)
		if g.random.IntN(4) == 0 {
			to = g.mutate(to)
		}
		if g.random.IntN(2) == 0 {
			from, to = to, from
		}
		p, prefix := &typePair{names: map[string]string{}}, fmt.Sprintf("D%d", len(all))
		p.from, p.to = p.write(from, prefix), p.write(to, prefix)
		if key := strings.ReplaceAll(p.String(), prefix, "D"); p.from != p.to && !seen[key] {
			all, seen[key] = append(all, p), true
		}
	}
	return all
}
