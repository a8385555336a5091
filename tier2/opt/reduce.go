package opt

import (
	"math/bits"
	"unsafe"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// reduce is the part of simplifying that needs what the tests above v have taught. It returns nil if v stays.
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
		// An element of an array may be stored back into it.
		if object, array, ok := storeCheckOperands(v); ok && object.Op == ssa.OpLoadElem && object.Args[0] == array {
			return f.Bool(true)
		}
	case ssa.OpSelect:
		if holds, known := p.decide(v.Args[0]); known {
			return b.Select(f.Bool(holds), v.Args[1], v.Args[2])
		}
	case ssa.OpOverflows:
		if _, ok := ssa.ExactInterval(ssa.Op(v.Aux), v.Args[0].Type, p.interval(v.Args[0]), p.interval(v.Args[1])); ok {
			return f.Bool(false)
		}
	case ssa.OpLoadElem, ssa.OpStoreElem:
		if v.Type == ssa.Ref {
			v.Facts = v.Facts.And(p.facts(v.Args[0]).Element())
		}
		p.foldIndex(v)
	default:
		if v.Type.IsInteger() && len(v.Args) > 0 && v.Args[0].Type.IsInteger() {
			return p.reduceInteger(b, v, p.interval(v.Args[0]))
		}
	}
	return nil
}

// foldIndex moves a constant part of an element's index into its address.
func (p *propagator) foldIndex(access *ssa.Value) {
	const limit = 1 << 16
	index := access.Args[1]
	if n, ok := index.ConstOperand(ssa.OpAdd); ok && p.last && -limit < n && n < limit && p.interval(index.Args[0]).Lo >= 0 {
		access.Args[1], access.Aux = index.Args[0], access.Aux+n
	}
}

func (p *propagator) reduceInteger(b *ssa.Block, v *ssa.Value, r ssa.Interval) *ssa.Value {
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	switch v.Op {
	case ssa.OpDiv, ssa.OpRem:
		if r.Lo >= 0 && y.Op == ssa.OpConst && y.Aux > 0 && bits.OnesCount64(uint64(y.Aux)) == 1 {
			if v.Op == ssa.OpDiv {
				return b.Binary(ssa.OpUDiv, x, y)
			}
			return b.Binary(ssa.OpURem, x, y)
		}
		if r.Lo >= 0 && y.Op == ssa.OpConst && y.Aux > 0 {
			v.Aux = int64(max(bits.Len64(uint64(r.Hi)), 1))
		}
	case ssa.OpConvert:
		if v.Type == ssa.Long && r.Lo >= 0 {
			return b.Unary(ssa.OpZeroExtend, ssa.Long, x)
		}
	case ssa.OpAnd:
		if y.Op == ssa.OpConst && r.Lo >= 0 && (uint64(1)<<r.MagnitudeBits()-1)&^uint64(y.Aux) == 0 {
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
	case ssa.OpMin, ssa.OpMax:
		if p.proves(ssa.Ge, x, y) {
			x, y = y, x
		} else if !p.proves(ssa.Le, x, y) {
			break
		}
		if v.Op == ssa.OpMin {
			return x
		}
		return y
	}
	return nil
}

// storeCheckOperands matches the test that an object may be stored in an array.
func storeCheckOperands(test *ssa.Value) (object, array *ssa.Value, ok bool) {
	sub, element := test.Args[0], test.Args[1]
	if sub.Op != ssa.OpClassOf || element.Op != ssa.OpLoadMeta || element.Aux != int64(unsafe.Offsetof(layout.Class{}.Element)) || element.Args[0].Op != ssa.OpClassOf {
		return nil, nil, false
	}
	return sub.Args[0], element.Args[0].Args[0], true
}
