package opt

import (
	"math/bits"
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// numbering is the table for global value numbering: it finds equal values during a walk down the dominator tree.
// It is open-addressed and has no scopes. A value that no longer dominates the walk gives way to its equal.
type numbering struct {
	slots table[*ssa.Value]
	used  int
}

func (n *numbering) reset(values int) {
	n.slots.reset(max(64, 1<<bits.Len(uint(values))))
	n.used = 0
}

// isNumbered reports whether v's result depends only on its arguments.
func isNumbered(v *ssa.Value) bool {
	if v.Op == ssa.OpProof {
		return v.Kind == 0
	}
	return v.Op.IsPure() || v.Op.IsPinned() || v.Op.IsLoad() && v.Alias == ssa.Immutable && v.Order == ssa.Plain
}

// find returns an equal value that dominates b. If there is none it enters v, which the caller puts in b.
func (n *numbering) find(v *ssa.Value, b *ssa.Block) *ssa.Value {
	mask := uint64(len(n.slots) - 1)
	for i := hashValue(v); ; i++ {
		slot := &n.slots[i&mask]
		switch w := *slot; {
		case w == nil:
			if n.used < len(n.slots)*7/8 { // some slots stay empty, so that every search ends
				*slot = v
				n.used++
			}
			return nil
		case equalValues(v, w):
			if w.Block.Dominates(b) && (v.Op != ssa.OpPhi || w.Block == b) {
				return w
			}
			*slot = v
			return nil
		}
	}
}

// hashValue adds up terms for the arguments, so that their order does not count, and mixes the bits by multiplying.
func hashValue(v *ssa.Value) uint64 {
	const golden32, golden64 = 0x9e3779b9, 0x9e3779b97f4a7c15
	hash := uint64(v.Op) + uint64(v.Aux)<<8
	for _, a := range v.Args {
		hash += (uint64(a.ID) + 1) * (uint64(a.ID) + golden32)
	}
	return hash * golden64 >> 32
}

// equalValues reports whether w can stand for v, wherever it dominates it.
func equalValues(v, w *ssa.Value) bool {
	if v.Op != w.Op || v.Type != w.Type || v.Aux != w.Aux || v.Kind != w.Kind || v.Class != w.Class {
		return false
	}
	if v.Flags&^ssa.NotNull != w.Flags&^ssa.NotNull { // NotNull changes only how a result is computed
		return false
	}
	if v.Op == ssa.OpProof && !w.Facts.Implies(v.Facts) {
		return false
	}
	if v.Cond == w.Cond && slices.Equal(v.Args, w.Args) {
		return true
	}
	swaps := v.Op.Commutes() || v.Op == ssa.OpCmp && v.Cond == w.Cond.Swapped()
	return swaps && v.Args[0] == w.Args[1] && v.Args[1] == w.Args[0]
}
