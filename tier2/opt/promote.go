package opt

import (
	"slices"

	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// mayCarry reports whether the field that v loads, and the loop changes, can be read once in front of it.
func (h *hoister) mayCarry(v *ssa.Value) bool {
	const limit = 4 // each takes a register
	return v.Op.IsLoad() && h.writes&allMemory == 0 && !h.loop.HasInner && !v.Block.Func.Irreducible && len(h.carried) < limit && v.Block.Freq >= h.loop.Header.Freq/8 &&
		!slices.ContainsFunc(h.carried, func(w *ssa.Value) bool { return w.Alias == v.Alias }) && loop.IsOnlyPlace(h.loop, v) && h.isSafeInFront(v)
}

// carry replaces the loop's loads of one field by what was last stored to it. The stores stay.
func (o *Optimizer) carry(l *ssa.Loop, load *ssa.Value) {
	like := o.f.Clone(load)
	atEnd := make([]*ssa.Value, len(l.Blocks))
	endOf := func(b *ssa.Block) *ssa.Value { return atEnd[b.Index-l.Header.Index] }
	carried := l.Header.NewPhi(like.Type, putInFront(l, like), nil)
	carried.Facts = like.Facts
	for i, b := range l.Blocks {
		current := carried
		if i > 0 {
			current = b.NewPhi(like.Type)
			for _, pred := range b.Preds {
				current.Args = append(current.Args, endOf(pred))
			}
		}
		for _, v := range o.takeValues(b) {
			b.Append(v)
			switch {
			case !v.IsPlainAccess() || v.Alias != like.Alias:
			case v.Op.IsStore():
				current = b.Narrow(v.Kind, v.StoredValue())
			default:
				v.ReplaceWith(current)
			}
		}
		atEnd[i] = current
	}
	carried.Args[ssa.BackEdge] = endOf(l.Latch())
}

// sinkStores leaves only the last of the stores that a loop makes to a field, if nothing in it can look or stop.
func (o *Optimizer) sinkStores() (changed bool) {
	for _, l := range o.f.Loops {
		exit := loop.LastTest(l)
		if exit == nil || slices.ContainsFunc(l.Blocks, func(b *ssa.Block) bool {
			return b != exit && loop.HasExit(l, b) || slices.ContainsFunc(b.Values, func(v *ssa.Value) bool { return v.Op.NeedsState() })
		}) {
			continue
		}
		var after *ssa.Block
		for _, v := range exit.Values {
			if v.Op.IsStore() && loop.IsOnlyPlace(l, v) && loop.IsOnlyAccess(l, v) {
				if after == nil {
					after = exit.SplitEdge(1 - slices.Index(exit.Succs, l.Latch()))
				}
				after.Append(o.f.Clone(v))
				v.Remove()
				changed = true
			}
		}
	}
	return changed
}
