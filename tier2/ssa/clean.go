package ssa

import (
	"math"
	"slices"
)

// Clean leaves the graph analysed and without waste: no branch on a constant, no jump to a block
// that has no other predecessor, no copy, no phi of one value, and no unused value without an effect.
func (f *Func) Clean() {
	for again := true; again; {
		for _, b := range f.Blocks {
			b.foldEnding()
		}
		f.Analyze()
		again = f.removeTrivialPhis()
	}
	for _, b := range f.Blocks[1:] {
		b.AbsorbSuccessors(math.MaxInt)
	}
	f.Analyze()
	f.removeDeadValues()
}

// foldEnding turns an ending with only one possible outcome into a jump.
func (b *Block) foldEnding() {
	switch b.Kind {
	case BlockIf:
		if c := b.Control.Resolved(); c.Op == OpConst {
			b.KeepOnly(boolToInt(c.Aux == 0))
		}
	case BlockSwitch:
		if c := b.Control.Resolved(); c.Op == OpConst {
			b.KeepOnly(b.SuccFor(int32(c.Aux)))
		}
	case BlockTry:
		if len(b.Values) == 0 || !b.Last().Op.Throws() {
			b.KeepOnly(0)
		}
	}
}

// removeTrivialPhis replaces the phis that merge only one value. It reports whether any became a constant,
// so that a branch may fold.
func (f *Func) removeTrivialPhis() (madeConstant bool) {
	for again := true; again; {
		again = false
		for _, b := range f.Blocks {
			for _, phi := range b.Phis {
				if phi.Op != OpPhi {
					continue
				}
				if only := phi.OnlyInput(); only != nil {
					phi.ReplaceWith(only)
					again = true
					madeConstant = madeConstant || only.Op == OpConst
				}
			}
		}
	}
	return madeConstant
}

// OnlyInput returns the one value other than itself that a phi merges, or nil if there are more.
func (v *Value) OnlyInput() *Value {
	var only *Value
	for _, a := range v.Args {
		a = a.Resolved()
		if a != v && a != only {
			if only != nil {
				return nil
			}
			only = a
		}
	}
	return only
}

// AbsorbSuccessors appends to b the blocks that it jumps to and nothing else does.
// It stops at one that has more values than largest.
func (b *Block) AbsorbSuccessors(largest int) {
	for b.Kind == BlockGoto && len(b.Succs) == 1 {
		next := b.Succs[0]
		if len(next.Preds) != 1 || len(next.Values) > largest {
			return
		}
		for _, phi := range next.Phis {
			phi.ReplaceWith(phi.Args[0])
		}
		for _, v := range next.Values {
			b.Append(v)
		}
		next.Phis, next.Values, next.Preds = next.Phis[:0], next.Values[:0], next.Preds[:0]
		b.TakeEnding(next)
	}
}

// removeDeadValues is dead code elimination by mark and sweep. It marks from the effects and the branches,
// and on the way counts uses and resolves copies.
func (f *Func) removeDeadValues() {
	work := f.spareValues[:0]
	for _, b := range f.Blocks {
		for _, v := range b.Phis {
			v.Uses = 0
		}
		for _, v := range b.Values {
			v.Uses = 0
			if v.HasEffect() {
				work = append(work, v)
			}
		}
	}
	use := func(v *Value) {
		v.Uses++
		if v.Uses == 1 && !v.HasEffect() {
			work = append(work, v)
		}
	}
	for _, b := range f.Blocks {
		if b.Control != nil {
			b.Control = b.Control.Resolved()
			use(b.Control)
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		v.ResolveArgs()
		if v.Op == OpProof { // its accesses use the same values
			continue
		}
		for _, a := range v.Args {
			use(a)
		}
		if v.Proof != nil {
			use(v.Proof)
		}
		if v.State != nil {
			use(v.State)
		}
	}
	f.spareValues = work
	f.sweep()
}

func (f *Func) sweep() {
	dead := func(v *Value) bool {
		if v.Uses > 0 || v.HasEffect() {
			return false
		}
		v.Block = nil
		return true
	}
	for _, b := range f.Blocks {
		b.Phis = slices.DeleteFunc(b.Phis, dead)
		b.Values = slices.DeleteFunc(b.Values, dead)
	}
}

func boolToInt(b bool) int {
	if b {
		return 1
	}
	return 0
}
