package opt

import (
	"github.com/moka/moka/internal/layout"
	"github.com/moka/moka/tier2/ssa"
)

// place is where the current part of an access starts: element index+offset. Each round goes stride elements further.
type place struct {
	array, index   *ssa.Value
	offset, stride int64
}

type loadKey struct {
	array, index *ssa.Value
	offset       int64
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
	if w.trial {
		if !isInvariant(w.Loop, array) || !isLinear(w.Loop, index, linearDepth) || w.isNarrow() && access.Kind.Size() != w.ints.Size() {
			return place{}, false
		}
		_, stride := progression(w.Loop, w.b, index)
		if stride.Op != ssa.OpConst {
			return place{}, false
		}
		if least, seen := w.anchors[base]; !seen || offset < least {
			w.anchors[base] = offset
		}
		w.strides[access] = stride.Aux
	}
	if w.anchored[base] == nil {
		w.anchored[base] = w.b.BinaryConst(ssa.OpAdd, w.scalar(base), w.anchors[base])
	}
	stride := w.strides[access]
	return place{array, w.anchored[base], offset - w.anchors[base] + stride*int64(w.part*w.count), stride}, stride >= -1 && stride <= 2
}

func (w *vectorWriter) load(v *ssa.Value) *ssa.Value {
	at, ok := w.placeOf(v)
	if !ok || w.isNarrow() && (at.stride < 0 || at.stride > 1) {
		return w.fail(v.Type)
	}
	if w.trial {
		w.loads = append(w.loads, v)
	}
	shape, count := w.shapeOf(v.Type), int64(w.count)
	from := func(offset int64) *ssa.Value {
		key := loadKey{at.array, at.index, offset}
		if w.loaded[key] == nil {
			w.loaded[key] = w.add(ssa.OpVectorLoad, ssa.Vector, shape, at.array, at.index)
			w.loaded[key].Kind, w.loaded[key].Aux = v.Kind, offset
		}
		return w.loaded[key]
	}
	switch at.stride {
	case -1:
		return w.add(ssa.OpLaneReverse, ssa.Vector, shape, from(at.offset-count+1))
	case 0:
		same := w.b.Add(ssa.OpLoadElem, v.Type, at.array, at.index)
		same.Kind, same.Alias, same.Aux = v.Kind, v.Alias, at.offset
		return w.add(ssa.OpSplat, ssa.Vector, shape, same)
	case 1:
		return from(at.offset)
	}
	// Two neighbours share their loads. This may read one element past the array, which is still in the heap.
	odd := at.offset & 1
	picked := w.add(ssa.OpUnzip, ssa.Vector, shape, from(at.offset-odd), from(at.offset-odd+count))
	picked.Aux = odd
	return picked
}

// store emits the part's stores, after all the loads that they need.
func (w *vectorWriter) store() {
	type pending struct {
		place
		args []*ssa.Value
	}
	list := make([]pending, len(w.stores))
	for i, v := range w.stores {
		x := storedValue(v)
		if x.Op == ssa.OpNarrow && x.Kind.Size() >= v.Kind.Size() {
			x = x.Args[0]
		}
		at, ok := w.placeOf(v)
		args := []*ssa.Value{w.lanes(x)}
		if m := w.blockMask(v.Block); m.bits != nil {
			args = append(args, w.plain(w.resized(m, x.Type)))
			ok = ok && v.Kind.Size() >= layout.Int.Size()
		}
		if at.stride == -1 && !w.isNarrow() {
			at.offset -= int64(w.count - 1)
			for j, a := range args {
				args[j] = w.add(ssa.OpLaneReverse, ssa.Vector, a.Shape, a)
			}
		} else if at.stride != 1 {
			ok = false
		}
		if !ok {
			w.failed = true
			return
		}
		list[i] = pending{at, args}
	}
	for i, s := range list {
		v := w.add(ssa.OpVectorStore, ssa.Void, s.args[0].Shape, append([]*ssa.Value{s.array, s.index}, s.args...)...)
		v.Kind, v.Aux = w.stores[i].Kind, s.offset
	}
}
