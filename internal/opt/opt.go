// Package opt improves IR and puts it in the form that back ends take: no
// copies or dead code, no critical edges, and blocks in their final order, with weights.
package opt

import (
	"fmt"

	"github.com/cil/cil/internal/ir"
)

// pass is one step of the pipeline. Each finds and leaves the blocks reachable
// and in reverse postorder, and the values free of copies.
type pass struct {
	name  string
	run   func(*optimizer)
	quick bool // it runs in the quick tier too
}

var passes = [...]pass{
	{"clean", (*optimizer).clean, true},
	{"promote", (*optimizer).promoteOnce, true},
	{"simplify", (*optimizer).simplify, false},
	{"tests", (*optimizer).simplifyTests, false},
	// Unrolling comes early, so that the loop outside is an inner one for the passes that follow.
	{"unroll", (*optimizer).unrollLoops, false},
	// Ranges come before loops, so that only checks that cannot be proved cost a second copy of the loop.
	{"ranges", (*optimizer).applyRanges, false},
	{"hoist", (*optimizer).hoistInvariants, false},
	// Selects come after ranges, which learn from branches.
	{"selects", (*optimizer).convertBranches, false},
	// Division is expanded late, as ranges understand it only whole.
	{"divide", (*optimizer).expandDivisions, false},
	// Vectors need a body of one block, with no checks, branches or divisions left.
	{"vectorize", (*optimizer).vectorizeLoops, false},
	{"nests", (*optimizer).vectorizeNests, false},
	{"reassociate", (*optimizer).reassociate, false},
	{"chains", (*optimizer).shortenChains, false},
	// Rotation is last: the other loop passes expect the test at the top.
	{"rotate", (*optimizer).rotateLoops, false},
	{"layout", (*optimizer).layOut, true},
	// Sinking needs the weights, and keeps the layout.
	{"sink", (*optimizer).sinkValues, false},
}

// optimizer is a function being improved, with scratch memory that outlives it.
type optimizer struct {
	*ir.Func
	graph
	ssa       ssaBuilder
	promotion promotion
	numbering numbering
	ranges    ranges
	sinking   sinking
	twins     []twin
	live      []bool
	values    []*ir.Value // a stack or list, for whichever step is running
	mapped    []*ir.Value // by ID: the copy of a value, while cloning
}

// Optimizer holds scratch memory that serves one function after another. Its zero value is ready.
type Optimizer struct{ scratch optimizer }

// Run improves f: thoroughly if f.Optimize is set, else only as far as it saves a back end time.
func (z *Optimizer) Run(f *ir.Func) { _ = z.RunObserved(f, nil) }

// RunObserved is Run, calling observe after each pass and stopping at its first error.
// Pass it a function that calls Check to find which pass is at fault.
func (z *Optimizer) RunObserved(f *ir.Func, observe func(pass string) error) error {
	o := &z.scratch
	o.Func = f
	for i := range passes {
		p := &passes[i]
		if !p.quick && !f.Optimize {
			continue
		}
		p.run(o)
		if observe != nil {
			if err := observe(p.name); err != nil {
				return fmt.Errorf("after pass %s: %w", p.name, err)
			}
		}
	}
	o.Func = nil
	return nil
}

func (o *optimizer) promoteOnce() {
	if o.promote() {
		o.sweep()
	}
}

// maxRounds bounds simplify. Each round frees one more level of structs and objects that point at each other.
const maxRounds = 6

// simplify repeats the passes that make work for each other.
func (o *optimizer) simplify() {
	for range maxRounds {
		changed := o.numberValues()
		changed = o.threadJumps() || changed
		changed = o.allocateInFrame() || changed
		if o.promote() {
			o.sweep()
		} else if !changed {
			return
		}
	}
	o.numberValues()
}

// cleared returns n zero elements, in s's memory if it has room.
func cleared[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, n+n/2)
	}
	s = s[:n]
	clear(s)
	return s
}

// rewriteBlock empties b and returns its values with a builder that refills it.
func (o *optimizer) rewriteBlock(b *ir.Block) ([]*ir.Value, ir.Builder) {
	o.values = append(o.values[:0], b.Values...)
	b.Values = b.Values[:0]
	return o.values, ir.Builder{Func: o.Func, Block: b}
}
