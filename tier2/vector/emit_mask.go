package vector

import (
	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/vector/simd"
)

// masker emits predicates as masks. A mask has the lanes of the values that it compares, and is widened or narrowed
// to those of the values that it selects.
type masker struct {
	geometry
	scopes  *scopes
	scalars *scalarizer
	vectors *widener
	known   map[registerKey]simd.Mask
}

// register returns one register of the mask of a predicate, in lanes of a size.
func (m *masker) register(p *expr, size, register int) simd.Mask {
	key := keyOf(p, size, register)
	mask, ok := m.known[key]
	if !ok {
		mask = m.compute(m.scopes.of(p.loop).Builder, p, size, key.register)
		m.known[key] = mask
	}
	return mask
}

// whereTrue emits into b a mask that is empty just if p holds in no iteration.
func (m *masker) whereTrue(b *simd.Builder, p *expr) simd.Mask { return m.union(b, p, true) }

// whereFalse emits into b a mask that is empty just if p holds in every iteration.
func (m *masker) whereFalse(b *simd.Builder, p *expr) simd.Mask { return m.union(b, p, false) }

func (m *masker) union(b *simd.Builder, p *expr, outcome bool) (all simd.Mask) {
	size := m.laneSize(p)
	for register := range m.registers(size) {
		mask := m.register(p, size, register)
		if !outcome {
			mask = mask.Not()
		}
		all = b.Or(all, mask)
	}
	return all
}

func (m *masker) compute(b *simd.Builder, p *expr, size, register int) simd.Mask {
	m.requireLanes(size)
	switch own := m.laneSize(p); {
	case p.isUniform():
		return b.SplatMask(m.scalars.first(p), size)
	case size > own:
		mask := m.register(p, size/2, register/2)
		mask.Bits = b.Widen(simd.SignedLane(size), simd.SignedLane(size/2), mask.Bits, register%2)
		return mask
	case size < own:
		mask := m.register(p, 2*size, 2*register)
		second := m.register(p, 2*size, 2*register+1)
		mask.Bits = b.Narrow(simd.SignedLane(size), simd.SignedLane(2*size), mask.Bits, second.Bits)
		return mask
	case p.op == ssa.OpCmp:
		return m.compare(b, p, size, register)
	}
	x := m.register(p.args[0], size, register)
	y := m.register(p.args[1], size, register)
	switch p.op {
	case ssa.OpAnd:
		return b.And(x, y)
	case ssa.OpOr:
		return b.Or(x, y)
	}
	return b.Xor(x, y)
}

func (m *masker) compare(b *simd.Builder, p *expr, size, register int) simd.Mask {
	x := m.vectors.register(p.args[0], size, register)
	y := m.vectors.register(p.args[1], size, register)
	if t := p.args[0].typ; t.IsFloat() {
		return b.Compare(p.cond, t.Kind(), x, y)
	}
	return m.compareIntegers(b, p, size, x, y)
}

// compareIntegers lets a uniform limit be wider than the lanes, so that bytes are compared as bytes with any int.
func (m *masker) compareIntegers(b *simd.Builder, p *expr, size int, x, y *ssa.Value) simd.Mask {
	cond, values, lane := p.cond, p.comparedInterval(), simd.SignedLane(size)
	if values.Lo >= 0 {
		cond = cond.Outcomes()
	}
	if !values.Within(simd.LaneInterval(lane)) {
		lane = simd.IntegerLane(size, values)
	}
	mask := b.Compare(cond, lane, x, y)
	limit, held := p.args[1], simd.LaneInterval(lane)
	if limit.interval.Within(held) {
		return mask
	}

	// If the limit turns out not to fit a lane, then all values compare with it alike, and any one stands for them.
	if mask.Negated {
		cond = cond.Negated(limit.typ)
	}
	scalar := m.scalars.first(limit)
	outside := m.scopes.of(limit.loop)
	block, f := outside.Block, outside.Block.Func
	fits := block.Cmp(ssa.BelowEq, block.BinaryConst(ssa.OpSub, scalar, held.Lo), f.Const(limit.typ, held.Hi-held.Lo))
	whereItFits := outside.SplatMask(fits, size)
	otherwise := outside.SplatMask(block.Cmp(cond, f.Const(limit.typ, values.Lo), scalar), size)
	mask.Bits = b.Blend(lane, whereItFits, mask.Bits, otherwise.Bits)
	return mask
}
