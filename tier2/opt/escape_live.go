package opt

import (
	"math/bits"
	"slices"

	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// liveness finds the candidates, which are the values that may stand for a virtual object, and where each is live.
type liveness struct {
	candidates []*ssa.Value
	number     table[int32]      // one more than the place in candidates
	mentions   table[bool]       // the states that may name a candidate
	seenIn     table[*ssa.Block] // where the uses of each state were last counted
	stored     []*ssa.Field      // the fields that are stored to in candidates
	words      int               // in each set
	liveIn     table[uint64]     // a set for each block
	defined    table[uint64]     // a set for each block
}

// isRemovable reports whether v makes an object that may be kept virtual. The collector must see a
// java.lang.ref.Reference, to clear it and to queue it.
func isRemovable(v *ssa.Value) bool {
	if v.Op == ssa.OpNew {
		return v.Class.Block.Shape == layout.Instance
	}
	return v.Op == ssa.OpBox || isSmallAllocation(v)
}

// isMoved reports whether v is an allocation that escape analysis has moved, and that cannot collect.
func isMoved(v *ssa.Value) bool { return v.State == nil && (v.IsAllocation() || v.Op == ssa.OpBox) }

func (l *liveness) isCandidate(v *ssa.Value) bool {
	return int(v.ID) < len(l.number) && l.number[v.ID] != 0
}

func (l *liveness) mentionsCandidate(state *ssa.Value) bool {
	return int(state.ID) < len(l.mentions) && l.mentions[state.ID]
}

// track finds the candidates, and reports whether there are any.
func (l *liveness) track(f *ssa.Func) bool {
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
	return len(l.candidates) > 0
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
			live, defined := l.setOf(l.liveIn, b), l.setOf(l.defined, b)
			for _, s := range b.Succs {
				for i, word := range l.setOf(l.liveIn, s) {
					if more := word &^ defined[i] &^ live[i]; more != 0 {
						live[i], changed = live[i]|more, true
					}
				}
			}
		}
	}
}

func (l *liveness) findUses(b *ssa.Block) {
	for _, phi := range b.Phis {
		for i, a := range phi.Args {
			l.use(a, b.Preds[i])
		}
	}
	for _, v := range b.Values {
		if v.Op.IsDeoptInfo() {
			l.mentions[v.ID] = v.Op == ssa.OpVirtual || v.State != nil && l.mentions[v.State.ID] ||
				slices.ContainsFunc(v.Args, func(a *ssa.Value) bool { return l.isCandidate(a) || l.mentions[a.ID] })
			continue
		}
		l.useOperands(v, b)
		if v.Op == ssa.OpStore && v.Field != nil && l.isCandidate(v.Args[0]) && !slices.Contains(l.stored, v.Field) {
			l.stored = append(l.stored, v.Field)
		}
	}
}

// liveInto yields the candidates that are live at the start of b, its phis aside.
func (l *liveness) liveInto(b *ssa.Block) func(yield func(*ssa.Value) bool) {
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
