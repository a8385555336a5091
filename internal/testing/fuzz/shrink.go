package fuzz

import (
	"errors"
	"fmt"
	"os"
	"slices"
)

// shrinkBatch is how many variants share a process.
const shrinkBatch = 60

// ErrUnrepeatable says that a failure did not happen again, as one that depends on timing may not.
var ErrUnrepeatable = errors.New("the failure does not repeat")

// Shrink returns a failure of the same mode with little of the prelude, whose program no single edit makes smaller.
func (h *Harness) Shrink(f Failure) (Failure, error) {
	isolate, together := h.isolate, shrinkBatch
	if f.Mode.Shuffled { // each variant must have the place, and so the name, that the program has
		isolate, together = h.reseed, 1
	}
	f, err := isolate(f)
	for progress := true; progress && err == nil; {
		progress = false
		// next skips the edits that this pass has already found to cure the program.
		for next := 0; err == nil; {
			edits := f.tree.edits()
			edits = edits[min(next, len(edits)):]
			edits = edits[:min(together, len(edits))]
			if len(edits) == 0 {
				break
			}
			var made int
			f, made, err = h.tryEdits(f, edits)
			next, progress = next+len(edits)-made, progress || made > 0
		}
	}
	return f, err
}

// isolate shortens the prelude to about the least that the failure needs, which is mostly nothing.
func (h *Harness) isolate(f Failure) (Failure, error) {
	for all, n := f.Prelude, 0; ; n = min(4*n+1, len(all)) {
		f.Prelude = all[len(all)-n:]
		failures, err := h.try(f, f.Program)
		switch {
		case err != nil:
			return f, err
		case len(failures) > 0:
			return failures[0], nil
		case n == len(all):
			return f, ErrUnrepeatable
		}
	}
}

// reseed is isolate for a mode that shuffles: it looks for a seed under which the program fails alone.
func (h *Harness) reseed(f Failure) (Failure, error) {
	const seeds = 300
	dir, err := os.MkdirTemp("", "moka-shrink-")
	if err != nil {
		return f, err
	}
	defer os.RemoveAll(dir)
	b, err := h.Oracle.Prepare(dir, []Program{f.Program})
	if err != nil {
		return f, err
	}
	for seed := range seeds {
		failures := h.Run(b, f.Mode.with(fmt.Sprint("-XX:StressSeed=", seed)), 1).Failures
		if len(failures) > 0 {
			return failures[0], nil
		}
	}
	return f, ErrUnrepeatable
}

// try runs variants of a failure's program after its prelude, and returns those that fail.
func (h *Harness) try(f Failure, variants ...Program) ([]Failure, error) {
	dir, err := os.MkdirTemp("", "moka-shrink-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	b, err := h.Oracle.Prepare(dir, slices.Concat(f.Prelude, variants))
	if err != nil {
		return nil, err
	}
	isNoVariant := func(g Failure) bool { return !slices.Contains(variants, g.Program) }
	failures := slices.DeleteFunc(h.Run(b, f.Mode, len(b.Programs)).Failures, isNoVariant)
	for i := range failures {
		failures[i].Prelude = f.Prelude
	}
	return failures, nil
}

// tryEdits finds the edits that keep the failure one by one, and then makes as many of them together as it can.
func (h *Harness) tryEdits(f Failure, edits []edit) (smaller Failure, harmless int, err error) {
	var variants []Program
	for i := range edits {
		variants = append(variants, Program{f.Seed, f.tree.apply(edits[i : i+1])})
	}
	failures, err := h.try(f, variants...)
	if err != nil {
		return f, 0, err
	}
	var kept []edit
	for _, failure := range failures {
		kept = append(kept, edits[slices.Index(variants, failure.Program)])
	}
	// Each of these runs with the prelude alone, so the result fails without the other variants.
	for n := len(kept); n > 0; n /= 2 {
		failures, err = h.try(f, Program{f.Seed, f.tree.apply(kept[:n])})
		if err != nil {
			return f, 0, err
		} else if len(failures) > 0 {
			return failures[0], len(kept), nil
		}
	}
	return f, 0, nil
}

// Blame returns the passes of tier 2, among those named, without which a batch no longer fails.
func (h *Harness) Blame(b Batch, mode Mode, passes []string) []string {
	return slices.DeleteFunc(slices.Clone(passes), func(pass string) bool {
		return len(h.Run(b, mode.with("-XX:DisablePasses="+pass), 1).Failures) > 0
	})
}
