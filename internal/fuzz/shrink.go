package fuzz

import (
	"slices"
	"strings"
)

// shrinkBatch is how many variants one run of javac compiles.
const shrinkBatch = 40

// Shrink returns a failure of the same mode whose program no single edit makes smaller.
func (h *Harness) Shrink(f Failure) (Failure, error) {
	for progress := true; progress; {
		progress = false
		// next skips the edits that this pass has already found to cure the program.
		for next := 0; ; {
			edits := f.tree.edits()
			edits = edits[min(next, len(edits)):]
			if edits = edits[:min(shrinkBatch, len(edits))]; len(edits) == 0 {
				break
			}
			smaller, made, err := h.tryEdits(f, edits)
			if err != nil {
				return f, err
			}
			f, next, progress = smaller, next+len(edits)-made, progress || made > 0
		}
	}
	return f, nil
}

// tryEdits finds the edits that keep the failure one by one, and then makes as many of them together as it can.
func (h *Harness) tryEdits(f Failure, edits []edit) (smaller Failure, harmless int, err error) {
	var variants []Program
	for i := range edits {
		variants = append(variants, Program{f.Seed, f.tree.apply(edits[i : i+1])})
	}
	failures, err := h.Check(variants, []Mode{f.Mode})
	if err != nil || len(failures) == 0 {
		return f, 0, err
	}
	var kept []edit
	var combined []Program
	for _, failure := range failures {
		kept = append(kept, edits[slices.Index(variants, failure.Program)])
		combined = append(combined, Program{f.Seed, f.tree.apply(kept)})
	}
	if failures, err = h.Check(combined, []Mode{f.Mode}); err != nil || len(failures) == 0 {
		return f, 0, err
	}
	return failures[len(failures)-1], len(kept), nil
}

// Blame returns the passes of tier 2, among those named, without which the failure goes away.
func (h *Harness) Blame(f Failure, passes []string) ([]string, error) {
	classes, err := h.build([]Program{f.Program})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(passes), func(pass string) bool {
		return h.run(slices.Concat(h.Moka, f.Mode.Flags, []string{"-XX:DisablePasses=" + pass}), classes)[0] != f.Want
	}), nil
}

// Command returns the command line that shows the failure once Blame has left its program in Dir.
func (h *Harness) Command(f Failure) string {
	return strings.Join(slices.Concat(h.Moka, f.Mode.Flags, []string{"-cp", h.Dir, "Driver", className(f.Program, 0)}), " ")
}
