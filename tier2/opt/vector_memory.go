package opt

import (
	"slices"

	"github.com/moka/moka/internal/layout"
	"github.com/moka/moka/tier2/ssa"
)

// place is where the current part of an access starts: element index+offset. Each round goes stride elements further.
type place struct {
	array, index   *ssa.Value
	offset, stride int64
}

// scalar returns the value that the linear v has in the first round of the fast loop's current run.
func (w *vectorWriter) scalar(v *ssa.Value) *ssa.Value {
	if isInvariant(w.Loop, v) {
		return v
	}
	if w.scalars[v] == nil {
		c := w.f.Clone(v)
		for i, a := range c.Args {
			c.Args[i] = w.scalar(a)
		}
		w.scalars[v] = w.b.Emit(c)
	}
	return w.scalars[v]
}

// placeOf lets the indices that differ by small constants share the least of them, which is not negative.
func (w *vectorWriter) placeOf(access *ssa.Value) (place, bool) {
	const nearby = 1 << 16
	array, index := access.Args[0], access.Args[1]
	base, offset := splitOffset(index)
	if base == nil || offset < -nearby || offset > nearby {
		base, offset = index, 0
	}
	var anchor int64 // the trial has not seen every index yet
	if w.trial {
		if !isInvariant(w.Loop, array) || !isLinear(w.Loop, index, linearDepth) || w.isNarrow() && access.Kind.Size() != w.ints.Size() {
			return place{}, false
		}
		stride := strideOf(w.Loop, w.b, index)
		if stride.Op != ssa.OpConst {
			return place{}, false
		}
		if least, seen := w.anchors[base]; !seen || offset < least {
			w.anchors[base] = offset
		}
		w.strides[access] = stride.Aux
	} else {
		anchor = w.anchors[base]
	}
	if w.anchored[base] == nil {
		w.anchored[base] = w.b.BinaryConst(ssa.OpAdd, w.scalar(base), anchor)
	}
	stride := w.strides[access]
	return place{array, w.anchored[base], offset - anchor + stride*int64(w.part*w.count), stride}, stride >= -1 && stride <= 2 || stride == 4
}

func (w *vectorWriter) load(v *ssa.Value) *ssa.Value {
	at, ok := w.placeOf(v)
	if !ok || w.isNarrow() && (at.stride < 0 || at.stride > 1) {
		return w.fail(v.Type)
	}
	if w.trial {
		w.loads = append(w.loads, v)
	}
	shape := w.shapeOf(v.Type)
	switch at.stride {
	case -1:
		at.offset, at.stride = at.offset-int64(w.count-1), 1
		return w.add(ssa.OpLaneReverse, ssa.Vector, shape, w.gather(v, at))
	case 0:
		same := w.b.Add(ssa.OpLoadElem, v.Type, at.array, at.index)
		same.Kind, same.Alias, same.Aux = v.Kind, v.Alias, at.offset
		return w.add(ssa.OpSplat, ssa.Vector, shape, same)
	}
	return w.gather(v, at)
}

// gather loads elements whose stride is a power of two. Neighbours share their loads, which may
// therefore reach a few elements past the array; those are still in the heap.
func (w *vectorWriter) gather(load *ssa.Value, at place) *ssa.Value {
	if w.loaded[at] != nil {
		return w.loaded[at]
	}
	var v *ssa.Value
	if half := at.stride / 2; half == 0 {
		v = w.add(ssa.OpVectorLoad, ssa.Vector, w.shapeOf(load.Type), at.array, at.index)
		v.Kind, v.Aux = load.Kind, at.offset
	} else {
		first := place{at.array, at.index, at.offset &^ half, half}
		second := place{at.array, at.index, first.offset + half*int64(w.count), half}
		v = w.unzip(w.gather(load, first), w.gather(load, second), at.offset/half&1)
	}
	w.loaded[at] = v
	return v
}

func (w *vectorWriter) unzip(x, y *ssa.Value, odd int64) *ssa.Value {
	v := w.add(ssa.OpUnzip, ssa.Vector, x.Shape, x, y)
	v.Aux = odd
	return v
}

