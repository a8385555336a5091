package ssa

import (
	"slices"

	"github.com/moka/moka/internal/runtime/layout"
)

// No access checks its operands, so each names an OpProof: the point from which it is known to be safe.
// A proof never moves. To move an access above its proof, a pass must make a new one, and a Prover says where it may.

// Needs returns what must hold of the first argument for v to be safe, and how many arguments its proof names.
// That is zero unless v is an access.
func (v *Value) Needs() (need Facts, operands int) {
	switch v.Op {
	case OpClassOf:
		return Facts{NonNull: true}, 1
	case OpInstanceOf:
		if v.Flags&NotNull != 0 {
			return Facts{NonNull: true}, 1
		}
	case OpLength:
		return Facts{NonNull: true, Elements: AnyElements}, 1
	case OpLoad, OpStore:
		return Facts{NonNull: true, Class: v.Field.Class}, 1
	case OpLoadElem, OpStoreElem:
		return Facts{NonNull: true, Elements: v.Kind}, 2
	case OpVectorLoad, OpVectorStore:
		return Facts{NonNull: true, Elements: AnyElements}, 2
	case OpLoadRaw, OpStoreRaw, OpCompareAndSet, OpCompareAndExchange, OpGetAndAdd, OpGetAndSet:
		return Facts{NonNull: v.Flags&(Absolute|MaybeAbsolute) == 0}, 2
	}
	return Facts{}, 0
}

// IsAccess reports whether v needs a proof.
func (v *Value) IsAccess() bool {
	_, operands := v.Needs()
	return operands > 0
}

// Dereferences reports whether v is safe only if its argument i is not null.
func (v *Value) Dereferences(i int) bool {
	switch v.Op {
	case OpProof:
		return i == 0 && v.Facts.NonNull
	case OpLock, OpThrow:
		return true
	case OpArrayCopy:
		return i == 0 || i == 2
	case OpCall:
		return i == 0 && v.Dispatch == Virtual
	}
	need, _ := v.Needs()
	return i == 0 && need.NonNull
}

// IsProtected reports whether the access v names a proof of all that it needs.
func (v *Value) IsProtected() bool {
	need, operands := v.Needs()
	if v.Proof == nil {
		return false
	}
	proof := v.Proof.Resolved()
	same := func(x, y *Value) bool { return x.Resolved() == y.Resolved() }
	if proof.Op != OpProof || !slices.EqualFunc(proof.Args, v.Args[:operands], same) {
		return false
	}
	coversPlace := operands == 1 || proof.Aux == v.Aux && proof.Kind == v.extent()
	return coversPlace && proof.Facts.Implies(need)
}

// extent is the Kind of the proof of an access with two operands. That of a whole element has none.
func (v *Value) extent() layout.Kind {
	if v.Op == OpLoadElem || v.Op == OpStoreElem {
		return 0
	}
	return v.Kind
}

// newProof makes the proof that v needs, in no block.
func (f *Func) newProof(v *Value) *Value {
	need, operands := v.Needs()
	proof := f.NewValue(OpProof, Void, v.Args[:operands]...)
	proof.Origin = v.Origin
	proof.Facts = v.Args[0].Resolved().Facts.And(need)
	if !proof.Facts.Implies(need) { // the two contradict each other, so this code never runs
		proof.Facts = need
	}
	if operands == 2 {
		proof.Aux, proof.Kind = v.Aux, v.extent()
	}
	return proof
}

// AppendSafe appends v, which the caller knows to be safe at the end of b. If v is an access, and has no proof or one
// that no longer fits its operands, a new proof goes before it.
func (b *Block) AppendSafe(v *Value) *Value {
	if v.IsAccess() && !v.IsProtected() {
		v.Proof = b.Append(b.Func.newProof(v))
	}
	return b.Append(v)
}

// ProtectNew gives a proof to each access that has none. The caller knows them to be safe where they are.
func (f *Func) ProtectNew() {
	atRefine := f.proveAtRefines()
	for _, b := range f.Blocks {
		f.spareValues = append(f.spareValues[:0], b.Values...)
		b.Values = b.Values[:0]
		for _, v := range f.spareValues {
			if v.Proof == nil {
				b.AppendSafe(v)
			} else {
				b.Append(v)
			}
			if v.Op == OpRefine && atRefine[v] != nil {
				b.Append(atRefine[v])
			}
		}
	}
}

// proveAtRefines gives a proof to each access whose object is an OpRefine that says enough. It returns the proof of
// each such OpRefine, which belongs there: just below the test or the cast, where it holds the accesses back least.
func (f *Func) proveAtRefines() (proofs map[*Value]*Value) {
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			need, operands := v.Needs()
			if operands != 1 || v.Proof != nil {
				continue
			}
			object := v.Args[0]
			if object.Op != OpRefine || !object.Facts.Implies(need) {
				continue
			}
			if proofs == nil {
				proofs = map[*Value]*Value{}
			}
			if proofs[object] == nil {
				proofs[object] = f.newProof(v)
			}
			v.Proof = proofs[object]
		}
	}
	return proofs
}
