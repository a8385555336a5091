package simd

import (
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// Address names the elements of an array from Index+Offset on. Index must not be negative.
type Address struct {
	Array, Index *ssa.Value
	Offset       int64
	// Gap, unless it is zero, is how many elements after the first block's the second block's start.
	Gap int64
}

// Load fills lanes from consecutive elements of a kind, which may be narrower.
func (b *Builder) Load(lane, element layout.Kind, at Address) *ssa.Value {
	in := instruction{op: ssa.OpVectorLoad, lane: lane, kind: element, aux: at.Offset, gap: at.Gap}
	return b.emit(in, at.Array, at.Index)
}

// Store describes the writing of a vector to consecutive elements, which may be narrower than its lanes.
type Store struct {
	Address
	Lane, Element layout.Kind
	Value         *ssa.Value
	// Mask, unless it is nil, is all ones in the lanes to write. See Unit.HasMaskedStore.
	Mask *ssa.Value
}

// Store emits s.
func (b *Builder) Store(s Store) {
	in := instruction{op: ssa.OpVectorStore, lane: s.Lane, kind: s.Element, aux: s.Offset, gap: s.Gap}
	if s.Mask == nil {
		b.add(in, ssa.Void, s.Array, s.Index, s.Value)
	} else {
		b.add(in, ssa.Void, s.Array, s.Index, s.Value, s.Mask)
	}
}

// Strided names every Stride-th element of an array, starting at an address. It belongs to a group of such
// accesses, as the red, green and blue of a pixel do, whose offsets lie from Low to High.
type Strided struct {
	Address
	Stride    int64
	Low, High int64
}

// LoadStrided fills lanes of a size from elements that lie apart, and extends them with zeros.
//
// Each block is filled by itself. The elements that the whole group needs for it are loaded in windows of one block
// each, and a shuffle moves those of this access to their lanes. The group thus shares its loads. The windows are
// counted back from the last element, so one can reach outside the array's elements only into its header.
func (b *Builder) LoadStrided(element layout.Kind, at Strided, size int) *ssa.Value {
	lanes := int64(BlockSize / size)
	window := int64(BlockSize / SizeOf(element))
	first := at.Low + min(0, at.Stride*(lanes-1))
	last := at.High + max(0, at.Stride*(lanes-1))

	from, raw := at.Address, SignedLane(SizeOf(element))
	if b.HasTwoBlocks() {
		from.Gap = at.Stride * lanes
	}
	var v *ssa.Value
	for end := last + 1; end > first; end -= window {
		from.Offset = min(max(end-window, first), last+1-window)
		var picks [BlockSize]int
		used := false
		for n := range picks {
			wanted, byteOfLane := at.Offset+at.Stride*int64(n/size), n%size
			picks[n] = -1
			if end-window <= wanted && wanted < end && byteOfLane < SizeOf(element) {
				picks[n] = int(wanted-from.Offset)*SizeOf(element) + byteOfLane
				used = true
			}
		}
		if used {
			picked := b.Shuffle(b.Load(raw, raw, from), func(n int) int { return picks[n] })
			v = b.Union(v, picked)
		}
	}
	return v
}
