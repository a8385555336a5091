package vector

import (
	"slices"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// blockSize is the bytes of a vector that a shuffle can reach.
const blockSize = 16

// longestStride bounds the strides that shuffles serve.
const longestStride = 8

// place is where an access is in the first round: element index+offset. Its neighbours lie from low to high.
type place struct {
	array, index      *ssa.Value
	offset, low, high int64
}

// placeOf lets the indices that differ by small constants share the least of them, which is not negative.
func (w *vectorWriter) placeOf(a *arrayAccess) place {
	anchor, low, high := w.neighbours(a)
	index := a.base
	if anchor != 0 {
		index = w.binary(ssa.OpAdd, a.base, w.number(ssa.Int, anchor))
	}
	return place{w.scalar(a.array, 0), w.scalar(index, 0), a.offset - anchor, low - anchor, high - anchor}
}

// load returns register i of a load with a constant stride. Its elements count as lanes of kind from, and fill lanes of a size.
func (w *vectorWriter) load(e *expr, from layout.Kind, size, i int) *ssa.Value {
	for _, test := range e.needs {
		w.ensure(test)
	}
	at, stride, lanes := w.placeOf(e.access), e.access.index.stride, int64(w.bytes/size)
	if e.access.dense {
		stride = 1
	}
	lane, passed := e.lane(size), stride*lanes*int64(i)
	whole := instruction{op: ssa.OpVectorLoad, lane: lane, kind: from, aux: at.offset + passed}
	switch {
	case stride == 1:
		return w.emit(whole, at.array, at.index)
	case stride == -1:
		whole.aux -= lanes - 1
		return w.reversed(lane, w.emit(whole, at.array, at.index))
	case size == 8 && from.Size() == 4:
		return w.widened(lane, from, w.load(e, from, 4, i/2), i%2)
	}
	at.offset, at.low, at.high = at.offset+passed, at.low+passed, at.high+passed
	v := w.pick(at, from, stride, size)
	if unused := 8 * (size - int(from.Size())); from == layout.Byte || from == layout.Short {
		return w.shiftedRight(lane, true, w.shifted(ssa.OpShl, lane, v, unused), unused)
	}
	return v
}

// pick gathers elements that lie apart into lanes of a size, each block by itself, from loads that their neighbours share.
// The loads end at the last element, so one can reach outside the elements only into the array's header.
func (w *vectorWriter) pick(at place, k layout.Kind, stride int64, size int) (v *ssa.Value) {
	lanes, window := int64(blockSize/size), int64(blockSize>>k.Shift())
	bottom, top := at.low+min(0, stride*(lanes-1)), at.high+max(0, stride*(lanes-1))
	load := instruction{op: ssa.OpVectorLoad, lane: signedLane(int(k.Size())), kind: signedLane(int(k.Size()))}
	if w.wide {
		load.gap = stride * lanes
	}
	for end := top + 1; end > bottom; end -= window {
		load.aux = min(max(end-window, bottom), top+1-window)
		picks, used := make([]int, blockSize), false
		for n := range picks {
			picks[n] = -1
			if element := at.offset + stride*int64(n/size); end-window <= element && element < end && n%size < int(k.Size()) {
				picks[n], used = int(element-load.aux)<<k.Shift()+n%size, true
			}
		}
		if used {
			v = w.joined(v, w.shuffle(w.emit(load, at.array, at.index), func(n int) int { return picks[n] }))
		}
	}
	return v
}

// joined returns the bits of two vectors, of which the first may be nil.
func (w *vectorWriter) joined(x, y *ssa.Value) *ssa.Value {
	if x == nil {
		return y
	}
	return w.bitwise(ssa.OpOr, x, y)
}

// pendingStore is a vector, and perhaps its mask, on the way to memory.
type pendingStore struct {
	instruction
	operands []*ssa.Value
}

// store emits the stores of some rounds, after all the loads and the checks that they need.
func (w *vectorWriter) store(r rounds) {
	var list []pendingStore
	for _, s := range w.stores {
		if stride := s.index.stride; stride == 1 || stride == -1 {
			list = append(list, w.prepareStore(s, r)...)
		} else {
			list = append(list, w.interleave(s, r)...)
		}
	}
	w.stopIfAny(w.at)
	for _, s := range list {
		w.add(s.instruction, ssa.Void, s.operands...)
	}
}

func (w *vectorWriter) prepareStore(s *arrayAccess, r rounds) (list []pendingStore) {
	at, size := w.placeOf(s), max(int(s.kind.Size()), w.narrowest)
	lane, lanes := s.value.lane(size), int64(w.bytes/size)
	for i := range w.registersOf(r, size) {
		vectors := []*ssa.Value{w.vector(s.value, size, i)}
		if s.when != w.always {
			vectors = append(vectors, w.plain(w.mask(s.when, size, i)))
			w.failed = w.failed || !w.wide || s.kind.Size() < 4
		}
		offset := at.offset + lanes*int64(i)
		if s.index.stride < 0 {
			offset = at.offset - lanes*int64(i+1) + 1
			for n, v := range vectors {
				vectors[n] = w.reversed(lane, v)
			}
		}
		store := instruction{op: ssa.OpVectorStore, lane: lane, kind: s.kind, aux: offset}
		list = append(list, pendingStore{store, append([]*ssa.Value{at.array, at.index}, vectors...)})
	}
	return list
}

// interleave weaves the values of a store and its neighbours together, which between them must write every element.
func (w *vectorWriter) interleave(s *arrayAccess, r rounds) (list []pendingStore) {
	at, stride, elementSize := w.placeOf(s), int(s.index.stride), int(s.kind.Size())
	var values []*expr
	size := max(elementSize, w.narrowest)
	for n := range max(0, min(stride, longestStride)) {
		if i := slices.IndexFunc(w.stores, func(other *arrayAccess) bool {
			return other.array == s.array && other.kind == s.kind && other.base == s.base && other.offset-s.offset == at.low-at.offset+int64(n) && other.when == w.always
		}); i >= 0 {
			values = append(values, w.stores[i].value)
			if own := w.sizeOf(w.stores[i].value); own > size && stride*elementSize%own == 0 {
				size = own
			}
		}
	}
	w.failed = w.failed || len(values) != stride
	if w.failed || at.offset != at.low {
		return nil
	}
	if value := rerolled(values, int64(stride)); value != nil {
		all := *s
		all.value = value
		return w.prepareStore(&all, rounds{r.from * stride, r.to * stride})
	}
	w.failed = stride*elementSize%size != 0
	if w.failed {
		return nil
	}
	lanes, window := blockSize/size, blockSize/elementSize
	store := instruction{op: ssa.OpVectorStore, lane: signedLane(elementSize), kind: signedLane(elementSize)}
	if w.wide {
		store.gap = int64(stride * lanes)
	}
	for i := range w.registersOf(r, size) {
		for first := 0; first < stride*lanes; first += window {
			var v *ssa.Value
			for which, value := range values {
				v = w.joined(v, w.shuffle(w.vector(value, size, i), func(n int) int {
					if element := first + n/elementSize; element%stride == which {
						return element/stride*size + n%elementSize
					}
					return -1
				}))
			}
			store.aux = at.low + int64(i*stride*w.bytes/size+first)
			list = append(list, pendingStore{store, []*ssa.Value{at.array, at.index, v}})
		}
	}
	return list
}

// rerolled returns one expression for several that do the same to neighbouring elements, which between them are all there are; or nil.
// Its lanes stand for elements, not for rounds.
func rerolled(values []*expr, stride int64) *expr {
	fuel := 100
	var merge func(values []*expr) *expr
	merge = func(values []*expr) *expr {
		first := values[0]
		fuel--
		if fuel < 0 || slices.ContainsFunc(values, func(e *expr) bool {
			return e.op != first.op || e.t != first.t || e.kind != first.kind || e.cond != first.cond || e.carry != nil || e.loop != first.loop
		}) {
			return nil
		}
		if first.motion == steady && !slices.ContainsFunc(values, func(e *expr) bool { return e != first }) {
			return first
		}
		merged := *first
		for n, e := range values {
			if a := e.access; e.motion != varying || e.op == ssa.OpPhi || e.demand != first.demand || e.span != first.span ||
				a != nil && (!a.regular || a.array != first.access.array || a.base != first.access.base || a.offset != first.access.offset+int64(n) || a.index.stride != stride) {
				return nil
			}
		}
		if first.access != nil {
			dense := *first.access
			dense.dense, merged.access = true, &dense
			return &merged
		}
		for i := range first.operands() {
			var args []*expr
			for _, e := range values {
				args = append(args, e.args[i])
			}
			merged.args[i] = merge(args)
			if merged.args[i] == nil {
				return nil
			}
		}
		return &merged
	}
	return merge(values)
}
