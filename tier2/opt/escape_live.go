package opt

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/tier2/ssa"
)

// liveness finds the candidates, which are the values that may stand for a virtual object, and where each is live.
// An object that is dead at a merge then needs no materialisation there. It is backward dataflow on bit sets.
type liveness struct {
	candidates []*ssa.Value
	number     table[int32]      // one more than the place in candidates
	mentions   table[bool]       // the frame states that may name a candidate
	seenIn     table[*ssa.Block] // where the uses of each frame state were last counted
	stored     []*ssa.Field      // the fields that are stored to in candidates
	words      int               // in each set of candidates
	liveIn     table[uint64]     // a set for each block
	defined    table[uint64]     // a set for each block
}

func (l *liveness) isCandidate(v *ssa.Value) bool           { return l.number.get(v.ID) != 0 }
func (l *liveness) mentionsCandidate(state *ssa.Value) bool { return l.mentions.get(state.ID) }

// findCandidates finds the removable allocations, the phis that merge candidates, and the loads from candidates.
func (l *liveness) findCandidates(f *ssa.Func) {
	l.candidates, l.stored = l.candidates[:0], l.stored[:0]
	l.number.reset(f.NumValues())
	for before := -1; before != len(l.candidates); {
		before = len(l.candidates)
		for _, b := range f.Blocks {
			for v := range b.All {
				if v.Type != ssa.Ref || l.isCandidate(v) {
					continue
				}
				derived := v.Op == ssa.OpPhi || v.Op == ssa.OpLoad || v.Op == ssa.OpLoadElem
				if isRemovable(v) || derived && slices.ContainsFunc(v.Args, l.isCandidate) {
					l.candidates = append(l.candidates, v)
					l.number[v.ID] = int32(len(l.candidates))
				}
			}
		}
	}
}

// storedFields returns the fields of an instance of c that may hold something other than zero while it is virtual.
func (l *liveness) storedFields(c *class.Class) (fields []*ssa.Field) {
	for _, f := range l.stored {
		if c.IsSubtypeOf(f.Class) {
			fields = append(fields, f)
		}
	}
	return fields
}

func (l *liveness) setOf(sets []uint64, b *ssa.Block) []uint64 {
	return sets[int(b.ID)*l.words:][:l.words]
}

func (l *liveness) add(sets []uint64, b *ssa.Block, v *ssa.Value) {
	n := l.number[v.ID] - 1
	l.setOf(sets, b)[n/64] |= 1 << (n % 64)
}

// use counts v as used in b. A state's arguments are used wherever the state is.
func (l *liveness) use(v *ssa.Value, b *ssa.Block) {
	switch {
	case l.isCandidate(v) && v.Block != b:
		l.add(l.liveIn, b, v)
	case l.mentions[v.ID] && l.seenIn[v.ID] != b:
		l.seenIn[v.ID] = b
		l.useOperands(v, b)
	}
}

func (l *liveness) useOperands(v *ssa.Value, b *ssa.Block) {
	for _, a := range v.Args {
		l.use(a, b)
	}
	if v.State != nil {
		l.use(v.State, b)
	}
}

func (l *liveness) findLiveness(f *ssa.Func) {
	l.words = (len(l.candidates) + 63) / 64
	l.liveIn.reset(f.NumBlocks() * l.words)
	l.defined.reset(f.NumBlocks() * l.words)
	l.mentions.reset(f.NumValues())
	l.seenIn.reset(f.NumValues())
	for _, v := range l.candidates {
		l.add(l.defined, v.Block, v)
	}
	for _, b := range f.Blocks {
		l.findUses(b)
	}
	for changed := true; changed; {
		changed = false
		for _, b := range slices.Backward(f.Blocks) {
			changed = l.updateLiveIn(b) || changed
		}
	}
}

// updateLiveIn adds to b's set what is live into its successors, and not defined in b.
func (l *liveness) updateLiveIn(b *ssa.Block) (changed bool) {
	live, defined := l.setOf(l.liveIn, b), l.setOf(l.defined, b)
	for _, s := range b.Succs {
		for i, word := range l.setOf(l.liveIn, s) {
			if more := word &^ defined[i] &^ live[i]; more != 0 {
				live[i] |= more
				changed = true
			}
		}
	}
	return changed
}

func (l *liveness) findUses(b *ssa.Block) {
	for _, phi := range b.Phis {
		for i, a := range phi.Args {
			l.use(a, b.Preds[i])
		}
	}
	for _, v := range b.Values {
		if v.Op.IsDeoptInfo() {
			inCaller := v.State != nil && l.mentions[v.State.ID]
			leadsToCandidate := func(a *ssa.Value) bool { return l.isCandidate(a) || l.mentions[a.ID] }
			l.mentions[v.ID] = v.Op == ssa.OpVirtual || inCaller || slices.ContainsFunc(v.Args, leadsToCandidate)
			continue
		}
		l.useOperands(v, b)
		if v.Op == ssa.OpStore && v.Field != nil && l.isCandidate(v.Args[0]) && !slices.Contains(l.stored, v.Field) {
			l.stored = append(l.stored, v.Field)
		}
	}
}

// liveInto yields the candidates that are live at the start of b, its phis aside.
func (l *liveness) liveInto(b *ssa.Block) iter.Seq[*ssa.Value] {
	return func(yield func(*ssa.Value) bool) {
		for i, word := range l.setOf(l.liveIn, b) {
			for ; word != 0; word &= word - 1 {
				if !yield(l.candidates[i*64+bits.TrailingZeros64(word)]) {
					return
				}
			}
		}
	}
}
