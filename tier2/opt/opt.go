// Package opt optimises a graph of package ssa, without regard to the instruction set.
//
// The table in passes.go lists the passes in their order. Each lies in the file of its name, which opens with the
// algorithm and an example. What several of them use is in duplicate.go (copying blocks), speculate.go (guards in front
// of a loop), knowledge.go (what the tests above a point imply) and package loop (induction variables).
//
// What every pass needs, and leaves true:
//   - A pass starts from a clean, analysed graph (see ssa.Func.Clean), and reports whether it changed anything.
//     It may leave copies, dead values and unreachable blocks behind, since the driver then cleans up.
//   - The invariants of package ssa hold after that, and -XX:+VerifyIR checks them.
//   - Until the pass "polls", a loop header starts with an OpPoll. Its frame state is what a guard in front of
//     the loop deoptimizes to.
//
// The result holds no OpCopy, OpRefine or OpBox.
package opt

import (
	"fmt"
	"slices"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/tier2/ssa"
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

	// The running pass may use these as it likes, after a reset.
	marks   table[bool]
	blocks  table[*ssa.Block]
	copies  table[*ssa.Value]
	scratch []*ssa.Value
}

// Run optimises f and leaves it clean. It fails only if Options.Verify finds a broken graph.
func (o *Optimizer) Run(f *ssa.Func, options Options) error { return o.run(f, options, passes[:]) }

func (o *Optimizer) run(f *ssa.Func, options Options, passes []pass) error {
	o.f, o.options = f, options
	f.Clean()
	if err := o.verify("building"); err != nil {
		return err
	}
	changed, stale := false, true
	for _, p := range passes {
		due := p.when == always || p.when == ifPreviousChanged && changed || p.when == ifStale && stale
		disabled := !p.required && slices.Contains(options.Disabled, p.name)
		changed = false
		if due && !disabled {
			changed = o.runPass(p)
		}
		if !changed {
			continue
		}
		stale = p.when != ifStale
		if options.After != nil {
			options.After(p.name, f)
		}
		if err := o.verify(p.name); err != nil {
			return err
		}
	}
	return nil
}

// runPass runs a pass and cleans up after it, which includes the values that it may have made in vain.
func (o *Optimizer) runPass(p pass) (changed bool) {
	values := o.f.NumValues()
	changed = p.run(o)
	if changed || o.f.NumValues() > values {
		o.f.Clean()
	}
	return changed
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
