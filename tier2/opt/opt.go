// Package opt optimises a graph of package ssa, without regard to the instruction set.
//
// The invariants:
//   - A pass starts from a clean graph (see ssa.Func.Clean), and reports whether it changed anything.
//   - Until polls are thinned, a loop header starts with an OpPoll. Its state is what a guard in front of the loop traps to.
//   - The result holds no OpCopy, OpRefine or OpBox.
package opt

import (
	"fmt"
	"slices"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/vector"
)

// Options steer one run.
type Options struct {
	Target jit.Target
	// Verify checks the graph before the first pass and after each.
	Verify bool
	// AssertProofs makes the code test at run time what its proofs state.
	AssertProofs bool
	// Disabled names passes to leave out, which finds the one that miscompiles.
	Disabled []string
	// HeapHasRoom, if set, is asked before an allocation is moved, which it may forbid. See jit.View.
	HeapHasRoom func() bool
	// After, if set, is called after each pass that changed the graph.
	After func(pass string, f *ssa.Func)
}

// Optimizer keeps the passes' tables between compilations. The zero value is ready.
type Optimizer struct {
	f       *ssa.Func
	options Options

	propagator propagator
	escapes    escapeAnalysis
	duplicator duplicator
	marks      table[bool]       // for the running pass
	blocks     table[*ssa.Block] // for the running pass
	copies     table[*ssa.Value] // for the running pass
	scratch    []*ssa.Value
}

type pass struct {
	name string
	run  func(*Optimizer) (changed bool)
	// tidies marks a pass that runs only if the graph has changed since the last such pass.
	tidies bool
	// follows marks a pass that runs only if the one before it changed the graph.
	follows  bool
	required bool
}

var passes = [...]pass{
	{name: "propagate", run: (*Optimizer).propagate, required: true},
	{name: "thread", run: (*Optimizer).threadJumps},
	{name: "thread", run: (*Optimizer).threadJumps, follows: true},
	{name: "restarts", run: (*Optimizer).threadRestarts},
	{name: "flatten", run: (*Optimizer).flattenLoops},
	{name: "splitlatch", run: (*Optimizer).splitLatches},
	{name: "separate", run: (*Optimizer).separateLoops},
	{name: "propagate", run: (*Optimizer).propagate, tidies: true},
	{name: "unmerge", run: (*Optimizer).unmergeObjects},
	{name: "escape", run: (*Optimizer).replaceScalars},
	{name: "propagate", run: (*Optimizer).propagate, tidies: true},
	{name: "thread", run: (*Optimizer).threadJumps, follows: true},
	{name: "select", run: (*Optimizer).convertBranches},
	{name: "peel", run: (*Optimizer).peelLoops},
	{name: "rotate", run: (*Optimizer).rotateLoops},
	{name: "thread", run: (*Optimizer).threadJumps, follows: true},
	{name: "hoist", run: (*Optimizer).hoistInvariants},
	{name: "unswitch", run: (*Optimizer).unswitchLoops},
	{name: "hoist", run: (*Optimizer).hoistInvariants, follows: true},
	{name: "propagate", run: (*Optimizer).propagate, tidies: true},
	{name: "count", run: (*Optimizer).countLoops},
	{name: "predicate", run: (*Optimizer).predicateRangeChecks},
	{name: "hoist", run: (*Optimizer).hoistInvariants, follows: true},
	{name: "emptyloops", run: (*Optimizer).removeEmptyLoops},
	{name: "vectorize", run: (*Optimizer).vectorizeLoops},
	{name: "polls", run: (*Optimizer).thinPolls},
	{name: "sinkstores", run: (*Optimizer).sinkStores},
	{name: "boxes", run: (*Optimizer).expandBoxes, required: true},
	{name: "mergechecks", run: (*Optimizer).mergeRangeChecks},
	{name: "unroll", run: (*Optimizer).unrollLoops},
	{name: "finish", run: (*Optimizer).propagateLast, tidies: true},
	{name: "methodpolls", run: (*Optimizer).chooseMethodPolls, required: true},
	{name: "coarsen", run: (*Optimizer).coarsenLocks},
	{name: "stores", run: (*Optimizer).trimStores},
	{name: "answers", run: (*Optimizer).keepAnswers, required: true},
	{name: "sink", run: (*Optimizer).sinkValues},
	{name: "traps", run: (*Optimizer).sinkIntoTraps},
	{name: "assert", run: (*Optimizer).assertProofs, required: true},
}

func (o *Optimizer) vectorizeLoops() (changed bool) { return vector.Run(o.f, o.options.Target) }

// Run optimises f and leaves it clean. It fails only if Options.Verify finds a broken graph.
func (o *Optimizer) Run(f *ssa.Func, options Options) error { return o.run(f, options, passes[:]) }

func (o *Optimizer) run(f *ssa.Func, options Options, passes []pass) error {
	o.f, o.options = f, options
	f.Clean()
	if err := o.verify("building"); err != nil {
		return err
	}
	untidy, changed := false, false
	for _, p := range passes {
		skipped := p.tidies && !untidy || p.follows && !changed || !p.required && slices.Contains(options.Disabled, p.name)
		made := f.NumValues()
		changed = !skipped && p.run(o)
		if !changed {
			if f.NumValues() > made {
				f.Clean() // what it prepared in vain
			}
			continue
		}
		untidy = !p.tidies && p.name != "propagate"
		f.Clean()
		if options.After != nil {
			options.After(p.name, f)
		}
		if err := o.verify(p.name); err != nil {
			return err
		}
	}
	return nil
}

func (o *Optimizer) verify(after string) error {
	if !o.options.Verify {
		return nil
	}
	err := ssa.Check(o.f)
	if err == nil {
		err = ssa.CheckNullTests(o.f)
	}
	if err != nil {
		return fmt.Errorf("%s: after %s: %w", o.f.Name, after, err)
	}
	return nil
}

// takeValues empties b and returns what it held, for the caller to append what stays. The next call reuses the list.
func (o *Optimizer) takeValues(b *ssa.Block) []*ssa.Value {
	o.scratch = append(o.scratch[:0], b.Values...)
	b.Values = b.Values[:0]
	return o.scratch
}

// table holds a T for each value or each block, and grows as they are made.
type table[T any] []T

func (t *table[T]) reset(n int) {
	*t = slices.Grow((*t)[:0], n)[:n]
	clear(*t)
}

// at is valid until the table next grows.
func (t *table[T]) at(id ssa.ID) *T {
	if int(id) >= len(*t) {
		*t = append(*t, make([]T, int(id)+1-len(*t))...)
	}
	return &(*t)[id]
}

// OptionalPasses returns the names that Options.Disabled may hold.
func OptionalPasses() (names []string) {
	for _, p := range passes {
		if !p.required && !p.tidies && !slices.Contains(names, p.name) {
			names = append(names, p.name)
		}
	}
	return names
}
