package heap

import (
	"fmt"
	"sync/atomic"

	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/layout"
)

// A bumpRegion hands out one of the regions below the heap, from the bottom up. Any goroutine may use it.
type bumpRegion struct {
	top   atomic.Uint32 // an offset, as is limit
	limit uint32
	mem   layout.Memory
	area  *addrspace.Area
}

// bumpUnit is how much is committed at a time. It is more than one class can take of cells or static fields.
const bumpUnit = 1 << 20

// init commits the memory from first to size bytes past start, and reports whether it could.
func (r *bumpRegion) init(mem layout.Memory, first, start, limit, size layout.Offset) bool {
	r.top.Store(uint32(start))
	r.limit = uint32(limit)
	r.mem = mem
	r.area = addrspace.NewArea(mem.At(first), mem.At(limit), bumpUnit)
	return r.area.Grow(mem.At(start+size), addrspace.ForVM)
}

func (r *bumpRegion) take(size uint32) layout.Offset {
	end := r.top.Add(size)
	if end > r.limit {
		r.top.Add(-size)
		panic(fmt.Errorf("%w: too many classes, constants or references from Go", ErrExhausted))
	}
	if !r.area.Grow(r.mem.At(layout.Offset(end)), addrspace.ForVM) {
		panic(exhausted("classes"))
	}
	return layout.Offset(end - size)
}

// commitAhead commits the next size bytes, and reports whether the system allows it.
func (r *bumpRegion) commitAhead(size uint32) bool {
	return r.area.Grow(r.mem.At(layout.Offset(r.top.Load()+size)), addrspace.ForProgram)
}

// hasRoomForClass is commitAhead for one class, which is not needed if that many bytes have been given back.
func (r *bumpRegion) hasRoomForClass(freeBytes int) bool {
	return r.commitAhead(uint32(max(bumpUnit-freeBytes, 0)))
}

// restore takes over a snapshot's part of the region, and reports whether that is committed.
func (r *bumpRegion) restore(top uint32) bool {
	r.top.Store(top)
	return r.area.Grow(r.mem.At(layout.Offset(top)), addrspace.ForVM)
}
