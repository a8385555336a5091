package vector

import (
	"slices"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/vector/simd"
)

// A store with a stride of 1 or -1 writes whole vectors, perhaps under a mask. A longer stride is possible only if the
// stores of its group write every element between them. Their values are then interleaved:
//
//	z[2*i] = re; z[2*i+1] = im      [re0 re1 re2 re3], [im0 im1 im2 im3]  ->  [re0 im0 re1 im1], [re2 im2 re3 im3]

// storeEmitter prepares the stores of a vector loop. It emits their operands, which may add checks, but leaves the
// stores themselves to its caller.
type storeEmitter struct {
	geometry
	memory  *memory
	main    *scope
	scalars *scalarizer
	vectors *widener
	masks   *masker
}

// prepare returns the stores of some iterations.
func (e storeEmitter) prepare(iterations span) (stores []simd.Store) {
	for _, s := range e.memory.stores {
		if abs(s.index.stride) == 1 {
			stores = append(stores, e.contiguous(s, iterations)...)
		} else {
			stores = append(stores, e.strided(s, iterations)...)
		}
	}
	return stores
}

func (e storeEmitter) contiguous(s *access, iterations span) (stores []simd.Store) {
	at := addressOf(s, e.memory, e.scalars).Address
	size := max(simd.SizeOf(s.kind), e.narrowest)
	lane, lanes := s.value.lane(size), int64(e.unit.Lanes(size))
	for register := range e.registersOf(iterations, size) {
		store := simd.Store{Address: at, Lane: lane, Element: s.kind}
		store.Value = e.vectors.register(s.value, size, register)
		if s.when != e.memory.exprs.always { // the analysis has seen to it that there is such an instruction
			store.Mask = e.main.Materialize(e.masks.register(s.when, size, register))
		}
		if s.index.stride > 0 {
			store.Offset += lanes * int64(register)
		} else {
			store.Offset -= lanes*int64(register+1) - 1
			store.Value = e.main.Reverse(lane, store.Value)
			if store.Mask != nil {
				store.Mask = e.main.Reverse(lane, store.Mask)
			}
		}
		stores = append(stores, store)
	}
	return stores
}

// strided returns the stores of a whole group for its first member, and none for the others.
func (e storeEmitter) strided(s *access, iterations span) []simd.Store {
	at := addressOf(s, e.memory, e.scalars)
	values := e.valuesOfGroup(s, s.offset+at.Low-at.Offset)
	if at.Offset != at.Low {
		return nil
	}
	if value := reroll(values); value != nil {
		all := *s
		all.value = value
		return e.contiguous(&all, span{iterations.from * len(values), iterations.to * len(values)})
	}
	return e.interleave(at.Address, s.kind, values, iterations)
}

// valuesOfGroup returns what an iteration stores to each element of s's group, the first of which has an offset.
func (e storeEmitter) valuesOfGroup(s *access, offset int64) []*expr {
	stride := s.index.stride
	if stride < 0 || stride > longestStride {
		panic(errStoreWithGaps)
	}
	values := make([]*expr, stride)
	for _, other := range e.memory.stores {
		isSibling := other.array == s.array && other.kind == s.kind && other.base == s.base
		if n := other.offset - offset; isSibling && 0 <= n && n < stride && other.when == e.memory.exprs.always {
			values[n] = other.value
		}
	}
	if slices.Contains(values, nil) {
		panic(errStoreWithGaps)
	}
	return values
}

// interleave stores one element of each of the values in turn. Shuffles work on each block by itself, so a register
// of results is two blocks of elements with a gap between them.
func (e storeEmitter) interleave(at simd.Address, element layout.Kind, values []*expr, iterations span) []simd.Store {
	stride, elementSize := len(values), simd.SizeOf(element)
	// The shuffles can also truncate, so the values may keep their own lanes if a whole number of blocks comes out.
	size := max(elementSize, e.narrowest)
	for _, value := range values {
		if own := e.laneSize(value); own > size && stride*elementSize%own == 0 {
			size = own
		}
	}
	if stride*elementSize%size != 0 {
		panic(errInterleavedLanes)
	}

	raw, perBlock := simd.SignedLane(elementSize), stride*simd.BlockSize/size
	if e.unit.HasTwoBlocks() {
		at.Gap = int64(perBlock)
	}
	var stores []simd.Store
	for register := range e.registersOf(iterations, size) {
		for first := 0; first < perBlock; first += simd.BlockSize / elementSize {
			store := simd.Store{Address: at, Lane: raw, Element: raw}
			store.Offset += int64(register*stride*e.unit.Lanes(size) + first)
			for which, value := range values {
				picked := e.main.Shuffle(e.vectors.register(value, size, register), func(n int) int {
					position := first + n/elementSize
					if position%stride != which {
						return -1
					}
					return position/stride*size + n%elementSize
				})
				store.Value = e.main.Union(store.Value, picked)
			}
			stores = append(stores, store)
		}
	}
	return stores
}
