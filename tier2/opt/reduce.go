package opt

import (
	"math/bits"
	"unsafe"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// reduce is the part of simplifying that needs what the tests above v imply. It returns a value to use for v,
// or nil if v stays. It may also improve v in place.
func (p *propagator) reduce(b *ssa.Block, v *ssa.Value) *ssa.Value {
	f := p.f
	switch v.Op {
	case ssa.OpInstanceOf:
		decided := b.DecideInstanceOf(v, p.facts(v.Args[0]))
		if decided == nil && v.Flags&ssa.NotNull != 0 && v.Class.IsLeaf() { // one load serves a chain of such tests
			return b.Cmp(ssa.Eq, b.Unary(ssa.OpClassOf, ssa.Int, v.Args[0]), f.ClassConst(v.Class))
		}
		return decided
	case ssa.OpClassOf:
		if facts := p.facts(v.Args[0]); facts.Exact {
			return f.ClassConst(facts.Class)
		}
	case ssa.OpIsSubtype:
		if checksStoreOfOwnElement(v) {
			return f.Bool(true)
		}
	case ssa.OpSelect:
		if holds, known := p.decide(v.Args[0]); known {
			return b.Select(f.Bool(holds), v.Args[1], v.Args[2])
		}
	case ssa.OpOverflows:
		x, y := v.Args[0], v.Args[1]
		if _, fits := ssa.ExactInterval(ssa.Op(v.Aux), x.Type, p.interval(x), p.interval(y)); fits {
			return f.Bool(false)
		}
	case ssa.OpLoadElem, ssa.OpStoreElem:
		if v.Type == ssa.Ref {
			v.Facts = v.Facts.And(p.facts(v.Args[0]).Element())
		}
		if p.last {
			p.foldIndex(v)
		}
	default:
		if v.Type.IsInteger() && len(v.Args) > 0 && v.Args[0].Type.IsInteger() {
			return p.reduceInteger(b, v)
		}
	}
	return nil
}

// foldIndex moves a constant part of an element's index into its address, if the rest is not negative.
func (p *propagator) foldIndex(access *ssa.Value) {
	const limit = 1 << 16
	index := access.Args[1]
	n, ok := index.ConstOperand(ssa.OpAdd)
	if ok && -limit < n && n < limit && p.interval(index.Args[0]).Lo >= 0 {
		access.Args[1] = index.Args[0]
		access.Aux += n
	}
}

// reduceInteger uses the interval of v's first argument.
func (p *propagator) reduceInteger(b *ssa.Block, v *ssa.Value) *ssa.Value {
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	r := p.interval(x)
	switch v.Op {
	case ssa.OpDiv, ssa.OpRem:
		if r.Lo >= 0 && y.Op == ssa.OpConst && y.Aux > 0 {
			return reduceDivision(b, v, r.Hi)
		}
	case ssa.OpConvert:
		if v.Type == ssa.Long && r.Lo >= 0 {
			return b.Unary(ssa.OpZeroExtend, ssa.Long, x)
		}
	case ssa.OpAnd:
		possible := uint64(1)<<r.MagnitudeBits() - 1
		if y.Op == ssa.OpConst && r.Lo >= 0 && possible&^uint64(y.Aux) == 0 {
			return x
		}
	case ssa.OpNarrow:
		if r.Within(ssa.IntervalOfKind(v.Kind, ssa.Int)) {
			return x
		}
	case ssa.OpAbs:
		if r.Lo >= 0 {
			return x
		}
	case ssa.OpMin:
		lesser, _ := p.inOrder(x, y)
		return lesser
	case ssa.OpMax:
		_, greater := p.inOrder(x, y)
		return greater
	}
	return nil
}

// reduceDivision takes a division of a number from zero to most, by a positive constant.
func reduceDivision(b *ssa.Block, v *ssa.Value, most int64) *ssa.Value {
	x, y := v.Args[0], v.Args[1]
	switch {
	case bits.OnesCount64(uint64(y.Aux)) != 1:
		v.Aux = int64(max(bits.Len64(uint64(most)), 1)) // the back end has a shorter way for a small dividend
		return nil
	case v.Op == ssa.OpDiv:
		return b.Binary(ssa.OpUDiv, x, y) // which becomes a shift
	}
	return b.Binary(ssa.OpURem, x, y) // which becomes a mask
}

// inOrder sorts two integers, or returns nil if their order is unknown.
func (k *knowledge) inOrder(x, y *ssa.Value) (lesser, greater *ssa.Value) {
	switch {
	case k.proves(ssa.Ge, x, y):
		return y, x
	case k.proves(ssa.Le, x, y):
		return x, y
	}
	return nil, nil
}

// checksStoreOfOwnElement reports whether an OpIsSubtype is the store check of a[i] = a[j], which always passes.
func checksStoreOfOwnElement(test *ssa.Value) bool {
	const elementOffset = int64(unsafe.Offsetof(layout.Class{}.Element))
	objectClass, elementClass := test.Args[0], test.Args[1]
	if objectClass.Op != ssa.OpClassOf || elementClass.Op != ssa.OpLoadMeta || elementClass.Aux != elementOffset {
		return false
	}
	object, arrayClass := objectClass.Args[0], elementClass.Args[0]
	return arrayClass.Op == ssa.OpClassOf && object.Op == ssa.OpLoadElem && object.Args[0] == arrayClass.Args[0]
}
