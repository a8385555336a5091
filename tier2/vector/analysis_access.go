package vector

import (
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/loop"
	"github.com/moka/moka/tier2/ssa"
)

// element names a place in an array. Two accesses with equal elements go to the same place in every iteration.
type element struct {
	array, index *expr
	kind         layout.Kind
}

// access is a load or a store of an element.
type access struct {
	element
	alias   ssa.Alias
	blocks  []*ssa.Block // where the scalar loop makes it; a merged store has several
	inRange *expr        // its range check

	// affine tells that the array is invariant and the index predictable, so all its places are known before the loop.
	affine bool
	// The index is base+offset. The offset is small, and zero unless the access is affine.
	base   *expr
	offset int64

	loaded      *expr // of a load
	value, when *expr // of a store: what it writes, and its predicate
	// forwarded marks a load of what the last iteration has stored, which is kept in a register instead.
	forwarded bool
	// rerolled marks a load that also stands for those of all the elements between its own. See reroll.
	rerolled bool
}

// longestStride bounds the strides that are served by shuffling whole vectors.
const longestStride = 8

// newAccess describes the load or store v.
func newAccess(g *graph, v *ssa.Value, array, index *expr) (*access, error) {
	a := &access{
		element: element{array, index, v.Kind},
		alias:   v.Alias,
		blocks:  []*ssa.Block{v.Block},
		affine:  array.isInvariant() && index.isPredictable(),
		base:    index,
	}
	const nearby = 1 << 16
	if n, ok := index.args[1].constant(); ok && a.affine && index.op == ssa.OpAdd && -nearby < n && n < nearby {
		a.base, a.offset = index.args[0], n
	}
	length := g.length(array)
	if a.isCharOfString() {
		if !a.affine || index.isUniform() {
			return nil, errStringIndex
		}
		length = g.binary(ssa.OpShr, length, g.int(1))
	}
	a.inRange = g.compare(ssa.Below, index, length)
	return a, nil
}

func (a *access) isStore() bool { return a.value != nil }

// isCharOfString reports whether the elements are chars that lie in an array of bytes.
func (a *access) isCharOfString() bool { return a.alias != ssa.Elements(a.kind) }

// isGather reports whether the lanes of a load that is not uniform must be loaded one by one.
func (a *access) isGather() bool {
	isStrided := a.array.isUniform() && a.index.isAffine() && abs(a.index.stride) <= longestStride
	return !isStrided || ssa.TypeOf(a.kind) == ssa.Ref
}

// elementIndex returns the index of a load or a store, if it is of an element or of a char of a string.
func elementIndex(v *ssa.Value) (index *ssa.Value, ok bool) {
	if v.Op == ssa.OpLoadElem || v.Op == ssa.OpStoreElem {
		return v.Args[1], v.Aux == 0
	}
	// The JDK reads and writes a char of a string as a raw access to its bytes, at the offset (long) index << 1.
	if !v.Op.IsRawAccess() || v.Kind != layout.Char || v.Flags != 0 {
		return nil, false
	}
	if v.Alias != ssa.Elements(layout.Byte) || v.Aux != int64(layout.ArrayBase(layout.Char)) {
		return nil, false
	}
	offset := v.Args[1]
	if n, ok := offset.ConstOperand(ssa.OpShl); ok && n == 1 && offset.Args[0].Op == ssa.OpZeroExtend {
		return offset.Args[0].Args[0], true
	}
	return nil, false
}

// isArrayOnEveryPath reports whether the array of an access is what the access needs, whichever path an iteration
// takes. It must be an invariant, or a row of one. Indices, and whether a row is null, are checked as the loop runs.
func isArrayOnEveryPath(l *ssa.Loop, v *ssa.Value) bool {
	array, depth := v.Args[0], 0
	for !loop.IsInvariant(l, array) {
		if array.Op != ssa.OpLoadElem {
			return false
		}
		array = array.Args[0]
		depth++
	}
	need, _ := v.Needs()
	need = need.And(ssa.Facts{Elements: ssa.AnyElements})
	hasType := ssa.TypeProver(func(facts ssa.Facts) bool {
		for range depth {
			facts = facts.Element()
		}
		return facts.ImpliesType(need)
	})
	return hasType.HoldsAfter(array, l.Preheader()) && ssa.NonNullProver().HoldsAfter(array, l.Preheader())
}
