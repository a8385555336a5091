package opt

import (
	"slices"

	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// The pass "traps" takes out of hot inner loops the arithmetic that only the frame states of their guards need, such
// as the counter of each copy in an unrolled loop. Such a guard becomes a branch to a block that computes it and traps.
//
//	j = i + 1                          if (!c) { j = i + 1; trap with state(j) }
//	guard(c) with state(j)
//
// Each trap gets its own copy, and the originals are left dead.
func (o *Optimizer) sinkIntoTraps() (changed bool) {
	const leastTrips = 4
	var blocks []*ssa.Block
	for _, l := range o.f.Loops {
		if !l.HasInner && loop.IsHot(l, leastTrips) {
			blocks = append(blocks, l.Blocks...)
		}
	}
	if len(blocks) == 0 {
		return false
	}
	s := trapSinker{f: o.f, needed: &o.marks, newestIn: &o.blocks, copies: &o.copies}
	s.findNeeded()
	s.findSinkable(blocks)
	for _, b := range blocks {
		for i := len(b.Values) - 1; i >= 0; i-- {
			if v := b.Values[i]; v.Op == ssa.OpGuard && s.sinks(v.State) {
				s.expandGuard(b, i)
				changed = true
			}
		}
	}
	return changed
}

type trapSinker struct {
	f      *ssa.Func
	needed *table[bool] // the values that are needed although no guard fails
	// newestIn holds, for each value that sinks, the block of its newest copy, or at first its own.
	newestIn *table[*ssa.Block]
	copies   *table[*ssa.Value] // that copy
}

func (s trapSinker) sinks(v *ssa.Value) bool { return v != nil && s.newestIn.get(v.ID) != nil }

func (s trapSinker) findNeeded() {
	s.needed.reset(s.f.NumValues())
	for _, b := range s.f.Blocks {
		s.need(b.Control)
		for v := range b.All {
			if !v.IsSpeculatable() && v.Op != ssa.OpState {
				s.need(v)
			}
		}
	}
}

func (s trapSinker) need(v *ssa.Value) {
	if v == nil || s.needed.get(v.ID) {
		return
	}
	*s.needed.at(v.ID) = true
	for _, a := range v.Args {
		s.need(a)
	}
	if v.Op != ssa.OpGuard {
		s.need(v.State)
	}
}

// findSinkable finds the arithmetic of the blocks that is not needed, and the frame states that name any.
func (s trapSinker) findSinkable(blocks []*ssa.Block) {
	s.newestIn.reset(s.f.NumValues())
	for _, b := range blocks {
		for _, v := range b.Values {
			if s.needed.get(v.ID) {
				continue
			}
			namesSinkable := v.Op == ssa.OpState && (s.sinks(v.State) || slices.ContainsFunc(v.Args, s.sinks))
			if namesSinkable || v.IsSpeculatable() {
				*s.newestIn.at(v.ID) = b
			}
		}
	}
}

// expandGuard turns value i of b, a guard, into a branch to a trap.
func (s trapSinker) expandGuard(b *ssa.Block, i int) {
	guard := b.Values[i]
	rest := b.SplitAt(i + 1)
	failed := s.f.NewBlock()
	b.Values = b.Values[:i]
	b.If(guard.Args[0], rest, failed, 1)
	turnIntoTrap(guard)
	guard.State = s.copyInto(failed, guard.State)
	failed.Append(guard)
	failed.Exit()
}

// copyInto returns v, or its copy in b if it sinks.
func (s trapSinker) copyInto(b *ssa.Block, v *ssa.Value) *ssa.Value {
	if !s.sinks(v) {
		return v
	}
	if s.newestIn.get(v.ID) == b {
		return s.copies.get(v.ID)
	}
	c := s.f.Clone(v)
	for i, a := range v.Args {
		c.Args[i] = s.copyInto(b, a)
	}
	c.State = s.copyInto(b, v.State)
	*s.newestIn.at(v.ID) = b
	*s.copies.at(v.ID) = c
	return b.Append(c)
}
