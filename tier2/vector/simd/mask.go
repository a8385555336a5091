package simd

import (
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// Mask is a set of lanes: those in which Bits is all ones or, if it is Negated, all zeros.
// Negating thus costs nothing, and most users of a mask can absorb it.
type Mask struct {
	Bits    *ssa.Value
	Negated bool
}

// Not returns the other lanes.
func (m Mask) Not() Mask { return Mask{m.Bits, !m.Negated} }

// Materialize returns the vector that is all ones in the lanes of m, and all zeros in the others.
func (b *Builder) Materialize(m Mask) *ssa.Value {
	if m.Negated {
		return b.Bitwise(ssa.OpXor, m.Bits, b.Constant(layout.Byte, -1))
	}
	return m.Bits
}

// And returns the lanes that are in both masks.
func (b *Builder) And(x, y Mask) Mask {
	if x.Negated && y.Negated {
		return Mask{Bits: b.Bitwise(ssa.OpOr, x.Bits, y.Bits), Negated: true}
	}
	return Mask{Bits: b.Bitwise(ssa.OpAnd, b.Materialize(x), b.Materialize(y))}
}

// Or returns the lanes that are in either mask. The first may be the zero Mask, so that a loop can gather several.
func (b *Builder) Or(x, y Mask) Mask {
	switch {
	case x.Bits == nil:
		return y
	case x.Negated && y.Negated:
		return Mask{Bits: b.Bitwise(ssa.OpAnd, x.Bits, y.Bits), Negated: true}
	}
	return Mask{Bits: b.Bitwise(ssa.OpOr, b.Materialize(x), b.Materialize(y))}
}

// Xor returns the lanes that are in just one of the masks.
func (b *Builder) Xor(x, y Mask) Mask {
	return Mask{Bits: b.Bitwise(ssa.OpXor, x.Bits, y.Bits), Negated: x.Negated != y.Negated}
}

// SplatMask returns all lanes of a size if the scalar test is 1, and none if it is 0.
func (b *Builder) SplatMask(test *ssa.Value, size int) Mask {
	return Mask{Bits: b.Splat(SignedLane(min(size, 4)), b.Block.Unary(ssa.OpNeg, ssa.Int, test))}
}

// MaskToBits returns a long with Unit.BitsPerMaskByte bits for each byte of m.
func (b *Builder) MaskToBits(m Mask) *ssa.Value {
	return b.add(instruction{op: ssa.OpLaneBits, lane: layout.Byte}, ssa.Long, b.Materialize(m))
}

// AnyLane returns the scalar test that m is not empty.
func (b *Builder) AnyLane(m Mask) *ssa.Value {
	return b.Block.Cmp(ssa.Ne, b.MaskToBits(m), b.Block.Func.Long(0))
}

// Blend returns x in the lanes of m, and y in the others.
func (b *Builder) Blend(lane layout.Kind, m Mask, x, y *ssa.Value) *ssa.Value {
	if m.Negated {
		x, y = y, x
	}
	switch {
	case x == y:
		return x
	case isFilledWith(y, 0):
		return b.Bitwise(ssa.OpAnd, m.Bits, x)
	}
	return b.emit(instruction{op: ssa.OpBlend, lane: lane}, m.Bits, x, y)
}

// Compare returns the lanes in which "x c y" holds. Integers have a sign unless c or their lane says otherwise.
func (b *Builder) Compare(c ssa.Cond, lane layout.Kind, x, y *ssa.Value) Mask {
	if lane.IsFloat() {
		if c&ssa.Unordered != 0 { // so that a test and its opposite share an instruction
			return b.compare(c.Negated(ssa.Float), lane, x, y).Not()
		}
		return b.compare(c, lane, x, y)
	}

	// The only instructions for integers test for equality and for the signed "greater".
	signed, relation := SignedLane(SizeOf(lane)), c.Outcomes()
	if (c.IsUnsigned() || lane != signed) && relation != ssa.Eq && relation != ssa.Ne {
		x = b.flipSign(signed, x)
		y = b.flipSign(signed, y)
	}
	negated := relation == ssa.Ne || relation == ssa.Le || relation == ssa.Ge
	if negated {
		relation = relation.Negated(ssa.Int)
	}
	if relation == ssa.Lt {
		relation, x, y = ssa.Gt, y, x
	}
	m := b.compare(relation, signed, x, y)
	m.Negated = negated
	return m
}

func (b *Builder) compare(c ssa.Cond, lane layout.Kind, x, y *ssa.Value) Mask {
	return Mask{Bits: b.emit(instruction{op: ssa.OpLaneCmp, lane: lane, cond: c}, x, y)}
}

// flipSign flips the highest bit of each lane, which turns the unsigned order into the signed one.
func (b *Builder) flipSign(lane layout.Kind, x *ssa.Value) *ssa.Value {
	return b.hoistedFor(x).Lanewise(ssa.OpXor, lane, x, b.Constant(lane, -1<<(8*lane.Size()-1)))
}
