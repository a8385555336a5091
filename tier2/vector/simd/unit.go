// Package simd emits the vector operations of package ssa. It knows what each processor has an instruction for, and
// builds the rest out of those. It knows nothing of the loops that are vectorised.
//
// The terms:
//   - A vector fills one register. A lane is one of its elements, and a lane's size is in bytes: 1, 2, 4 or 8.
//   - A layout.Kind says how to read a lane. Boolean stands for a byte without sign, as Char does for such a short.
//   - A block is an aligned 16 bytes of a register, which is as far as a shuffle reaches.
//
// An operation that cannot be built panics with a Refusal, so whoever is not sure emits within Try.
package simd

import (
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// BlockSize is the bytes of a vector that a shuffle can reach.
const BlockSize = 16

// Unit describes the vector instructions of a processor: AVX2 or NEON.
type Unit struct {
	Bytes int // in a register
	avx2  bool
}

// UnitOf returns the vector unit of a target, if it has one that is worth using.
func UnitOf(t jit.Target) (Unit, bool) {
	if t.Arch == jit.ARM64 {
		return Unit{Bytes: 16}, true
	}
	return Unit{Bytes: 32, avx2: true}, t.AVX >= 2
}

// Lanes returns how many lanes of a size a register holds.
func (u Unit) Lanes(size int) int { return u.Bytes / size }

// HasTwoBlocks reports whether a register is twice as wide as a shuffle can reach.
func (u Unit) HasTwoBlocks() bool { return u.Bytes > BlockSize }

// HasMaskedStore reports whether a store of such elements can leave out some lanes.
func (u Unit) HasMaskedStore(element layout.Kind) bool { return u.avx2 && element.Size() >= 4 }

// ConvertsAnyDouble reports whether Builder.Convert can make a long of every double.
// If not, it takes only those whose magnitude is below WholeDoubles.
func (u Unit) ConvertsAnyDouble() bool { return !u.avx2 }

// BitsPerMaskByte is how many bits Builder.MaskToBits gives for each byte of a mask.
func (u Unit) BitsPerMaskByte() int {
	if u.avx2 {
		return 1
	}
	return 4
}

// SizeOf returns the size of a lane.
func SizeOf(lane layout.Kind) int { return int(lane.Size()) }

// SignedLane returns the integer lane of a size that has a sign.
func SignedLane(size int) layout.Kind {
	return [...]layout.Kind{1: layout.Byte, 2: layout.Short, 4: layout.Int, 8: layout.Long}[size]
}

// UnsignedLane returns the integer lane of a size for values that are not negative. Only narrow lanes lack a sign.
func UnsignedLane(size int) layout.Kind {
	return [...]layout.Kind{1: layout.Boolean, 2: layout.Char, 4: layout.Int, 8: layout.Long}[size]
}

// IntegerLane returns the lane of a size for the integers in r.
func IntegerLane(size int, r ssa.Interval) layout.Kind {
	if r.Lo >= 0 {
		return UnsignedLane(size)
	}
	return SignedLane(size)
}

// LaneInterval returns the values that an integer lane can hold.
func LaneInterval(lane layout.Kind) ssa.Interval { return ssa.IntervalOfKind(lane, ssa.TypeOf(lane)) }

// SizeFor returns the size of the smallest lane that holds all of r.
func SizeFor(r ssa.Interval) int {
	for size := 1; size <= 4; size *= 2 {
		if r.Within(LaneInterval(IntegerLane(size, r))) {
			return size
		}
	}
	return 8
}

// Shape returns a new shape of a whole register.
func (u Unit) Shape(lane layout.Kind) *ssa.Shape {
	return &ssa.Shape{Lane: lane, Count: u.Lanes(SizeOf(lane))}
}
