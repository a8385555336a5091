package vector

import (
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
	"github.com/moka/moka/tier2/vector/simd"
)

// loadEmitter emits the loads whose lanes lie at a small constant stride in one array.
type loadEmitter struct {
	unit    simd.Unit
	memory  *memory
	scalars *scalarizer
	checker *checker
}

// register returns one register of a load. Its elements are read as some kind, and extended to lanes of a size.
func (l loadEmitter) register(b *simd.Builder, load *expr, element layout.Kind, size, register int) *ssa.Value {
	l.checker.ensurePreconditions(load)
	at := addressOf(load.access, l.memory, l.scalars)
	if load.access.rerolled {
		at.Stride = 1
	}
	lane, lanes := load.lane(size), int64(l.unit.Lanes(size))
	passed := at.Stride * lanes * int64(register)
	at.Offset += passed
	at.Low += passed
	at.High += passed

	switch {
	case at.Stride == 1:
		return b.Load(lane, element, at.Address)
	case at.Stride == -1:
		at.Offset -= lanes - 1
		return b.Reverse(lane, b.Load(lane, element, at.Address))
	case size == 8 && element.Size() == 4:
		return b.Widen(lane, element, l.register(b, load, element, 4, register/2), register%2)
	}
	v := b.LoadStrided(element, at, size)
	if element == layout.Byte || element == layout.Short { // extend the sign
		unused := 8 * (size - simd.SizeOf(element))
		return b.ShiftRightSigned(size, b.Shift(ssa.OpShl, lane, v, unused), unused)
	}
	return v
}

// addressOf returns where an access is in iteration 0.
// Indices that differ by small constants share the least of them, which is in bounds and so not negative.
func addressOf(a *access, m *memory, scalars *scalarizer) simd.Strided {
	group, index := m.groupOf(a), a.base
	if group.anchor != 0 {
		index = m.exprs.binary(ssa.OpAdd, a.base, m.exprs.int(group.anchor))
	}
	return simd.Strided{
		Address: simd.Address{Array: scalars.first(a.array), Index: scalars.first(index), Offset: a.offset - group.anchor},
		Stride:  a.index.stride,
		Low:     group.low - group.anchor,
		High:    group.high - group.anchor,
	}
}
