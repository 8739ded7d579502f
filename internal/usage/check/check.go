// Package check follows the values of a user's program through one side's declarations, and notes how well each use fits.
//
// It is no compiler, and may find fault with sound code. Its answers mean something only beside those for the
// other side of an upgrade, where the same mistakes cancel out.
package check

import (
	"slices"

	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
	"pkgdiff/internal/surface/relate"
)

const (
	// maxDepth is how many declarations may wait for each other's values.
	maxDepth = 1_000
	// maxTrials is how many comparisons one statement may spend on choosing among overloads and variants.
	maxTrials = 20_000
)

type checker struct {
	program  *code.Program
	language *surface.Language
	// relations has one for each question that is waiting for the value of a placeholder, and then the one in use.
	relations []*relate.Relation
	waiting   int
	types
	narrowing
	patience

	// files finds a file's index by its path.
	files map[string]int
	all   []*Notes
	// tags remembers the function that each of the page's tags stands for.
	tags map[memberKey]value
	// inferred finds the declaration or the function behind a placeholder.
	inferred  map[*surface.Type]placed
	variables map[*code.Node]*value
	functions map[*code.Node]*function
	// unread holds the functions whose bodies have not been followed, in the order in which they were met.
	unread []*function
	place
	depth int
	// trying counts the open trials, in which nothing is noted, and trials the comparisons that they have made.
	trying, trials int
}

// place is where the checker is.
type place struct {
	notes    *Notes
	function *function
	// line is set where a checker blames the first line of a function or a call for the faults within it.
	// A key that is too many keeps its own line, unless movesKeys is set.
	line      int32
	movesKeys bool
}

type placed struct {
	node  *code.Node
	notes *Notes
}

// Program checks the files that are wanted and their receivers, and gives notes for all, in the order of program.Files.
func Program(program *code.Program, wanted func(file int) bool) []*Notes {
	language := *program.Language
	c := &checker{
		program: program, language: &language, types: newTypes(), narrowing: newNarrowing(), files: map[string]int{},
		inferred: map[*surface.Type]placed{}, variables: map[*code.Node]*value{}, functions: map[*code.Node]*function{},
	}
	language.Evaluate, language.SpansPackages = c.evaluate, true
	all := make([]*Notes, len(program.Files))
	c.all, c.tags = all, map[memberKey]value{}
	var pending []int
	for i, f := range program.Files {
		all[i], c.files[f.Path] = &Notes{file: f}, i
		if wanted(i) {
			pending = append(pending, i)
		}
		for _, n := range f.Inferred {
			c.inferred[n.Type] = placed{n, all[i]}
		}
	}
	var scratch []Site
	done := make([]bool, len(all))
	for turn := 0; turn < len(pending); turn++ {
		i := pending[turn]
		f := program.Files[i]
		if f.Outside || done[i] {
			continue
		}
		c.place = place{notes: all[i]}
		// One list is filled for file after file, and each keeps a copy of just the size it needs.
		all[i].Sites = append(scratch[:0], all[i].Sites...)
		c.run(f.Body)
		// Following one body may add more.
		for next := 0; next < len(c.unread); next++ {
			c.follow(c.unread[next], nil)
		}
		c.unread, scratch, all[i].Sites = c.unread[:0], all[i].Sites, slices.Clone(all[i].Sites)
		done[i], pending = true, append(pending, all[i].Receivers...)
	}
	return all
}

// evaluate gives a relation the type behind a placeholder, and leaves other operators to the language.
func (c *checker) evaluate(r surface.Relation, t *surface.Type) *surface.Type {
	if code.IsPlaceholder(t) {
		c.waiting++
		defer func() { c.waiting-- }()
		return c.behind(t).solid()
	}
	if c.program.Language.Evaluate == nil {
		return nil
	}
	return c.program.Language.Evaluate(r, t)
}

// ask gives a relation with a whole allowance, for one question.
func (c *checker) ask() *relate.Relation {
	if c.isPatient && c.waiting == c.patientAt {
		c.patient.RenewAlone()
		return c.patient
	}
	for len(c.relations) <= c.waiting {
		c.relations = append(c.relations, relate.New(c.language))
	}
	r := c.relations[c.waiting]
	r.Renew()
	return r
}

// behind gives the value that a placeholder stands for, and follows its code if that has not been done.
func (c *checker) behind(placeholder *surface.Type) value {
	at, isKnown := c.inferred[placeholder]
	if !isKnown || c.depth > maxDepth {
		return value{}
	}
	defer c.visit(place{notes: at.notes})()
	if at.node.Kind == code.Function {
		f := c.functionOf(at.node)
		c.follow(f, nil)
		return f.result
	}
	return c.declare(at.node)
}

// visit moves to other code, which is followed once and so is never part of a trial.
func (c *checker) visit(there place) (leave func()) {
	here, trying, trials := c.place, c.trying, c.trials
	c.place, c.trying, c.trials = there, 0, 0
	c.depth++
	return func() {
		c.place, c.trying, c.trials = here, trying, trials
		c.depth--
	}
}

func (c *checker) run(statements []*code.Node) {
	for _, n := range statements {
		c.trials = 0
		c.eval(n)
	}
}

// eval follows a node. What it shows to be true does not outlast it.
func (c *checker) eval(n *code.Node) value {
	known := len(c.facts)
	v := c.assume(n)
	c.facts = c.facts[:known]
	return v
}

// assume follows a node, and keeps the facts that hold if its value is true.
func (c *checker) assume(n *code.Node) value {
	switch n.Kind {
	case code.Name, code.Member, code.Index:
		return c.orLost(c.narrowed(n, c.read(n)))
	case code.Typed:
		c.run(n.Parts)
		return c.literal(n)
	case code.Import, code.ComputedImport:
		return c.load(n)
	case code.Remainder:
		return c.remainder(n)
	case code.Tag:
		return c.tag(n)
	case code.Call:
		return c.orLost(c.call(n))
	case code.Object, code.List:
		return c.written(n)
	case code.Function:
		return c.functionValue(n)
	case code.Await:
		return c.await(n, c.eval(n.Parts[0]))
	case code.Operation:
		return c.operation(n)
	case code.Item:
		return c.item(n, c.eval(n.Parts[0]))
	case code.Cast, code.Conform, code.Present:
		return c.asserted(n)
	case code.Fallback, code.Branch, code.Both:
		return c.choice(n)
	case code.Not, code.Equal, code.Instance, code.Test:
		return c.question(n)
	case code.Arithmetic, code.Sum:
		return c.arithmetic(n)
	case code.Declare:
		return c.declare(n)
	case code.Assign:
		return c.assign(n)
	default:
		c.statement(n)
		return value{}
	}
}

func (c *checker) statement(n *code.Node) {
	switch n.Kind {
	case code.Return:
		c.returned(n)
	case code.Class:
		c.class(n)
	case code.Base:
		c.extended(n)
	case code.TypeName:
		c.typeName(n)
	case code.Mention:
		c.mention(n, n.Name)
	case code.Escape:
		held := c.eval(n.Parts[0])
		c.notes.Escapes = append(c.notes.Escapes, Escape{n.Line, held.module, n.Parts[0].Module})
	default:
		c.run(n.Parts)
	}
}
