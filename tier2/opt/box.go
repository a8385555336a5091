package opt

import (
	"slices"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// expandBoxes turns each box that escape analysis has left into a look in its cache, and else an allocation.
func (o *Optimizer) expandBoxes() (changed bool) {
	// Expanding adds the rest of a block to the end of the list.
	for i := 0; i < len(o.f.Blocks); i++ {
		b := o.f.Blocks[i]
		if at := slices.IndexFunc(b.Values, func(v *ssa.Value) bool { return v.Op == ssa.OpBox }); at >= 0 {
			expandBox(b, at)
			changed = true
		}
	}
	if changed {
		o.f.ProtectNew()
	}
	return changed
}

func expandBox(b *ssa.Block, at int) {
	f, box := b.Func, b.Values[at]
	x, cache := box.Args[0].Resolved(), box.Args[1]
	rest, cached, fresh := b.SplitAt(at+1), f.NewBlock(), f.NewBlock()
	b.Values = b.Values[:at]
	index := b.BinaryConst(ssa.OpSub, x, box.Aux)
	size := b.AsUnsigned(b.Unary(ssa.OpLength, ssa.Int, cache), x.Type)
	b.If(b.Cmp(ssa.Below, index, size), cached, fresh, 0.4)

	old := cached.Add(ssa.OpLoadElem, ssa.Ref, cache, cached.Unary(ssa.OpConvert, ssa.Int, index))
	old.Kind, old.Alias, old.Facts = layout.Reference, ssa.Immutable, exactFacts(box)
	cached.Goto(rest)

	made := fresh.Add(ssa.OpNew, ssa.Ref)
	made.Class, made.Facts, made.State = box.Class, old.Facts, box.State
	fresh.Store(box.Field, made, x, ssa.Plain)
	fresh.Add(ssa.OpPublish, ssa.Void, made)
	fresh.Goto(rest)

	phi := rest.NewPhi(ssa.Ref, old, made)
	phi.Facts = old.Facts
	box.ReplaceWith(phi)
}

// exactFacts describes what an allocation or a box gives.
func exactFacts(allocation *ssa.Value) ssa.Facts {
	return ssa.Facts{Class: allocation.Class, Exact: true, NonNull: true}
}