// pendingStore is a vector, and perhaps its mask, on the way to memory.
type pendingStore struct {
	place
	kind  layout.Kind
	lanes []*ssa.Value
}

// store emits the part's stores, after all the loads that they need.
func (w *vectorWriter) store() {
	list := make([]pendingStore, len(w.stores))
	for i, v := range w.stores {
		if list[i] = w.prepareStore(v); w.failed {
			return
		}
	}
	for i := 0; i < len(list); i++ {
		if list[i].stride == 2 && i+1 < len(list) && w.interleave(&list[i], &list[i+1]) {
			i++
		}
	}
	for _, s := range list {
		w.failed = w.failed || s.stride != 1
		v := w.add(ssa.OpVectorStore, ssa.Void, s.lanes[0].Shape, append([]*ssa.Value{s.array, s.index}, s.lanes...)...)
		v.Kind, v.Aux = s.kind, s.offset
	}
}

func (w *vectorWriter) prepareStore(v *ssa.Value) pendingStore {
	x := storedValue(v)
	if x.Op == ssa.OpNarrow && x.Kind.Size() >= v.Kind.Size() {
		x = x.Args[0]
	}
	at, ok := w.placeOf(v)
	s := pendingStore{at, v.Kind, []*ssa.Value{w.lanes(x)}}
	if m := w.blockMask(v.Block); m.bits != nil {
		s.lanes = append(s.lanes, w.plain(w.resized(m, x.Type)))
		ok = ok && w.wide && v.Kind.Size() >= layout.Int.Size()
	}
	if w.failed = w.failed || !ok || w.isNarrow() && at.stride != 1; at.stride == -1 {
		s.offset, s.stride = at.offset-int64(w.count-1), 1
		for i, a := range s.lanes {
			s.lanes[i] = w.add(ssa.OpLaneReverse, ssa.Vector, a.Shape, a)
		}
	}
	return s
}

// interleave turns stores to the even and to the odd elements into stores to the first and to the second half of them.
func (w *vectorWriter) interleave(a, b *pendingStore) bool {
	if a.offset > b.offset {
		a, b = b, a
	}
	if b.place != (place{a.array, a.index, a.offset + 1, a.stride}) || len(a.lanes)+len(b.lanes) > 2 {
		return false
	}
	even, odd := a.lanes[0], b.lanes[0]
	for half, s := range [...]*pendingStore{a, b} {
		s.lanes[0], s.offset, s.stride = w.zip(even, odd, half), a.offset+int64(half*w.count), 1
	}
	return true
}

// zip is OpZip. Where both kinds of element are computed alike, it does the computing on what was never taken apart.
func (w *vectorWriter) zip(even, odd *ssa.Value, half int) *ssa.Value {
	switch {
	case !areAlike(even, odd):
		v := w.add(ssa.OpZip, ssa.Vector, even.Shape, even, odd)
		v.Aux = int64(half)
		return v
	case even.Op == ssa.OpUnzip:
		return even.Args[half]
	case even.Op != ssa.OpLanewise:
		return even
	}
	args := make([]*ssa.Value, len(even.Args))
	for i := range args {
		args[i] = w.zip(even.Args[i], odd.Args[i], half)
	}
	return w.lanewise(ssa.Op(even.Aux), args...)
}

// areAlike reports whether two vectors are one function of the even and of the odd lanes of the same vectors.
func areAlike(even, odd *ssa.Value) bool {
	switch even.Op {
	case ssa.OpConst, ssa.OpSplat:
		return even == odd
	case ssa.OpVectorConst:
		return even == odd && slices.Min(even.Shape.Constants) == slices.Max(even.Shape.Constants)
	case ssa.OpUnzip:
		return odd.Op == ssa.OpUnzip && even.Aux == 0 && odd.Aux == 1 && slices.Equal(even.Args, odd.Args)
	}
	return even.Op == ssa.OpLanewise && odd.Op == ssa.OpLanewise && even.Aux == odd.Aux && slices.EqualFunc(even.Args, odd.Args, areAlike)
}
