package opt

import (
	"slices"

	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// Register promotion keeps in a phi a field that a loop both reads and writes, so that it is loaded only once.
// The stores stay, since a trap or a poll in the loop must find memory up to date; see the pass "sinkstores".
//
//	loop { p.n = p.n + 1 }             t = p.n
//	                                   loop { t = t + 1; p.n = t }

// tryPromote notes that the field which v loads is to be promoted, if it can be and is worth it.
func (h *hoister) tryPromote(v *ssa.Value) bool {
	const limit = 4 // each takes a register
	l := h.loop
	if !v.Op.IsLoad() || h.writes&allMemory != 0 || l.HasInner || l.Header.Func.Irreducible {
		return false
	}
	isPromoted := slices.ContainsFunc(h.promoted, func(w *ssa.Value) bool { return w.Alias == v.Alias })
	if isPromoted || len(h.promoted) == limit || v.Block.Freq < l.Header.Freq/8 {
		return false
	}
	if !loop.IsOnlyPlace(l, v) || !h.makeSafeInFront(v) {
		return false
	}
	h.promoted = append(h.promoted, v)
	return true
}

// promote replaces the loop's loads of one field by what was last stored to it. It gives every block a phi for that,
// and leaves the needless ones to Clean.
func (o *Optimizer) promote(l *ssa.Loop, load *ssa.Value) {
	first := putInFront(l, o.f.Clone(load))
	carried := l.Header.NewPhi(first.Type, first, nil)
	carried.Facts = first.Facts
	atEnd := make([]*ssa.Value, len(l.Blocks))
	endOf := func(b *ssa.Block) *ssa.Value { return atEnd[b.Index-l.Header.Index] }
	for i, b := range l.Blocks {
		current := carried
		if b != l.Header {
			current = b.NewPhi(first.Type)
			for _, pred := range b.Preds {
				current.Args = append(current.Args, endOf(pred))
			}
		}
		for _, v := range o.takeValues(b) {
			b.Append(v)
			if !v.IsPlainAccess() || v.Alias != first.Alias {
				continue
			}
			if v.Op.IsStore() {
				current = b.Narrow(v.Kind, v.StoredValue())
			} else {
				v.ReplaceWith(current)
			}
		}
		atEnd[i] = current
	}
	carried.Args[ssa.BackEdge] = endOf(l.Latch())
}
