package vector

import (
	"iter"

	"github.com/moka/moka/tier2/vector/simd"
)

// geometry says how the iterations of one trip of a vector loop lie in registers. They are numbered from 0 to width,
// in the order in which the scalar loop does them, and fill the lanes of a value's registers in that order.
// With 32-byte registers and a width of 32, a value takes one register as bytes and four as ints.
type geometry struct {
	unit      simd.Unit
	narrowest int // the size of the smallest lanes
	width     int
}

// span is the iterations from one number up to, but not including, another.
type span struct{ from, to int }

// registerKey names one register of an expr, in lanes of a size.
type registerKey struct {
	expr           *expr
	size, register int
}

func keyOf(e *expr, size, register int) registerKey {
	if e.isUniform() {
		register = 0
	}
	return registerKey{e, size, register}
}

// laneSize returns the size of the lanes in which e is computed. Lanes of other sizes are converted from those.
func (g geometry) laneSize(e *expr) int {
	if e.isAffine() {
		return e.fullSize()
	}
	return max(e.naturalSize(), min(g.narrowest, 4))
}

// requireLanes refuses lanes of which a register holds more than VF.
func (g geometry) requireLanes(size int) {
	if size < g.narrowest {
		panic(errLanesTooNarrow)
	}
}

// registersOf yields the numbers of the registers that hold some iterations in lanes of a size.
func (g geometry) registersOf(s span, size int) iter.Seq[int] {
	g.requireLanes(size)
	lanes := g.unit.Lanes(size)
	return func(yield func(int) bool) {
		for register := s.from / lanes; register*lanes < s.to; register++ {
			if !yield(register) {
				return
			}
		}
	}
}

// registers is registersOf for the whole width.
func (g geometry) registers(size int) iter.Seq[int] { return g.registersOf(span{0, g.width}, size) }
