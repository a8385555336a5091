package opt

import (
	"slices"

	"github.com/moka/moka/tier2/ssa"
)

// The pass "assert" makes the code test the classes and the bounds that its proofs state, and crash if one is false.
// The checker takes those on trust, and a wrong one would otherwise read or write another object without a sign.
// It does nothing without Options.AssertProofs.
//
//	proof(a, i)            proof(a, i); if (!(i <u a.length)) crash
func (o *Optimizer) assertProofs() (changed bool) {
	if !o.options.AssertProofs {
		return false
	}
	for _, b := range o.f.Blocks {
		for i, proof := range slices.Backward(b.Values) {
			if proof.Op == ssa.OpProof && proof.Facts.NonNull {
				rest := b.SplitAt(i + 1)
				assertProof(b, proof).Goto(rest)
				changed = true
			}
		}
	}
	o.f.ProtectNew()
	return changed
}

// assertProof appends the tests of a proof to b, and returns the block in which they have passed.
func assertProof(b *ssa.Block, proof *ssa.Value) *ssa.Block {
	f, object := b.Func, proof.Args[0]
	assert := func(test *ssa.Value) {
		passed, failed := f.NewBlock(), f.NewBlock()
		b.If(test, passed, failed, 1)
		failed.Add(ssa.OpUnreachable, ssa.Void)
		failed.Exit()
		b = passed
	}
	if c := proof.Facts.Class; c != nil && c.Block.CheckOffset != 0 { // the test of another class may call a helper
		test := b.Add(ssa.OpInstanceOf, ssa.Int, object)
		test.Class = c
		assert(test)
	}
	if ofElement := len(proof.Args) == 2 && proof.Kind == 0; ofElement {
		index := b.BinaryConst(ssa.OpAdd, proof.Args[1], proof.Aux)
		assert(b.Cmp(ssa.Below, index, b.Add(ssa.OpLength, ssa.Int, object)))
	}
	return b
}
