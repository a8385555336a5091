package opt

import (
	"slices"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// The pass "boxes" lowers each OpBox that escape analysis has left, into what Integer.valueOf and its like do.
//
//	b = box(x)             b = x+128 <u cache.length ? cache[x+128] : new Integer(x)
//
// The allocation takes over the frame state of the box, and so is a moved one if the box was.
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

// expandBox expands value number at of b.
func expandBox(b *ssa.Block, at int) {
	const hitRate = 0.4
	f, box := b.Func, b.Values[at]
	x, cache := box.Args[0].Resolved(), box.Args[1]
	facts := exactFacts(box)
	rest := b.SplitAt(at + 1)
	hit, miss := f.NewBlock(), f.NewBlock()

	b.Values = b.Values[:at]
	index := b.BinaryConst(ssa.OpSub, x, box.Aux)
	size := b.AsUnsigned(b.Unary(ssa.OpLength, ssa.Int, cache), x.Type)
	b.If(b.Cmp(ssa.Below, index, size), hit, miss, hitRate)

	cached := hit.Add(ssa.OpLoadElem, ssa.Ref, cache, hit.Unary(ssa.OpConvert, ssa.Int, index))
	cached.Kind, cached.Alias, cached.Facts = layout.Reference, ssa.Immutable, facts
	hit.Goto(rest)

	fresh := miss.Add(ssa.OpNew, ssa.Ref)
	fresh.Class, fresh.Facts, fresh.State = box.Class, facts, box.State
	miss.Store(box.Field, fresh, x, ssa.Plain)
	miss.Add(ssa.OpPublish, ssa.Void, fresh)
	miss.Goto(rest)

	phi := rest.NewPhi(ssa.Ref, cached, fresh)
	phi.Facts = facts
	box.ReplaceWith(phi)
}
